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
        (lambda: encode(skopa, rules={"players": 4}), "does not fit the rules"),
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


def previewed(hand, table, gone, picked=(), rules=None):
    """Return the counts that are not 0, by action, in a position for two where the `gone` cards are in a pile."""
    matches = vector("skopa", rules, 1)
    observation, mask = np.zeros(matches.observation_size), np.zeros(len(matches.action_names))
    for first, cards in zip(matches.observed_sets, [hand, [], table, gone, [], [], picked, []], strict=True):
        observation[[first + matches.cards.index(card) for card in cards]] = 1
    allowed = [f"take {card}" for card in table] if picked else hand
    mask[list(map(matches.action_names.index, allowed))] = 1
    rows = zip(matches.action_names, matches.previews([observation], [mask])[0], strict=True)
    return {
        action: {name: count for name, count in zip(matches.preview_names, row, strict=True) if count}
        for action, row in rows
        if row.any()
    }


def test_a_preview_counts_what_an_action_takes_and_what_it_offers():
    gone = [f"{value}{suit}" for value in (1, 3, 4, 5) for suit in "BS"] + ["1D", "1K", "3K", "4D", "5K"]
    assert previewed(["7D", "3D"], ["3B", "4K"], [card for card in gone if card != "3B"]) == {
        "7D": {"takes cards": 3, "takes dinari": 1, "takes sevens": 1, "takes the lijepa": 1, "takes a skopa": 1},
        "3D": {"takes cards": 2, "takes dinari": 1},  # No four is left to sweep with.
    }
    assert previewed(["1B"], ["6D"], ["1D", "1K", "1S", "6B", "6K", "6S", "7B", "7K"])["1B"] == {
        "offers cards": 6,
        "offers dinari": 3,
        "offers sevens": 2,
        "offers sixes and aces": 4,
        "offers the lijepa": 1,
        "offers a skopa": 2,
    }
    picks = previewed(["5B"], ["5D", "5K"], ["5S", "10B", "10D", "10K", "10S"], picked=["5B"])
    assert picks == {"take 5D": {"takes cards": 2, "takes dinari": 1}, "take 5K": {"takes cards": 2}}
    assert previewed(["8B"], ["7K"], [], rules={"preset": "escoba"})["8B"]["takes a skopa"] == 1


def test_previews_refuse_rows_of_another_size_and_are_empty_in_preferans():
    matches = vector("preferans", count=3)
    observations, masks, *_ = matches.reset()
    assert matches.previews(observations, masks).shape == (3, len(matches.action_names), 0)
    for wrong in ((observations, masks), (observations[0], masks[0])):
        with pytest.raises(ValueError, match="rows of observations"):
            vector("skopa").previews(*wrong)
