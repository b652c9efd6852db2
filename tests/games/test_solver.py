import json
import random

import pytest
from support import shared_cases

from arena.games.preferans.rules.cards import PACK
from arena.games.preferans.rules.kernel import Tricks
from arena.search import solve


def brute_force(tricks, declarer, betl):
    """The declarer's tricks at the end, after each legal card."""
    values = {}
    for card in PACK.named(tricks.legal()):
        after = tricks.copy()
        after.play(PACK.numbers[card])
        best = max if (after.turn == declarer) != betl else min
        values[card] = after.won[declarer] if after.over else best(brute_force(after, declarer, betl).values())
    return values


def test_outside_positions():
    for case in shared_cases("preferans_solved"):
        solution = solve(case["hands"], case["declarer"], case["leader"], case["trump"], case["betl"])
        assert solution.declarer_tricks == case["declarer_tricks"], case


@pytest.mark.parametrize("sits_out", [False, True])
@pytest.mark.parametrize("contract", ["trumps", "sans", "betl"])
def test_short_endings_agree_with_brute_force_from_any_point(contract, sits_out):
    chance = random.Random(contract)
    for number in range(400):
        size = 5 if number % 20 == 0 else chance.randint(1, 4)
        cards = chance.sample(PACK.names[: chance.choice((16, 24, 32))], 3 * size)
        declarer, leader, trump = (
            chance.randrange(3),
            chance.randrange(3),
            chance.randrange(4) if contract == "trumps" else 4,
        )
        absent = chance.choice(sorted({0, 1, 2} - {declarer, leader})) if sits_out else -1
        playing = sorted({0, 1, 2} - {absent})
        tricks, trick = Tricks([PACK.mask(cards[seat::3]) for seat in range(3)], leader, trump, -1, absent, -1), []
        for _ in range(chance.randrange(len(playing))):
            trick.append(chance.choice(PACK.named(tricks.legal())))
            tricks.play(PACK.numbers[trick[-1]])
        hands, betl = [PACK.named(hand) for hand in tricks.hands], contract == "betl"
        values = brute_force(tricks, declarer, betl)
        best = max if (tricks.turn == declarer) != betl else min
        solution = solve(hands, declarer, leader, [*"SDHC", None][trump], betl, trick, playing)
        assert solution == (best(values.values()), values)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"hands": [["AS"], ["AS"], ["8S"]]}, "AS is there 2 times"),
        ({"hands": [["AS"], ["7H"]]}, "three hands"),
        ({"hands": [["AS", "KS"], ["7H"], ["8S"]]}, "must be equal"),
        ({"hands": [["6S"], ["7H"], ["8S"]]}, "'6S' is not a card"),
        ({"declarer": 3}, "seat 0, 1 or 2"),
        ({"trump": "X"}, "cannot be trumps"),
        ({"betl": True}, "betl has no trumps"),
        ({"trick": ["KS"]}, "must be equal"),
        ({"hands": [["AS"], ["7S"], ["8S", "9S"]], "trick": ["KS", "7D"]}, "seat 1 cannot have played 7D"),
        ({"playing": [1, 2]}, "the declarer and leader among them"),
        ({"playing": [0, 0, 1]}, "once each"),
        ({"playing": [0, 1], "trick": ["KS", "7S"]}, "one card at most"),
        ({"hands": [["AS"], ["7H"], []]}, "If a defender sits out"),
        ({"leader": "first"}, "leader"),
    ],
)
def test_the_command_solves_each_line_and_explains_an_impossible_one(arena, change, words):
    position = {"hands": [["as", "10H"], ["7H", "7D"], ["8S", "9S"]], "declarer": 0, "leader": 0, "trump": "H"}
    path = arena.write("positions", f"{json.dumps(position)}\r\n{json.dumps(position | change)}".encode("utf-16"))
    done = arena("solve", path, status=2)
    assert json.loads(done.stdout) == {"declarer_tricks": 2, "values": {"AS": 1, "TH": 2}}
    assert "line 2: " in done.stderr and words in done.stderr
