"""The main path, through the real command and real bot processes."""

import json
import os
import pty
import re
import shutil
import subprocess
import sys
import termios
from collections import Counter
from contextlib import suppress

import pytest
from support import FORMS, ROOT, by_name, load_config, moody


def diaries(arena):
    return [[json.loads(line) for line in path.read_text().splitlines()] for path in arena.folder.glob("*.jsonl")]


@pytest.mark.parametrize(("game", "rules"), [FORMS[0], FORMS[1], FORMS[2], FORMS[4]])
def test_the_tables_agree_with_the_records(arena, game, rules):
    good = "greedy" if game == "skopa" else "mika"
    report = arena.run("random", good, game=game, rules=rules, matches=59)
    records = arena.records()
    assert [record["match"] for record in records] == list(range(60)) == list(range(report["matches"]))
    assert [bot["name"] for bot in report["bots"]] == [good, "random"]
    assert f"at 95% confidence, {good} is better than random." in report["summary"]
    for bot in report["bots"]:
        sides = 2 if rules.get("players") == 4 else 3
        held = [
            (each, seat) for each in records for seat, name in enumerate(each["seats"][:sides]) if name == bot["name"]
        ]
        wins = sum(each["ranks"][seat] == 1 and each["ranks"][:sides].count(1) == 1 for each, seat in held)
        assert (bot["matches"], bot["wins"], bot["faults"]) == (len(held), wins, 0)
        assert bot["score"] == pytest.approx(sum(each["scores"][seat] for each, seat in held) / len(held), abs=1e-3)
        assert bot["score_low"] < bot["score"] < bot["score_high"]
        if game == "skopa":
            points = sum(each["scores"][seat] for each, seat in held)
            deals = sum(len(each["deals"]) for each, _ in held)
            assert bot["figures"]["all"] == pytest.approx(points / deals, abs=1e-3)
        else:
            named = [
                move for each, seat in held for deal in each["deals"] for who, move in deal["moves"] if who == seat
            ]
            assert bot["figures"]["hearts_bid"] == named.count("contract:hearts")
    assert "Verified 60 matches" in arena("verify").stdout


def test_a_seed_gives_the_same_matches_with_any_number_of_workers(arena):
    exports = []
    for workers, in_flight in ((1, 64), (3, 1)):
        arena.run("random", "greedy", "first.py", matches=120, workers=workers, in_flight=in_flight)
        exports.append(arena.records())
    assert exports[0] == exports[1]
    decks = {(record["block"], *record["deals"][0]["deck"]) for record in exports[0]}
    assert len(decks) == len({deck[1:] for deck in decks}) == 60


@pytest.mark.parametrize(("game", "players"), [("skopa", 2), ("skopa", 4), ("preferans", None)])
def test_no_process_holds_two_seats_of_a_block(arena, game, players):
    rules = {"max_deals": 2} | ({"players": players} if players else {})
    report = arena.run(*(moody(name=name, diary=".") for name in "ab"), game=game, rules=rules, matches=24)
    block_of = {record["key"]: record["block"] for record in arena.records()}
    for diary in diaries(arena):
        seats = {(ask["match"], ask["seat"]) for ask in diary[1:]}
        assert set(Counter(block_of[key] for key, _ in seats).values()) <= {1}
    assert sum(len(diary) - 1 for diary in diaries(arena)) == report["decisions"]


def test_what_a_bot_is_told(arena):
    arena.run(moody(diary=".", wants=["deal_end", "match_end"], depth=3), "random", matches=2, time_ms=777)
    records = {record["key"]: record for record in arena.records()}
    assert len(diaries(arena)) == 2
    for hello, *asks in diaries(arena):
        record = records[asks[0]["match"]]
        assert (hello["id"], hello["protocol"], hello["rules"], hello["options"]["depth"]) == (0, 1, record["rules"], 3)
        assert [ask["id"] for ask in asks] == list(range(1, len(asks) + 1))
        acts = [ask for ask in asks if ask["type"] == "act"]
        assert all(len(ask["legal"]) > 1 and ask["time_ms"] == 777 and 0 <= ask["seed"] < 2**31 for ask in acts)
        assert " ".join(acts[0]["view"]) == "dealer hand table stock piles sweeps score last_capture history"
        ends = [ask["view"]["history"] for ask in asks if ask["type"] == "deal_end"]
        assert ends == [deal["moves"] for deal in record["deals"]]
        assert (asks[-1]["type"], asks[-1]["scores"], asks[-1]["ranks"]) == (
            "match_end",
            record["scores"],
            record["ranks"],
        )


def test_notes_are_kept_at_their_moves(arena):
    arena.run(moody("note", note="ž" * 300), "random", matches=2)
    for record in arena.records():
        for deal in record["deals"]:
            assert set(deal["notes"].values()) == {"ž" * 200}
            assert {record["seats"][deal["moves"][int(place)][0]] for place in deal["notes"]} == {"moody"}


def test_an_sdk_bot_gets_typed_views_and_may_print(arena):
    arena.write(
        "mine.py",
        "from arena.sdk import serve\n"
        "def choose(ask):\n"
        "    print('thinking', end='')\n"
        "    return ask.legal[-1], f\"{ask.view.stock} {ask.rules['target']} {ask.options['depth']}\"\n"
        "serve(choose, on_deal_end=lambda end: print(end.view.points), on_match_end=lambda end: print(end.ranks))\n",
    )
    report = arena.run({"use": "mine.py", "options": {"depth": 2}}, "random", matches=2)
    assert by_name(report)["mine"]["faults"] == 0
    assert arena.records()[0]["deals"][0]["notes"]["0"] == "30 16 2"
    assert "[1, 2]" in (arena.folder / report["folder"] / "logs" / "mine.log").read_text()


def test_three_mikas_finish_before_the_cap(arena):
    arena.run("mika", "mika", game="preferans", matches=100, duplicate=False)
    records = arena.records()
    assert max(len(record["deals"]) for record in records) < 100
    contracts = {
        move for record in records for deal in record["deals"] for _, move in deal["moves"] if "contract" in move
    }
    assert len(contracts) == 6


def test_a_gauntlet_and_its_adjusted_scores(arena):
    bots = "mika", "random", "random", "first.py"
    report = arena.run(
        *bots, game="preferans", rules={"max_deals": 2}, schedule="gauntlet", matches=18, duplicate=False
    )
    assert all("mika" in record["seats"] for record in arena.records())
    assert report["gaps_in"] == "adjusted_score"
    leads = {
        meeting["opponent"]: -meeting["score_gap"] for meeting in report["head_to_head"] if meeting["bot"] == "mika"
    }
    assert {bot["name"]: bot["adjusted_score"] for bot in report["bots"]} == leads | {"mika": 0}


def test_pairs_that_never_meet_are_warned_of(arena):
    done = arena("run", arena.config(*["first.py"] * 5, matches=4))
    assert "8 pairs of bots will never meet" in done.stderr
    assert "pool 2" in done.stdout and "first#5" in done.stdout


def test_a_folder_bot_is_built_once_and_again_when_it_changes(arena):
    count = arena.folder / "builds.txt"
    arena.write("made/bot.yaml", "name: Made\nbuild: make.py\nrun: built.py\ngames: Skopa")
    arena.write(
        "made/make.py", f"import shutil; shutil.copy('source.txt', 'built.py'); open({str(count)!r}, 'a').write('x')"
    )
    source = arena.write("made/source.txt", (arena.folder / "first.py").read_text())
    for edit, builds in (("", "x"), ("", "x"), ("\n", "xx")):
        source.write_text(source.read_text() + edit)
        assert by_name(arena.run("made", "random", workers=2))["Made"]["matches"] == 20
        assert count.read_text() == builds
    arena.write("made/make.py", "raise SystemExit('missing semicolon')")
    assert "missing semicolon" in arena("run", "config.yaml", status=1).stderr


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_a_bot_in_another_language(arena):
    assert by_name(arena.run({"run": "node first.js -v"}, "first.js"))["first#2"]["wins"] == 10


def test_a_run_is_never_overwritten(arena):
    arena("run", arena.config("random", "random"), "--out", "here", "--matches", "1e1", "--seed", "5")
    assert "already holds a run" in arena("run", "config.yaml", "--out", "here", status=2).stderr
    assert (arena.report("here")["matches"], arena.report("here/run.db")["seed"]) == (10, "5")


@pytest.mark.parametrize("closed", [0, 1, 2])
def test_a_closed_stream_does_no_harm(arena, closed):
    done = arena("run", arena.config("random", "random"), "--format", "csv", preexec_fn=lambda: os.close(closed))
    assert "Playing" not in done.stdout and arena.report()["matches"] == 20


def test_the_progress_bar_shows_the_time_left(arena):
    reading, writing = pty.openpty()
    termios.tcsetwinsize(writing, (24, 100))
    process = arena.start("run", arena.config("random", "greedy", matches=400), stderr=writing)
    os.close(writing)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(reading, 4096):
            shown += chunk
    os.close(reading)
    assert process.wait() == 0
    assert re.search(rb"\d+/400 matches, \d\d:\d\d gone, \d\d:\d\d left", shown)


def test_the_workers_logs_are_gathered(arena):
    report = arena.run(moody("illegal", one_in=7), "random", workers=2)
    log = (arena.folder / report["folder"] / "run.log").read_text()
    assert log.count("moody forfeits match") == by_name(report)["moody"]["faults"] > 0
    assert log.count("started worker") == 2


@pytest.mark.parametrize("path", sorted((ROOT / "configs").glob("*.yaml")), ids=lambda path: path.stem)
def test_bundled_configs_load(path):
    assert len(load_config(path, pytest.fail).bots) >= 2


def test_init_writes_a_config_that_plays(arena):
    arena("init")
    assert "already exists" in arena("init", status=2).stderr
    assert "greedy" in arena("run", "arena.yaml", "--matches", 4).stdout


def test_help_loads_nothing_heavy():
    code = (
        "import sys, arena.apps.cli.commands;"
        "print({'numpy', 'yaml', 'msgspec', 'tabulate', 'sqlite3'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
