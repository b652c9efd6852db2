"""The rule options in whole runs: the bundled bots, older bots, and what is made of the stored matches."""

import json
import random
import subprocess
import sys
from contextlib import suppress

import pytest
from support import ROOT, by_name

from arena.engine import Match
from arena.games.registry import find_game
from arena.games.rules import RulesError

BOTS = {
    "skopa": ["greedy", {"use": "expert", "options": {"effort": 12}}, "random"],
    "preferans": ["mika", {"use": "zika", "options": {"effort": 1}}, "random"],
}
CHAMPIONS = {"skopa": "maestro", "preferans": "pera"}
PRESETS = [(name, preset) for name in BOTS for preset in find_game(name).presets]


def random_rules(name, number):
    game = find_game(name)
    rng = random.Random(number)
    while True:
        given = {key: rng.random() < 0.5 for key, option in game.options.items() if option.allowed is None}
        given |= {"players": 2 + number % 3} if name == "skopa" else {"kontra": rng.randrange(5), "bula": 8}
        with suppress(RulesError):
            return game.rules(given | {"max_deals": 2 if name == "skopa" else 5})


@pytest.mark.parametrize("number", range(4))
@pytest.mark.parametrize("name", BOTS)
def test_the_bundled_bots_play_any_options_without_a_fault(arena, name, number):
    rules = random_rules(name, number)
    bots = *BOTS[name], {"use": CHAMPIONS[name], "options": {"effort": 30}}
    report = arena.run(*bots, game=name, rules=rules, matches=24, duplicate=False, time_ms=20_000)
    assert report["matches"] == 24 and all(bot["decisions"] and not bot["faults"] for bot in report["bots"])


@pytest.mark.parametrize(("name", "preset"), PRESETS)
def test_each_preset_has_a_config_whose_run_verifies_and_replays(arena, name, preset):
    told = arena("run", ROOT / "configs" / f"{preset}.yaml", "--matches", 2, "--seed", 1, "--workers", 1).stdout
    assert f"{name.capitalize()} ({preset})" in told
    assert arena.records()[0]["rules"] == find_game(name).rules({"preset": preset})
    arena("verify")
    assert "Result: 1." in arena("replay", "--match", 0).stdout


def test_mika_and_zika_use_the_calls_unless_told_not_to_and_the_report_counts_them(arena):
    bots = [
        {"use": "mika"},
        {"use": "zika", "options": {"effort": 1}},
        {"name": "mute", "use": "mika", "options": {"calls": False}},
    ]
    rules = {"preset": "traditional", "max_deals": 12}
    report = by_name(arena.run(*bots, game="preferans", rules=rules, matches=30, duplicate=False, time_ms=20_000))
    said = {name: [] for name in report}
    for record in arena.records():
        for deal in record["deals"]:
            for seat, move in deal["moves"]:
                said[record["seats"][seat]].append(move)
    for name, moves in said.items():
        figures = report[name]["figures"]
        assert (figures["kontre"], figures["calls"]) == (moves.count("kontra"), moves.count("call"))
        assert figures["igre"] <= sum(move.startswith("igra:") for move in moves)
        assert bool(figures["igre"]) == (name != "mute")
    assert not {"kontra", "rekontra", "call"} & set(said["mute"]) and {"kontra", "call"} <= set(said["zika"])
    page = arena("report", "--format", "html").stdout
    assert "Igre" in page and "Kontre" in page and "sits out" in arena("replay", "--match", 0).stdout
    review = json.loads(
        arena("review", "--bot", "mute", "--decisions", 200, "--judge-option", "effort=1", "--format", "json").stdout
    )
    assert {"igra", "kontra"} <= {kind["kind"] for kind in review["kinds"]}


def test_napole_are_among_the_points_of_a_report(arena):
    report = arena.run("greedy", "random", rules={"preset": "napoletana"}, matches=40)
    deals = sum(len(record["deals"]) for record in arena.records())
    for bot in report["bots"]:
        assert bot["figures"]["all"] * deals == pytest.approx(bot["score"] * 40, abs=0.1)
    assert report["bots"][0]["figures"]["napole"] > 2 * report["bots"][1]["figures"]["napole"]
    assert sum(bot["figures"]["re_bello"] for bot in report["bots"]) == pytest.approx(1, abs=0.001)
    assert "Napole" in arena("report", "--format", "html").stdout


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"igra": True}, "in phase igra, which is added by the rule igra"),
        ({"kontra": 2}, "in phase kontra, which is added by the rule kontra"),
        ({"calling": True, "absent_sits_out": True}, "in phase kontra, which is added by the rule calling"),
    ],
)
def test_an_older_bot_forfeits_in_a_new_phase_with_the_name_of_the_rule(arena, rules, words):
    done = arena(
        "run",
        arena.config(
            "elder.py",
            "random",
            game="preferans",
            rules=rules | {"max_deals": 15, "bula": 999},
            matches=4,
            duplicate=False,
        ),
    )
    faults = [fault for record in arena.records() for fault in record["faults"]]
    assert (
        faults and all(fault["detail"].endswith(words) for fault in faults) and words in " ".join(done.stdout.split())
    )


@pytest.mark.parametrize(
    ("defenders", "said", "answer"),
    [
        ("AH KH QH JH TH AD KD AC 7C 8C", "defend stay", "kontra"),
        ("AH KH 7H AD 7D KC 7C 8C 9C 7S", "defend stay", "call"),
        ("7H 8H 7D 8D 9D 7C 8C 9C TC JC", "defend stay", "pass"),
        ("7H 8H 7D 8D 9D 7C 8C 9C TC JC", "defend stay kontra", "rekontra"),
    ],
)
def test_mika_doubles_and_calls_with_the_cards_for_it(defenders, said, answer):
    pack = find_game("preferans").pack.names
    second = defenders.split()
    rest = sorted(set(pack) - set(second), key=lambda card: ("HSDC".index(card[1]), -pack.index(card)))
    match = Match("preferans", {"preset": "traditional"}, decks=[[*rest[:10], *second, *rest[10:]]])
    for move in ("bid:2", "pass", "pass", f"discard:{rest[-1]}+{rest[-2]}", "contract:hearts", *said.split()):
        match.apply(move)
    hello = {"type": "hello", "id": 0, "protocol": 1, "game": "preferans", "rules": match.rules, "options": {}}
    act = {"type": "act", "id": 1, "match": 0, "deal": 0, "seat": match.turn, "seed": 0, "time_ms": 1000}
    lines = "\n".join(map(json.dumps, (hello, act | {"view": match.view(match.turn), "legal": match.legal()})))
    replies = subprocess.check_output([sys.executable, ROOT / "bots" / "mika" / "mika.py"], input=lines, text=True)
    assert json.loads(replies.splitlines()[1])["move"] == answer
