"""The traditional game of Preferans. Its play under random options is held to a model in test_properties.py."""

import pytest
from support import random_states, shared_cases

from arena.engine import Match, RulesError
from arena.games.preferans.rules.cards import NUMBERS, PACK
from arena.games.preferans.rules.tradition import TRADITIONAL
from arena.games.registry import find_game
from arena.search.preferans import Result, Sheet

PREFERANS = find_game("preferans")
NEW_FIELDS = {"igra", "kontra", "doubler", "caller", "playing", "refas_left"}
HEARTS = "bid:2 pass pass discard:7D+8D contract:hearts"
SPADES = "bid:2 pass pass discard:7D+8D contract:spades"


def played(moves, standing=None, **rules):
    """From a pack in sort order: seat 0 holds the spades and the talon is KC AC."""
    match = Match("preferans", {"preset": "traditional", **rules}, decks=[PACK.names] * 5, standing=standing)
    for move in moves.split():
        match.apply(move)
    return match


def test_outside_scores():
    for case in shared_cases("preferans_traditional"):
        rules, declarer = PREFERANS.rules({"preset": "traditional", **case.get("rules", {})}), case["declarer"]
        refas = [int(case["refa"] and seat == declarer) for seat in range(3)]
        before = Sheet(case.get("bula", [100] * 3), refas, [[0] * 3] * 3, case.get("refas_left", 0))
        calls = {key: case[key] for key in ("defending", "tricks", "igra", "kontra", "doubler", "caller")}
        after = before.after(Result(declarer, NUMBERS[case["contract"]], **calls), rules)
        assert [now - then for now, then in zip(after.bula, before.bula, strict=True)] == case["bula_change"], case
        assert [row[declarer] for row in after.supe] == case["supe"], case
        assert after.refas == ([count + 1 for count in refas] if case.get("passed_out") else [0] * 3), case


def test_the_preset_turns_every_option_on_and_one_given_outright_wins():
    rules = PREFERANS.rules({"preset": "traditional"})
    assert rules == PREFERANS.rules({"traditional": True}) == PREFERANS.rules({}) | TRADITIONAL | {"traditional": True}
    changed = PREFERANS.rules({"preset": "traditional", "kontra": 2, "bula": 50})
    assert changed == rules | {"kontra": 2, "bula": 50}
    assert PREFERANS.title(changed) == "Preferans (traditional, bula 50, kontra 2)"


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({"calling": True}, "calling needs absent_sits_out"),
        ({"spades_need_kontra": True}, "spades_need_kontra needs a kontra"),
        ({"sum_to_zero": True, "clamp_bula": True}, "sum_to_zero does not go with clamp_bula"),
        ({"preset": "traditional", "kontra": 0}, "comes with the preset: set spades_need_kontra to false too"),
        ({"kontra": True}, "a whole number from 0 to 4"),
    ],
)
def test_options_that_make_no_sense_together_are_refused(rules, reason):
    with pytest.raises(RulesError, match=reason):
        Match("preferans", rules)


@pytest.mark.parametrize("rules", [{}, {"betl_supe": True}, {"kontra": 1}, {"preset": "traditional"}])
def test_the_new_fields_are_in_every_view_just_when_an_option_is_on(rules):
    match = Match("preferans", rules | {"max_deals": 3}, seed=1)
    while not match.over:
        assert match.view(0).keys() & NEW_FIELDS == (NEW_FIELDS if rules else set())
        match.apply(match.legal()[-1])


@pytest.mark.parametrize(
    ("moves", "phase", "seat", "legal"),
    [
        ("", "bid", 0, "pass bid:2 igra igra:betl igra:sans"),
        ("bid:2 bid:3 bid:4", "bid", 0, "pass hold:4"),
        ("bid:2 igra", "bid", 2, "pass igra igra:betl igra:sans"),
        ("igra:betl", "bid", 1, "pass igra:sans"),
        ("igra:sans", "bid", 1, "pass"),
        ("bid:2 igra pass", "igra", 1, "igra:spades igra:diamonds igra:hearts igra:clubs"),
        ("igra pass igra igra:hearts", "igra", 2, "pass igra:clubs"),
        ("igra pass igra igra:clubs", "igra", 2, "pass"),
        ("igra igra:betl pass", "kontra", 2, "pass kontra"),
        (f"{HEARTS} stay defend", "kontra", 2, "pass call kontra"),
        (f"{SPADES} stay defend", "kontra", 2, "pass kontra"),
        (f"{HEARTS} defend defend pass", "kontra", 2, "pass kontra"),
        (f"{HEARTS} defend defend kontra", "kontra", 0, "pass rekontra"),
        (f"{HEARTS} defend defend pass kontra rekontra", "kontra", 2, "pass subkontra"),
        (f"{HEARTS} defend stay kontra rekontra subkontra", "kontra", 0, "pass mortkontra"),
    ],
)
def test_who_may_say_what(moves, phase, seat, legal):
    match = played(moves)
    assert (match.view(0)["phase"], match.turn, match.legal()) == (phase, seat, legal.split())


def test_nobody_sees_the_talon_of_an_igra():
    view = played("bid:2 igra pass").view(1)
    assert (view["igra"], view["bid"], view["declarer"], view["contract"]) == (True, 2, None, None)
    seen = 0
    for seed in range(30):
        for state in random_states("preferans", {"igra": True, "max_deals": 2}, seed):
            views = [state.view(seat) for seat in range(3)]
            if views[0].igra:
                seen += 1
                assert all(view.talon is view.discard is None and len(view.hand) <= 10 for view in views)
    assert seen > 500


def test_one_who_stayed_sits_out_unless_he_is_brought_in():
    assert [played(f"{HEARTS} stay defend {call}").view(1)["playing"] for call in ("pass", "call", "kontra pass")] == [
        [0, 2],
        [0, 1, 2],
        [0, 1, 2],
    ]
    match = played("pass pass bid:2 discard:KC+AC contract:hearts stay defend pass")
    assert (match.turn, match.view(0)["defending"]) == (1, [1])
    while not match.deal:
        assert match.turn != 0 and len(match.view(0)["hand"]) == 10 and len(match.view(0)["trick"]) < 2
        match.apply(match.legal()[0])


def test_spades_without_kontra_is_a_refa_while_there_is_one_and_then_is_made():
    match = played(f"{SPADES} defend defend pass pass")
    assert match.standing | {"supe": 0} == {"bula": [30] * 3, "refas": [1] * 3, "supe": 0, "refas_left": 1}
    presenter = PREFERANS.presenter(match.rules)
    assert presenter.outcome(match.last_deal._end.view(0)) == "Nobody doubled pik: a refa for each."
    match = played(f"{SPADES} stay stay", {"refas_left": 0})
    assert (match.standing["bula"], match.standing["refas"]) == ([26, 30, 30], [0] * 3)
    assert "makes pik ♠ without play" in presenter.outcome(match.last_deal._end.view(0))
    assert "no refa" in presenter.outcome(played("pass pass pass", {"refas_left": 0}).last_deal._end.view(0))


def test_the_match_goes_on_below_zero_and_ends_at_a_sum_of_zero():
    match = played(f"{HEARTS} stay stay", {"bula": [2, 30, -20]})
    assert (match.over, match.standing["bula"]) == (False, [-6, 30, -20])
    match = played(f"{HEARTS} stay stay", {"bula": [2, 21, -20]})
    assert (match.over, match.standing["bula"]) == (True, [-1, 21, -20])
    for standing, cause in (({"bula": [5, 5, -10]}, "their sum must be above 0"), ({"refas_left": 3}, "0 to 2")):
        with pytest.raises(RulesError, match=cause):
            played("", standing)
