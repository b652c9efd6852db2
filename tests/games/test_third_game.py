"""A game in a package of its own reaches the whole product, with no edit under arena/."""

import json
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import entry_points

import pytest
from jsonschema import Draft202012Validator
from playwright.sync_api import expect
from support import ROOT, by_name, serve

from arena.games.registry import BUNDLED, GROUP

PACKAGE = ROOT / "tests" / "high_card"
THRIFTY = """
from arena.sdk import serve
def choose(ask):
    shown = ask.view.history[-1][1] if len(ask.view.history) % 2 else "Z"
    return next((card for card in ask.legal if card > shown), ask.legal[0]).lower(), "thrifty"
serve(choose, games=["highcard"])
"""


@pytest.fixture
def arena(arena):
    """The package is laid out as pip leaves it, from its own pyproject.toml. CI also installs it with pip."""
    games = tomllib.loads((PACKAGE / "pyproject.toml").read_text())["project"]["entry-points"][GROUP]
    lines = [f"[{GROUP}]", *(f"{name} = {place}" for name, place in games.items())]
    arena.write("site/high_card-1.dist-info/entry_points.txt", "\n".join(lines))
    arena.write("site/high_card-1.dist-info/METADATA", "Name: high-card\nVersion: 1\n")
    shutil.copy(PACKAGE / "high_card.py", arena.folder / "site")
    arena.environment["PYTHONPATH"] = str(arena.folder / "site")
    arena.write("thrifty.py", THRIFTY)
    return arena


def test_the_bundled_games_are_entry_points_too():
    registered = {entry.name: entry.value for entry in entry_points(group=GROUP) if entry.dist.name == "skopa-arena"}
    assert registered == BUNDLED


def test_it_runs_reports_verifies_and_replays(arena, browser):
    report = arena.run("random", "thrifty.py", game="highcard", matches=400)
    records = arena.records()
    assert [(bot["name"], bot["faults"]) for bot in report["bots"]] == [("thrifty", 0), ("random", 0)]
    assert "thrifty is better than random" in report["summary"]
    points = sum(record["scores"][record["seats"].index("thrifty")] for record in records)
    assert by_name(report)["thrifty"]["score"] == pytest.approx(points / 400)
    for form in ("table", "csv", "markdown"):
        assert "thrifty" in arena("report", "--format", form).stdout

    assert "Verified 400 matches" in arena("verify").stdout
    records[0]["deals"][0]["moves"][1][1] = records[0]["deals"][0]["moves"][0][1]
    assert (
        "deal 0, move 1: seat 1 cannot play"
        in arena("verify", arena.write("bad", json.dumps(records[0])), status=1).stderr
    )

    deal = records[1]["deals"][0]
    replay = arena("replay", "--match", 1, "--seat", 0).stdout
    assert f"holds {' '.join(sorted(deal['deck'][:3]))}" in replay and " ".join(sorted(deal["deck"][3:6])) not in replay
    assert f"plays {deal['moves'][1][1]}" in replay and "“thrifty”" in replay and "Result: 1." in replay

    page, errors = browser.new_page(), []
    page.on("pageerror", lambda problem: errors.append(problem))
    page.goto(arena.write("report.html", arena("report", "--format", "html").stdout).as_uri())
    expect(page.locator(".felt .card")).to_have_count(12)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".felt .card")).to_have_count(10)
    assert not errors


def test_a_preset_expands_to_options_and_one_given_outright_wins(arena):
    report = arena.run("random", "random", game="highcard", rules={"target": 7, "preset": "Long"}, matches=2)
    assert report["rules"] == arena.records()[0]["rules"] == {"hand_size": 6, "target": 7, "max_deals": 100}
    words = "compare", "thrifty.py", "random", "--game", "highcard", "--seed", 1, "--format", "json"
    compared = json.loads(arena(*words, "--rule", "preset=long").stdout)
    assert (compared["verdict"], compared["rules"]["target"]) == ("better", 20)
    assert "Did you mean 'long'?" in arena(*words, "--rule", "preset=lung", status=2).stderr
    schema = Draft202012Validator(json.loads(arena("schema", "config").stdout))
    config = {"game": "highcard", "bots": ["a", "b"]}
    assert [schema.is_valid(config | {"rules": {"preset": name}}) for name in ("long", "short")] == [True, False]
    code = "from arena.engine import Match; print(Match('highcard', {'preset': 'long'}).rules)"
    shown = subprocess.check_output([sys.executable, "-c", code], env=arena.environment, text=True)
    assert shown == "{'hand_size': 6, 'target': 20, 'max_deals': 100}\n"


def test_it_is_checked_reviewed_played_and_kept_in_a_league(arena):
    assert arena("check", "thrifty.py", "--game", "highcard").stdout.endswith("thrifty passes.\n")
    arena("init", "--game", "highcard")
    arena("run", "arena.yaml", "--matches", 4)
    arena.write("judge.py", "from arena.sdk import serve\nserve(None, on_judge=lambda ask: (ask.legal[0], 1, ''))")
    assert "1. move: 1.00 points lost" in arena("review", "--bot", "random", "--judge", "judge.py").stdout
    with arena.write("keys", "hint\n" + "1\n" * 30).open() as keys:
        assert "Result: 1." in arena("play", "highcard", stdin=keys).stdout
    arena("league", "init", "ladder", "--game", "highcard", "--placement", 20, "--no-sandbox")
    assert "thrifty@1 is number" in arena("submit", "thrifty.py", "--league", "ladder").stdout
    serve(arena)  # It has no table option, so the web table opens without it.


def test_a_game_that_is_broken_or_gone_is_named_and_the_others_still_play(arena):
    arena.run("random", "random", game="highcard", matches=2)
    arena.write("site/high_card.py", "import missing_module")
    assert "'highcard' cannot be loaded from high_card:GAME" in arena("report", status=2).stderr
    assert "Did you mean 'matches'?" in arena("run", arena.config("random", "random", matchs=2), status=2).stderr
    del arena.environment["PYTHONPATH"]
    assert "unknown game 'highcard'" in arena("report", status=2).stderr
    assert arena.run("random", "random", matches=2)["matches"] == 2
