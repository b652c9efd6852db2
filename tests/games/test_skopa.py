import random
from collections import Counter
from itertools import combinations

import pytest
from support import random_states, shared_cases

from arena.engine import Match, RulesError
from arena.games.registry import find_game
from arena.games.skopa.rules.cards import PACK
from arena.games.skopa.rules.kernel import next_capture, setante
from arena.games.skopa.rules.points import deal_points
from arena.games.skopa.rules.variants import variant_of

SKOPA = find_game("skopa")


def captures(table, card):
    found, taken = [], 0
    while taken := next_capture(PACK.mask(table), PACK.numbers[card], taken, 0):
        found.append(PACK.named(taken))
    return found


def deck_starting(cards):
    return cards.split() + [name for name in PACK.names if name not in cards.split()]


def test_outside_captures():
    for case in shared_cases("skopa_captures"):
        assert sorted(map(sorted, captures(case["table"], case["card"]))) == sorted(map(sorted, case["captures"])), case


def test_outside_scores():
    for case in shared_cases("skopa_scores"):
        piles = [PACK.mask(pile) for pile in case["piles"]]
        if "points" in case:
            sweeps = case.get("sweeps", [0] * len(piles))
            points = deal_points(piles, sweeps, variant_of(case))
            assert [sum(kinds) for kinds in points] == case["points"], case
        if "setante_totals" in case:
            assert [setante(pile, False) for pile in piles] == case["setante_totals"], case


def test_captures_are_every_subset_in_sort_order():
    chance = random.Random(1)
    for _ in range(400):
        card, *table = chance.sample(range(24) if chance.random() < 0.5 else range(40), chance.randint(1, 10))
        sets = sorted(part for size in range(1, 10) for part in combinations(sorted(table), size))
        sums = [part for part in sets if sum(other // 4 + 1 for other in part) == card // 4 + 1]
        expected = [part for part in sums if len(part) == 1] or sums
        names = [PACK.names[other] for other in table]
        assert captures(names, PACK.names[card]) == [[PACK.names[other] for other in part] for part in expected]


def test_setante_needs_every_suit_unless_told_otherwise():
    assert setante(PACK.mask(["7K", "7D", "6B", "1S", "10S"]), True) == 76
    piles = [PACK.mask(["7K", "7D", "7B"]), PACK.mask(["8B", "9D", "10K", "8S"])]
    assert [kinds[3] for kinds in deal_points(piles, [0, 0], variant_of({}))] == [0, 1]
    assert [kinds[3] for kinds in deal_points(piles, [0, 0], variant_of({"setante_needs_all_suits": False}))] == [1, 0]


def test_packets_go_out_from_the_seat_after_the_dealer():
    match = Match("skopa", decks=[deck_starting("10S 7D 3B 2K 2S 9D 1D 6S 4K 9B")])
    view = match.view(0)
    assert (view["dealer"], view["hand"], view["stock"]) == (1, ["3B", "7D", "10S"], 30)
    assert match.view(1)["hand"] == ["2K", "2S", "9D"]
    assert match.legal() == ["3B", "7D:1D+6S", "10S:1D+9B", "10S:4K+6S"]


def test_a_sweep_counts_except_with_the_last_card():
    seen = Counter()
    for seed in range(150):
        table, sweeps = [], 0
        for state in random_states("skopa", {"max_deals": 1}, seed):
            view = state.view(0)
            if state.history and set(state.history[-1][1].partition(":")[2].split("+")) == set(table):
                seen[len(state.history) == 36, len(state.history) % 6 == 0] += 1
                sweeps += len(state.history) < 36
            table = view.table
            assert sum(view.sweeps) == sweeps
    assert seen[True, True] and seen[False, True]


def test_only_a_sole_leader_at_the_target_ends_the_match():
    played_on = 0
    for seed in range(100):
        for state in random_states("skopa", {"target": 2}, seed):
            if not state.legal:
                first, second = state.scores()
                assert state.over == (max(first, second) >= 2 and first != second)
                played_on += first == second >= 2
    assert played_on


@pytest.mark.parametrize(("players", "scores"), [(2, [4, 0]), (3, [4, 4, 0]), (4, [4, 0])])
def test_misdeal(players, scores):
    state = SKOPA.start(SKOPA.rules({"players": players}))
    state.misdeal()
    state.deal(bytes(range(40)))
    assert (state.scores(), state.dealer, state.turn) == (scores, 0, 1)


def test_an_uneven_layout_is_refused():
    with pytest.raises(RulesError, match="evenly"):
        Match("skopa", {"hand_size": 4})


def test_random_scopone_gives_the_published_shares():
    """Di Palma and Lanzi, arXiv 1807.06813: leader 41.7%, tie 12.6%, dealer 45.7%."""
    rules = {"players": 4, "hand_size": 9, "table_cards": 4, "max_deals": 1}
    results = Counter()
    for seed in range(20_000):
        *_, state = random_states("skopa", rules, seed)
        leader, dealer = state.scores()
        results[(leader < dealer) - (leader > dealer)] += 1
    assert [results[outcome] / 200 for outcome in (-1, 0, 1)] == pytest.approx([41.7, 12.6, 45.7], abs=1.5)
