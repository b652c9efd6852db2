"""A match that starts from a view or a standing."""

import json
import random

import msgspec
import pytest
from support import FORMS, ROOT

from arena.engine import Match, RulesError
from arena.sdk import SkopaView
from arena.search import Sample, sample_preferans, sample_skopa


def guess(game, match, seat, seed):
    view = match.view(seat)
    return (
        sample_skopa(view, seat, match.rules, 1, seed) if game == "skopa" else sample_preferans(view, seat, 1, seed)
    )[0]


@pytest.mark.parametrize(("game", "rules"), FORMS)
def test_any_guess_shows_the_seat_its_own_view_and_plays_to_the_end(game, rules):
    match, chance = Match(game, rules, seed=1), random.Random(1)
    while not match.over:
        seat = chance.randrange(match.seats)
        twin = Match.from_view(game, rules, match.view(seat), seat, guess(game, match, seat, 1), deal=match.deal)
        assert (twin.view(seat), twin.turn, twin.scores) == (match.view(seat), match.turn, match.scores)
        assert seat != match.turn or twin.legal() == match.legal()
        while not twin.last_deal:
            twin.apply(chance.choice(twin.legal()))
        assert twin.last_deal.number == match.deal and (twin.over or twin.dealer == (match.dealer + 1) % match.seats)
        match.apply(chance.choice(match.legal()))


@pytest.mark.parametrize(("game", "rules"), FORMS)
def test_with_the_true_cards_it_is_the_true_match(game, rules):
    chance, pack = random.Random(2), Match(game, rules)._driver.game.pack.names
    decks = [chance.sample(pack, len(pack)) for _ in range(100)]
    match = Match(game, rules, decks=decks)
    while not match.over:
        views = [match.view(seat) for seat in range(match.seats)]
        deck = [pack[card] for card in match._driver.deals[-1].deck]
        if game == "skopa":
            aside = deck[len(deck) - views[0]["stock"] :]
        else:
            aside = deck[-2:] if not views[0]["talon"] else views[views[0]["declarer"]]["discard"] or []
        seat = chance.randrange(match.seats)
        real = match.copy()
        twin = Match.from_view(
            game, rules, views[seat], seat, Sample([view["hand"] for view in views], aside), deal=match.deal
        )
        while not twin.last_deal:
            assert twin.view(twin.turn) == real.view(real.turn)
            for each in (twin, real):
                each.apply(each.legal()[-1])
        assert (twin.last_deal.points, twin.standing, twin.over) == (real.last_deal.points, real.standing, real.over)
        match.apply(chance.choice(match.legal()))


@pytest.mark.parametrize("game", ["skopa", "preferans"])
def test_a_sample_that_contradicts_the_view_is_refused(game):
    match = Match(game, seed=3)
    hands, aside = guess(game, match, 0, 1)
    for wrong in (
        (hands[::-1], aside),
        (hands, aside[1:]),
        (hands, [hands[1][0], *aside[1:]]),
        (hands, [aside[1], *aside[1:]]),
        (hands, ["joker", *aside[1:]]),
    ):
        with pytest.raises(ValueError, match="the sample"):
            Match.from_view(game, None, match.view(0), 0, wrong)


def test_a_match_starts_from_a_standing_and_a_dealer():
    match = Match("skopa", standing={"score": [15, 3]}, dealer=0, seed=1)
    assert (match.turn, match.scores, match.view(0)["score"], match.last_deal) == (1, [15, 3], [15, 3], None)
    while not match.over:
        match.apply(match.legal()[0])
    assert match.deal == 0 and match.last_deal.view(1)["points"] == match.last_deal.points
    sheet = {"bula": [4, 30, 12], "refas": [1, 0, 2], "supe": [[0, 8, 0], [0, 0, 0], [20, 0, 0]]}
    match = Match("preferans", standing=Match("preferans", standing=sheet).view(0), dealer=1)
    assert (match.standing, match.turn, match.scores) == (sheet, 2, [102, -155, 53])


@pytest.mark.parametrize(
    ("game", "standing", "cause"),
    [
        ("skopa", {"scores": [1, 2]}, "Did you mean 'score'"),
        ("skopa", {"score": [1, 2, 3]}, "in the shape of"),
        ("skopa", {"score": [20, 2]}, "no match to 16 goes on"),
        ("preferans", {"bula": [0, 5, 5]}, "above 0"),
        ("preferans", {"refas": [3, 0, 0]}, "0 to 2"),
        ("preferans", {"supe": [[1, 0, 0]] * 3}, "against itself"),
    ],
)
def test_an_impossible_standing_is_refused(game, standing, cause):
    with pytest.raises(RulesError, match=cause):
        Match(game, standing=standing)


@pytest.mark.parametrize("game", ["skopa", "preferans"])
def test_the_search_example_is_short_and_plays_both_games(arena, game):
    example = ROOT / "bots" / "examples" / "ismcts.py"
    assert len(example.read_text().splitlines()) < 80
    report = arena.run(
        {"use": str(example), "options": {"iterations": 10}}, "random", game=game, rules={"max_deals": 2}, matches=2
    )
    assert not any(bot["faults"] for bot in report["bots"]) and "playouts" in json.dumps(arena.records())


def test_a_typed_view_is_a_standing_and_a_deal_must_be_one_of_the_match():
    view = Match("skopa", seed=1, standing={"score": [3, 9]}).view(0)
    assert Match("skopa", standing=msgspec.convert(view, SkopaView)).scores == [3, 9]
    samples = sample_skopa(view, 0, {}, 2, 1)
    with pytest.raises(ValueError, match="from 0 to 1, not 2"):
        Match.from_view("skopa", {"max_deals": 2}, view, 0, samples[0], deal=2)
    with pytest.raises(ValueError, match="a sample is one deal"):
        Match.from_view("skopa", {}, view, 0, samples)
