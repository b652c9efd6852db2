"""The vector environment, and the functions that give its observations and actions for stored decisions."""

import json

import msgspec
import numpy as np
import pytest
from support import FORMS

from arena.engine import Match
from arena.envs import actions, decide, encode, env, lessons, vector
from arena.sdk import PreferansMove, SkopaMove

ODD_FORMS = [
    ("skopa", {"hand_size": 1, "table_cards": 14, "target": 5}),
    ("skopa", {"preset": "asso", "ace_sweeps": True, "napola": True, "table_cards": 10, "redeal_kings": True}),
    ("skopa", {"preset": "escoba", "players": 4, "last_card_sweeps": True}),
    ("preferans", {"bula": 3}),
    ("preferans", {"kontra": 2, "spades_need_kontra": True, "limited_refe": True, "betl_supe": True}),
    ("preferans", {"calling": True, "absent_sits_out": True, "sans_through_declarer": True, "sum_to_zero": True}),
]


def any_action(mask, chance):
    """Lean to the first actions at times, or few deals would be passed out or go undoubled."""
    allowed = np.flatnonzero(mask)
    return allowed[0] if chance.random() < 0.4 else chance.choice(allowed)


@pytest.mark.parametrize(("name", "rules"), FORMS + ODD_FORMS)
def test_it_agrees_step_for_step_with_the_pettingzoo_environment(name, rules):
    rules, chance = rules | {"max_deals": 6}, np.random.default_rng(1)
    many, singles = vector(name, rules, 3), [env(name, rules) for _ in range(3)]
    batch, ended, paid = many.reset(seed=50), 0, np.zeros((3, len(many.sides)))
    for row, single in enumerate(singles):
        single.reset(seed=50 + row)
    for _ in range(600):
        for row, single in enumerate(singles):
            seen = single.observe(single.agent_selection)
            assert single.agent_selection == f"player_{batch.seats[row]}"
            assert np.array_equal(batch.observations[row], seen["observation"])
            assert np.array_equal(batch.masks[row], seen["action_mask"])
        chosen = [any_action(mask, chance) for mask in batch.masks]
        batch = many.step(chosen)
        paid += batch.rewards
        for row, single in enumerate(singles):
            state = single.unwrapped._state
            deals = state.deals
            single.step(chosen[row])
            assert paid[row] == pytest.approx(single.unwrapped._leads, abs=0.01)
            assert (batch.over[row], batch.scored[row]) == (state.over, state.over or state.deals > deals)
            while single.unwrapped._state.over:
                single.reset()
                ended, paid[row] = ended + 1, 0
    assert ended >= 3


def test_a_wrong_action_is_refused_and_changes_nothing():
    many = vector("preferans", count=2)
    before = [array.copy() for array in many.reset(1)]
    for wrong, words in (
        ([32, 0], "action 0 is masked in match 1"),
        ([32, 99], "99"),
        ([-1, 32], "-1"),
        ([32], "give 2"),
        ([32.0, 32.0], "whole"),
    ):
        with pytest.raises(ValueError, match=words):
            many.step(wrong)
    assert all(map(np.array_equal, many._batch, before))
    with pytest.raises(ValueError, match="count must be"):
        vector("skopa", count=0)


@pytest.mark.parametrize(("name", "rules"), [*FORMS[:3], FORMS[4], FORMS[-1]])
def test_a_view_alone_gives_the_observation_of_the_seat_to_move(name, rules):
    single, chance = env(name, rules), np.random.default_rng(2)
    single.reset(seed=3)
    for _ in range(300):
        inner = single.unwrapped
        if inner._state.over:
            single.reset()
            continue
        seat, seen = inner._state.turn, single.last()[0]
        view = json.loads(msgspec.json.encode(inner._state.view(seat)))
        size = len(seen["observation"]) - len(seen["action_mask"])
        assert np.array_equal(encode(view)[:size], seen["observation"][:size])
        assert np.array_equal(encode(view), encode(inner._state.view(seat), seat, rules))
        single.step(any_action(seen["action_mask"], chance))


def test_actions_of_moves_and_what_cannot_be_told():
    skopa, preferans = Match("skopa").view(0), Match("preferans").view(0)
    assert [actions(move) for move in ("7D:4K+3B", "discard:8H+7S", "hold:3", "igra:betl", "rekontra")] == [
        *([25, 48, 54], [0, 17], [33], [38], [44])
    ]
    assert (actions("7D", skopa), actions("7D", preferans)) == ([25], [8])
    assert (actions(SkopaMove("7D")), actions(PreferansMove.parse("7D"))) == ([25], [8])
    for call, words in (
        (lambda: actions("7D"), "give its view"),
        (lambda: actions("pass", skopa), "is no move"),
        (lambda: encode({"hand": []}), "missing required field"),
        (lambda: encode(skopa, rules={"players": 4}), "among 4 players"),
        (lambda: encode(preferans | {"history": [[0, "kontra"]]}), "cannot have played kontra"),
    ):
        with pytest.raises(ValueError, match=words):
            call()


@pytest.mark.parametrize(("name", "bot"), [("skopa", "greedy"), ("preferans", "mika")])
def test_a_policy_that_repeats_the_lessons_of_a_decision_makes_its_move(arena, name, bot):
    arena.run(bot, "random", game=name, rules={"max_deals": 5}, matches=2)
    several = 0
    for decision in map(json.loads, arena("export", "--level", "decision").stdout.splitlines()):
        steps = list(lessons(decision))
        assert {action for _, action in steps} <= set(actions(decision["played"], decision["view"]))
        several += len(steps) > 1

        def policy(seen, steps=steps):
            shown, action = steps.pop(0)
            assert all(np.array_equal(seen[key], shown[key]) for key in seen)
            return action

        assert decide(decision, policy) == decision["played"] and not steps
    assert several
