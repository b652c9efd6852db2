"""Whatever a release stored opens whole and plays on, and a program written against it gives the same output."""

import gzip
import json
import re
import shutil
import subprocess
import sys
from unittest.mock import ANY

import pytest
from sites import Site
from support import (
    FIXTURES,
    assert_holds,
    assert_reports_as_it_did,
    assert_same_table,
    by_name,
    required_package,
    serve,
)
from visitors import visit

from arena import open_run

RELEASES = ["acd3ce9", "4da4196"]
GAMES = ["skopa", "preferans"]

every_release = pytest.mark.parametrize("release", RELEASES)
both_games = pytest.mark.parametrize("game", GAMES)


def folders_with(pattern):
    """Run a test on each folder that holds such a file, in whichever releases have one."""
    found = [(release, path.parent.name) for release in RELEASES for path in sorted((FIXTURES / release).glob(pattern))]
    assert found
    return pytest.mark.parametrize(("release", "name"), found)


def unpacked(path):
    return gzip.decompress(path.read_bytes()).decode()


def records_in(path):
    return list(map(json.loads, unpacked(path).splitlines()))


def copied(arena, release, name):
    source = FIXTURES / release / name
    return (shutil.copytree if source.is_dir() else shutil.copy)(source, arena.folder / name)


def with_notes_last(replay):
    """Releases up to 4da4196 told what a move led to on the move's own line, before its note."""
    return re.sub(r"  (“.*”)\n      (trick to .*|.* (?:takes the talon .*|sits out|declares .*))", r"  \2  \1", replay)


@folders_with("*/run.db")
def test_a_store_exports_reports_verifies_and_replays_as_it_did(arena, release, name):
    folder = copied(arena, release, name)
    records = records_in(folder / "records.jsonl.gz")
    assert_holds(arena.records(folder.name), records)
    assert_reports_as_it_did(arena.report(folder.name), json.loads(unpacked(folder / "report.json.gz")))
    assert f"Verified {len(records)} match" in arena("verify", folder).stdout
    told = arena("replay", folder, "--match", records[0]["match"]).stdout
    assert with_notes_last(told) == with_notes_last(unpacked(folder / "replay.txt.gz"))
    assert "data-frames" in open_run(folder).render("html") or name.endswith(("-diff", "-tuning"))


@folders_with("*/resumed.jsonl.gz")
def test_an_interrupted_run_resumes_to_the_matches_of_its_release(arena, release, name):
    folder = copied(arena, release, name)
    resumed = records_in(folder / "resumed.jsonl.gz")
    assert len(records_in(folder / "records.jsonl.gz")) < len(resumed)
    report = json.loads(arena("resume", folder, "--format", "json").stdout)
    assert_holds(arena.records(folder), resumed)
    unbroken = json.loads(unpacked(FIXTURES / release / folder.name.removesuffix("-interrupted") / "report.json.gz"))
    assert_reports_as_it_did(
        report, {key: unbroken[key] for key in unbroken.keys() & {"head_to_head", "verdict", "test"}}
    )


@every_release
@both_games
def test_a_review_judges_the_same_sample_and_has_the_same_fields(arena, release, game):
    folder = copied(arena, release, f"{game}-run")
    then = json.loads(unpacked(folder / "review.json.gz"))
    words = "--bot", then["bot"], "--decisions", 12, "--format", "json"
    now = json.loads(arena("review", folder.name, *words).stdout)
    # The judges' estimates are random, and their searches have changed. The sample and the fields have not.
    for review in (now, then):
        kinds = {each["kind"]: dict.fromkeys(each) for each in review["kinds"]}
        fields = {field: None for each in review["positions"] for field in each}
        review |= {"kinds": kinds, "total": review["total"]["decisions"], "positions": fields}
    assert_holds(now, then)


@every_release
@both_games
def test_a_league_plays_on_with_the_same_anchors_and_entries(arena, release, game):
    folder = copied(arena, release, f"{game}-league")
    then = json.loads(unpacked(folder / "report.json.gz"))
    now = json.loads(arena("league", "run", folder, "--matches", 24, "--format", "json").stdout)
    assert now["matches"] == then["matches"] + 24
    entries = [
        {
            name: (bot["fingerprint"], bot["anchor"], bot["retired"], bot["faults"])
            for name, bot in by_name(each).items()
        }
        for each in (then, now)
    ]
    assert entries[0] == entries[1]
    assert "entry@1 is back in play" in arena("submit", "first.py", "--league", folder).stderr
    arena.write("entry.py", (arena.folder / "first.py").read_text() + "# The third version.\n")
    assert "entry@3 is number" in arena("submit", "entry.py", "--league", folder).stdout
    assert_holds(arena.records(folder)[: then["matches"]], records_in(folder / "records.jsonl.gz"))
    arena("verify", folder)


@every_release
@both_games
def test_a_saved_game_goes_on_to_the_end_that_it_had(arena, release, game):
    with arena.write("keys", "1\n" * 99).open() as keys:
        arena("play", "--resume", copied(arena, release, f"{game}.saved.json"), stdin=keys)
    record = json.loads((arena.folder / f"{game}.jsonl").read_text())
    assert_holds([record], records_in(FIXTURES / release / f"{game}.played.jsonl.gz"))


@every_release
@both_games
def test_a_room_shows_its_seat_the_same_table_and_plays_on(arena, release, game):
    room = json.loads((FIXTURES / release / f"{game}.room.json").read_text())
    then = json.loads(unpacked(FIXTURES / release / f"{game}.seat.json.gz"))
    arena.write("results/table/rooms/old.json", json.dumps(room | {"touched": 4e9}))  # Or it would have expired.
    _, url = serve(arena, "--rule", "max_deals=2")

    async def scene(visitor):
        seat = await visitor.sit("old", then["token"])
        assert_same_table(seat.state, then["state"])
        await seat.play_on()

    visit(url, scene)
    arena("verify", next(arena.folder.glob("results/table/*.jsonl")))


@folders_with("*/api.json.gz")
def test_a_contest_answers_its_entrant_as_it_did(arena, release, name):
    folder = copied(arena, release, name)
    then = json.loads(unpacked(folder / "api.json.gz"))
    site = Site(arena, "league", "serve", name, "--workers", 1, "--per-hour", 0)
    for route, answer in then["answers"].items():
        now = site.json(route, then["token"])
        if route.endswith("/standings"):
            assert_reports_as_it_did(now, answer)
        elif route.startswith("/api/bots/") and "result" in answer:
            assert_holds(now, {"number": answer["number"], "versions": answer["versions"]})
            assert now["result"].keys() >= answer["result"].keys() and len(now["history"]) == len(answer["history"])
        elif route == "/api/me":  # The last 24 hours have moved on.
            assert_holds(now, answer | {"submitted_today": ANY})
        else:  # A receipt's `place` is a sentence about the present ranking.
            assert_holds(now, [each | {"place": ANY} for each in answer] if route.endswith("submissions") else answer)
    (final,) = folder.glob("finals/*")
    assert_holds(arena.records(final), records_in(final / "records.jsonl.gz"))


@folders_with("*/checkpoint.npz")
def test_a_trained_bot_plays_the_same_moves_and_its_training_goes_on(arena, release, name):
    game = name.removesuffix("-training")
    folder = copied(arena, release, name)
    report = arena.run(name, "random", game=game, rules={"max_deals": 2}, seed=18, matches=2, time_ms=600_000)
    assert_holds(arena.records(report["folder"]), records_in(FIXTURES / release / f"{game}.trained.jsonl.gz"))
    required_package("torch")
    training = json.loads(arena("train", folder, "--minutes", 0.01, "--workers", 1, "--format", "json").stdout)
    assert training["seconds"] > 6 and len(training["ratings"]) > 1


@every_release
def test_a_program_on_the_public_api_prints_the_same(release):
    output = subprocess.check_output([sys.executable, FIXTURES / release / "public_api.py"], text=True)
    assert output == (FIXTURES / release / "public_api.txt").read_text()
