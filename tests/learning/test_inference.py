"""A search weighs the deals that it samples by the other seats' calls."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from support import ROOT

from arena.games.registry import find_game
from arena.games.rng import Rng
from arena.learning import inputs
from arena.learning.inference import guessed
from arena.learning.layouts import network_layout
from arena.learning.network import Network

GAME = find_game("preferans")
LAYOUT = network_layout(GAME)
FIRST_CALL = 32


@pytest.fixture(scope="module")
def network():
    pera = Network(ROOT / "bots" / "pera" / "weights.npz")
    pera.bind(LAYOUT)
    return pera


def refreshed(position):
    (twin := position.copy()).refresh()
    return twin


def decisions(rules, seed, choose):
    """Yield for each move of a deal the true position, that of the mover's view, and each call so far."""
    state = GAME.start(GAME.rules(rules))
    state.deal(GAME.pack.shuffled(Random(seed).randbytes(32)))
    true, calls = GAME.position(state.rules), []
    true.follow(state.copy())
    while state.turn >= 0:
        seen = GAME.position(state.rules)
        seen.load_view(view := state.view(state.turn), state.turn)
        yield refreshed(true), seen, calls
        choice = choose(seen, state.legal)
        for ply in sorted(true.plies_of(state.legal[choice])):
            if view.phase != "play":
                calls.append((before := refreshed(true), before.candidate_like(ply)))
            true.apply(ply)
        state.play(choice)


def described(calls):
    rows = inputs.position_rows([position for position, _ in calls], LAYOUT, with_secrets=True)
    return [(row.tobytes(), position.candidates(), ply) for row, (position, ply) in zip(rows, calls, strict=True)]


def first_choice(network):
    def choose(position, legal):
        plies = []
        while (move := sorted(plies)) not in (moves := [sorted(position.plies_of(each)) for each in legal]):
            log_probs = network.log_probs(position.after(plies[0]) if plies else position)
            plies.append(max(log_probs, key=log_probs.get))
        return moves.index(move)

    return choose


@pytest.mark.parametrize("rules", [{}, {"preset": "traditional"}])
def test_with_the_true_cards_the_calls_are_replayed_as_they_were_made(rules):
    rng, plies = Random(1), set()

    def cautious(position, legal):
        return 0 if rng.random() < 0.4 else rng.randrange(len(legal))

    for seed in range(150):
        for true, seen, calls in decisions(rules, seed, cautious):
            for holder in range(seen.holders):
                if true.hidden(holder):
                    seen.set_hidden(holder, true.hidden(holder), Rng(0))
            others = [call for call in calls if call[0].turn != true.turn]
            assert described(seen.others_calls()) == described(others)
            plies |= {ply for _, ply in others}
    assert min(plies) < FIRST_CALL and len(plies - set(range(FIRST_CALL))) >= (12 if rules else 8)


def test_the_guesses_explain_the_calls_far_better_than_the_belief_alone(network):
    def is_explained(world):
        calls = [call for call in world.others_calls() if call[1] >= FIRST_CALL]
        return all(network.log_probs(position)[ply] > np.log(0.1) for position, ply in calls)

    weighed, plain = [], []
    for seed in range(12):
        for _, seen, calls in decisions({}, seed, first_choice(network)):
            if any(ply < FIRST_CALL and position.turn != seen.turn for position, ply in calls):
                guesses = guessed(network, seen, 30, seed)
                weighed += [is_explained(guesses.worlds[pick]) for pick in guesses.picks]
                plain += map(is_explained, seen.determinizations(network.belief(seen), 30, seed))
                break
    assert len(weighed) == len(plain) > 200 and np.mean(weighed) > np.mean(plain) + 0.15


def test_a_deal_that_is_guessed_repeatedly_is_played_on_once(network):
    merged = 0
    for seed in range(3):
        for _, seen, _ in decisions({}, seed, first_choice(network)):
            guesses = guessed(network, seen, 20, seed)
            holdings = Counter((world.hidden(0), world.hidden(1)) for world in guesses.worlds)
            assert set(holdings.values()) == {1} and set(guesses.picks) == set(range(len(holdings)))
            assert len(guesses.picks) == 20 <= guesses.sum_of_squares <= (np.bincount(guesses.picks) ** 2).sum()
            merged += len(holdings) < 10
    assert merged
