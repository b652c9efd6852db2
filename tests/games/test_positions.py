"""A position shows a network what the seat to move knows and no more, and follows the referee's deal."""

import numpy as np
import pytest
from support import FORMS, random_steps

from arena.games.preferans.ai.hidden import HiddenCards
from arena.games.preferans.rules.sheet import Sheet
from arena.games.registry import find_game
from arena.learning import inputs
from arena.learning.layouts import network_layout

pytestmark = pytest.mark.parametrize(("game", "rules"), FORMS)
REFA_WORTH = 18


def followed(game, rules, seed):
    """Yield at each step of a random match its state, a position of the true cards, and the deal's first view."""
    legal = []
    for match in random_steps(game, {**rules, "max_deals": 2 if game == "skopa" else 12}, seed):
        state, deal = match.state, match.deals[-1]
        if not deal.choices:
            first = state.view(0)
            position = match.game.position(state.rules)
            position.follow(state.copy())
        else:
            for ply in position.plies_of(legal[deal.choices[-1]]):
                position.apply(ply)
        position.refresh()
        legal = state.legal
        yield state, position, first


def shown(position, layout):
    rows = inputs.position_rows([position], layout, with_secrets=False), inputs.candidate_rows([position], layout)[0]
    return [each.tobytes() for each in rows]


def holdings(position):
    return [position.hidden(holder) for holder in range(position.holders)]


def test_the_view_alone_gives_the_inputs_of_the_true_deal_and_so_does_every_guess(game, rules):
    layout = network_layout(find_game(game))
    for state, position, _ in followed(game, rules, 1):
        if position.over:
            continue
        rebuilt = find_game(game).position(state.rules)
        rebuilt.load_view(state.view(state.turn), state.turn)
        even = np.ones((layout.slots, layout.holders), np.float32)
        guesses = rebuilt.determinizations(even, 3, 5)
        for other in (rebuilt, *guesses):
            assert (other.turn, other.candidates()) == (state.turn, position.candidates())
            assert shown(other, layout) == shown(position, layout)
            assert list(map(int.bit_count, holdings(other))) == list(map(int.bit_count, holdings(position)))
            assert sum(holdings(other)) == sum(holdings(position))
        assert list(map(holdings, position.determinizations(even, 3, 5))) == list(map(holdings, guesses))
        assert set(position.candidates()) <= {ply for move in state.legal for ply in position.plies_of(move)}
        if game == "preferans":
            barred = HiddenCards(state.view(state.turn), state.turn).barred
            assert not any(
                each.hidden(step) & barred[(state.turn + 1 + step) % 3] for each in guesses for step in (0, 1)
            )


def test_a_finished_position_has_the_leads_of_the_referees_score(game, rules):
    ended = 0
    for state, position, first in followed(game, rules, 2):
        if not position.over:
            continue
        last, ended = state.view(0), ended + 1
        if game == "skopa":
            points = np.array(last.points)
            expected = (points - points.mean()) * len(points) / (len(points) - 1)
        else:
            before, after = (np.array(Sheet(view.bula, view.refas, view.supe).thirds()) for view in (first, last))
            refe = np.subtract(last.refas, first.refas)
            expected = (after - before) / 3 + REFA_WORTH * (refe - refe.mean())
        assert [position.lead(seat) for seat in range(len(expected))] == pytest.approx(expected.tolist())
    assert ended


def test_guesses_follow_the_odds(game, rules):
    _, position, _ = next(followed(game, rules, 3))
    card = (position.hidden(1) or position.hidden(3)).bit_length() - 1
    odds, shares = np.ones((position.slots, position.holders), np.float32), []
    for weight in (0.01, 1, 1000):
        odds[position.slot(card), 0] = weight
        shares.append(np.mean([guess.hidden(0) >> card & 1 for guess in position.determinizations(odds, 2000, 1)]))
    assert shares[1] == pytest.approx(position.hidden(0).bit_count() / sum(holdings(position)).bit_count(), abs=0.04)
    assert shares[0] < 0.03 < 0.8 < shares[2]
