import pytest
from support import shared_cases

from arena.engine import Match
from arena.games.preferans.rules.cards import PACK
from arena.games.preferans.rules.kernel import beats, playable
from arena.games.preferans.rules.sheet import Result, Sheet
from arena.games.registry import find_game

PREFERANS = find_game("preferans")


def played(moves, **rules):
    """From a pack in sort order: seat 0 holds the spades and the talon is KC AC."""
    match = Match("preferans", rules, decks=[PACK.names] * 5)
    for move in moves.split():
        match.apply(move)
    return match


def test_outside_tricks():
    for case in shared_cases("preferans_tricks"):
        trump = "SDHC".index(case["trump"]) if case["trump"] else 4
        trick = [PACK.numbers[card] for card in case["trick"]]
        if case["kind"] == "legal":
            assert playable(PACK.mask(case["hand"]), trick[0] if trick else -1, trump) == PACK.mask(case["legal"]), case
        else:
            best = trick[0]
            for card in trick[1:]:
                best = card if beats(card, best, trump) else best
            assert trick.index(best) == case["winner"], case


def test_there_are_64_auctions():
    def lengths(moves):
        match = played(moves)
        if match.deal or match.view(0)["phase"] != "bid":
            return [len(moves.split())]
        return [length for move in match.legal() for length in lengths(f"{moves} {move}")]

    assert (len(found := lengths("")), max(found)) == (64, 13)


def test_an_earlier_seat_may_hold_but_not_raise():
    assert played("bid:2 bid:3 bid:4").legal() == ["pass", "hold:4"]
    assert played("bid:2 bid:3 bid:4 hold:4").legal() == ["pass", "bid:5"]


def test_the_talon_is_shown_and_the_discard_is_not():
    match = played("bid:2 bid:3 pass hold:3 pass")
    assert (len(match.view(0)["hand"]), len(match.legal()), match.view(1)["talon"]) == (12, 66, ["KC", "AC"])
    match.apply("DISCARD:8d+7d")
    assert match.legal() == [f"contract:{name}" for name in ("diamonds", "hearts", "clubs", "betl", "sans")]
    assert (match.view(0)["discard"], match.view(0)["history"][-1]) == (["7D", "8D"], [0, "discard:7D+8D"])
    assert (match.view(1)["discard"], match.view(1)["history"][-1]) == (None, [0, "discard"])


def test_refe_stop_at_two_and_double_the_declarer():
    match = played("pass " * 9 + "bid:2 pass pass discard:7D+8D contract:spades stay stay")
    assert (match.view(0)["refas"], match.view(0)["bula"]) == ([1, 2, 2], [22, 30, 30])


def test_betl_has_no_defence_phase_and_stops_at_the_first_trick():
    match = played("bid:2 pass pass discard:7D+8D contract:betl")
    assert (match.view(1)["phase"], match.view(1)["defending"]) == ("play", [1, 2])
    for _ in range(3):
        match.apply(match.legal()[0])
    assert (match.deal, match.view(0)["bula"], match.view(0)["supe"]) == (1, [42, 30, 30], [[0] * 3] * 3)


@pytest.mark.parametrize(
    ("defending", "tricks", "refa", "rules", "bula", "supe"),
    [
        ([1, 2], [6, 2, 2], 0, {}, [22, 30, 30], [16, 16]),
        ([1, 2], [5, 4, 1], 0, {}, [38, 30, 38], [32, 8]),
        ([2], [6, 3, 1], 0, {}, [22, 30, 30], [0, 32]),
        ([1], [7, 3, 0], 0, {}, [22, 38, 30], [24, 0]),
        ([1, 2], [7, 2, 1], 1, {}, [14, 30, 46], [32, 16]),
        ([1, 2], [7, 2, 1], 1, {"refa_doubles_defenders": False}, [14, 30, 38], [16, 8]),
        ([], [0, 0, 0], 0, {"bula": 5}, [-3, 5, 5], [0, 0]),
        ([], [0, 0, 0], 0, {"bula": 5, "clamp_bula": True}, [0, 5, 5], [0, 0]),
    ],
)
def test_scoring_of_hearts(defending, tricks, refa, rules, bula, supe):
    rules = PREFERANS.rules(rules)
    sheet = Sheet.blank(rules)._replace(refas=[refa, 1, 1]).after(Result(0, 4, defending, tricks), rules)
    assert (sheet.bula, [sheet.supe[1][0], sheet.supe[2][0]], sheet.refas) == (bula, supe, [0, 1, 1])


@pytest.mark.parametrize(
    ("bula", "scores"), [([-2, 30, 30], [214, -107, -107]), ([0, 0, 4], [14, 13, -27]), ([0, 4, 4], [27, -13, -14])]
)
def test_missing_points_go_to_the_highest_then_the_lower_seat(bula, scores):
    assert Sheet.blank(PREFERANS.rules({}))._replace(bula=bula).scores() == scores


def test_ranks_follow_the_exact_scores():
    match = played("bid:2 pass pass discard:7D+8D contract:spades stay stay", bula=4)
    assert (match.over, match.scores, match.ranks) == (True, [27, -13, -14], [1, 2, 2])
