"""The search tools, and the two bots that are built on them."""

import random
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from support import FORMS, ROOT, by_name

from arena.engine import Match
from arena.games.preferans.rules.cards import PACK
from arena.search import sample_preferans, sample_skopa, skopa_playouts


def positions(game, rules, seeds):
    for seed in seeds:
        match, chance = Match(game, {**rules, "max_deals": 1}, seed=seed), random.Random(seed)
        while not match.over:
            yield match
            match.apply(chance.choice(match.legal()))


@pytest.mark.parametrize("rules", [rules for game, rules in FORMS if game == "skopa"])
def test_skopa_samples_hold_each_unseen_card_once(rules):
    for match in positions("skopa", rules, range(2)):
        views = [match.view(seat) for seat in range(match.seats)]
        for seat, view in enumerate(views):
            (sample,) = sample_skopa(view, seat, rules, 1, seat)
            assert sample.hands[seat] == view["hand"] and len(sample.aside) == view["stock"]
            assert [len(hand) for hand in sample.hands] == [len(other["hand"]) for other in views]
            assert len(set().union(*sample.hands, sample.aside, view["table"], *view["piles"])) == 40


@pytest.mark.parametrize("rules", [{}, {"preset": "traditional"}, {"absent_sits_out": True}])
def test_preferans_samples_could_have_been_played_as_seen(rules):
    for match in positions("preferans", rules, range(25)):
        seat = match.turn
        view = match.view(seat)
        for hands, aside in sample_preferans(view, seat, 3, 1):
            dealt = [
                {*hand, *(move for who, move in view["history"] if who == each and len(move) == 2)}
                for each, hand in enumerate(hands)
            ]
            if view["talon"]:
                dealt[view["declarer"]] = {*dealt[view["declarer"]], *aside} - set(view["talon"])
            twin = Match(
                "preferans", rules, decks=[[card for cards in (*dealt, view["talon"] or aside) for card in cards]]
            )
            for _, move in view["history"]:
                twin.apply("discard:" + "+".join(aside) if move == "discard" else move)
            assert twin.view(seat) == view


def test_preferans_samples_are_even():
    match = Match("preferans", decks=[PACK.names])
    for move in ("bid:2", "pass", "pass", "discard:7D+8D", "contract:spades"):
        match.apply(move)
    samples = sample_preferans(match.view(1), 1, 6000, 1)
    # Seat 0 has both talon cards and 10 of the other 20, and puts any two of the twelve aside.
    shares = [
        Counter(card for sample in samples for card in part(sample))
        for part in (lambda s: s.aside, lambda s: s.hands[2])
    ]
    assert [shares[0]["AC"], shares[0]["7S"], shares[1]["7S"], shares[1]["AC"]] == pytest.approx(
        [1000, 500, 3000, 0], rel=0.12
    )


@pytest.mark.parametrize(
    "rules",
    [{}, {"players": 3}, {"players": 4}, {"preset": "escoba", "napola": True}, {"preset": "asso", "re_bello": True}],
)
def test_playouts_of_the_last_round_give_its_real_result(rules):
    checked = 0
    for match in positions("skopa", rules, range(30)):
        seat, sides = match.turn, 3 if match.seats == 3 else 2
        view = match.view(seat)
        if not view["stock"] and sum(len(match.view(each)["hand"]) for each in range(match.seats)) == 2:
            after = match.copy()
            after.apply(move := match.legal()[0])
            if len(after.legal()) == 1:
                after.apply(after.legal()[0])
                points = after.scores[:sides]
                lead = points[seat % sides] - (sum(points) - points[seat % sides]) / (sides - 1)
                assert skopa_playouts(view, seat, rules, [move], 3, 1) == {move: lead}
                checked += 1
    assert checked > 15


def test_playouts_refuse_a_wrong_seat_or_move():
    match = Match("skopa", seed=1)
    with pytest.raises(ValueError, match="seat 0's turn"):
        skopa_playouts(match.view(1), 1, {}, [], 1, 1)
    with pytest.raises(ValueError, match="not a legal move"):
        skopa_playouts(match.view(0), 0, {}, match.view(1)["hand"], 1, 1)


STRONG = [
    *(("expert", "skopa", rules, 40) for game, rules in FORMS if game == "skopa"),
    ("expert", "skopa", {"hand_size": 1, "table_cards": 30}, 40),
    ("expert", "skopa", {"hand_size": 20, "table_cards": 0}, 10),
    ("zika", "preferans", {}, 2),
    ("maestro", "skopa", {"players": 4}, 30),
    ("maestro", "skopa", {"hand_size": 1, "table_cards": 30}, 30),
    ("maestro", "skopa", {"hand_size": 20, "table_cards": 0}, 0),
    ("pera", "preferans", {}, 30),
]


@pytest.mark.parametrize(("name", "game", "rules", "effort"), STRONG)
def test_the_strong_bots_beat_random_without_a_fault_and_give_reasons(arena, name, game, rules, effort):
    bot = {"use": name, "options": {"effort": effort}}
    report = arena.run(bot, "random", game=game, rules={**rules, "max_deals": 4}, matches=12, time_ms=20_000)
    assert by_name(report)[name]["faults"] == 0
    assert report["bots"][0]["name"] == name or rules.get("hand_size") == 1
    notes = sum(len(deal.get("notes", {})) for record in arena.records() for deal in record["deals"])
    assert notes == by_name(report)[name]["decisions"]


@pytest.mark.parametrize(
    ("name", "game", "effort"),
    [("expert", "skopa", 30), ("zika", "preferans", 2), ("maestro", "skopa", 30), ("pera", "preferans", 30)],
)
def test_they_repeat_exactly_compiled_or_not(arena, name, game, effort):
    config = arena.config(
        {"use": name, "options": {"effort": effort}},
        "random",
        game=game,
        rules={"max_deals": 1},
        matches=2,
        duplicate=False,
        time_ms=600_000,
        seed=3,
    )
    arena("run", config, "--out", "installed", "--workers", 2)
    plain = arena.folder / "plain"
    for folder in ("arena", "bots"):
        shutil.copytree(ROOT / folder, plain / folder, ignore=shutil.ignore_patterns("*.so"))
    command = [sys.executable, "-m", "arena", "run", config, "--out", "run"]
    done = subprocess.run(
        command, cwd=plain, env={**arena.environment, "PYTHONPATH": str(plain)}, capture_output=True, text=True
    )
    assert "not compiled" in done.stderr
    assert arena.records(plain / "run") == arena.records("installed")


@pytest.mark.parametrize(("name", "game"), [("expert", "skopa"), ("zika", "preferans")])
def test_they_cut_their_search_short_for_the_clock(arena, name, game):
    bot = {"use": name, "options": {"effort": 10**9}}
    report = arena.run(
        bot, "random", game=game, rules={"max_deals": 1}, matches=2, duplicate=False, time_ms=100, seed=3
    )
    assert by_name(report)[name]["faults"] == 0 < by_name(report)[name]["decisions"]
    refused = arena("run", arena.config({"use": name, "options": {"effort": "high"}}, "random", game=game), status=1)
    assert "`effort` must be" in refused.stderr
