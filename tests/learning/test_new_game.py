"""One `Position`, even in plain Python, gives a new game its environments and a champion's search."""

import numpy as np
import pytest
from high_card.high_card import PACK, HighCard

from arena.games.parts.position import Position
from arena.games.rules import RulesError
from arena.learning import inputs
from arena.learning.layouts import first_position, network_layout

CARDS = len(PACK.names)


class HighCardPosition(Position):
    def __init__(self):
        self.set_sizes(seats=2, holders=1, slots=CARDS)
        for card in range(CARDS):
            self.set_slot(card, card)

    def follow(self, state):
        self.state = state

    def copy(self):
        other = HighCardPosition()
        other.follow(self.state.copy())
        return other

    def action_names(self):
        return list(PACK.names)

    def legal_actions(self):
        self.turn = max(self.state.turn, 0)
        return PACK.mask(move.card for move in self.state.legal)

    def take_action(self, action):
        self.state.play([move.card for move in self.state.legal].index(PACK.names[action]))

    apply = take_action

    def write_observation(self, writer, seat):
        writer.flags("hand", PACK.mask(self.state.hands[seat]), CARDS)
        writer.block("picked", CARDS)

    def refresh(self):
        self.over = not self.legal_actions()
        self.candidate_count = 0
        for move in self.state.legal:
            self.add_candidate(PACK.numbers[move.card])

    def write_information_set(self, writer):
        self.write_observation(writer, self.turn)

    def write_ply(self, writer, ply):
        writer.one_hot("card", ply, CARDS)

    def write_secret_summary(self, writer):
        pass

    def hidden(self, holder):
        return PACK.mask(self.state.hands[1 - self.turn])


class LearnableHighCard(HighCard):
    def position(self, rules):
        return HighCardPosition()


def test_it_has_a_vector_environment(monkeypatch):
    from arena.envs import vector, vectorized

    monkeypatch.setattr(vectorized, "find_game", lambda name: LearnableHighCard())
    matches = vector("highcard", count=200)
    batch = matches.reset(1)
    assert matches.observation_size == 2 * CARDS
    totals = np.zeros(2)
    for _ in range(60):
        assert (batch.observations[:, :CARDS] == batch.masks).all()
        batch = matches.step(batch.masks.argmax(1))
        totals += np.abs(batch.rewards).sum(0)
    assert totals[0] == totals[1] > 0


def test_it_has_a_networks_inputs():
    game = LearnableHighCard()
    layout = network_layout(game)
    position = first_position(game, game.rules({}))
    position.refresh()
    row = inputs.position_rows([position], layout, with_secrets=True)[0]
    assert np.flatnonzero(row).tolist() == [0, 1, 2, *(2 * CARDS + card for card in (3, 4, 5))]
    assert inputs.candidate_rows([position.after(2)], layout)[0].argmax(1).tolist() == [3, 4, 5]


@pytest.mark.parametrize("sides", [(0, 1, 2, 3), (0,), (0, 2), ()])
def test_a_game_without_two_or_three_sides_is_refused_at_once(sides):
    game = type("Odd", (HighCard,), {"sides": lambda self, rules: sides})()
    with pytest.raises(RulesError, match="must have two or three"):
        game.rules({})
