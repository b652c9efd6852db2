"""A store of each format is read without being changed, and format 1 is migrated when it is first written."""

import gzip
import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support import FIXTURES, assert_holds, assert_reports_as_it_did

import arena
from arena.tournament.store.reader import RunReader
from arena.tournament.store.repair import repair
from arena.tournament.store.writer import RunWriter

FORMAT_1 = sorted(str(path.parent.relative_to(FIXTURES)) for path in FIXTURES.glob("acd3ce9/*/run.db"))
FORMAT_2 = sorted(str(path.parent.relative_to(FIXTURES)) for path in FIXTURES.glob("store-2/*/run.db"))


@pytest.fixture
def folder(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # A report names its folder as it was given.
    return Path(shutil.copytree(FIXTURES / request.param, Path(request.param).name))


def format_of(folder):
    with closing(sqlite3.connect(folder / "run.db")) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def assert_reads_as_it_did(folder):
    run = arena.open_run(folder)
    records, report = (
        gzip.decompress((folder / f"{name}.gz").read_bytes()) for name in ("records.jsonl", "report.json")
    )
    assert_holds(list(run.records()), list(map(json.loads, records.splitlines())))
    assert_reports_as_it_did(run.report(), json.loads(report))
    with RunReader(folder) as stored:
        stored.check_pages()


@pytest.mark.parametrize("folder", FORMAT_1 + FORMAT_2, indirect=True)
def test_reading_changes_nothing(folder):
    before = {path: path.read_bytes() for path in folder.glob("run.db*")}
    assert_reads_as_it_did(folder)
    assert {path: path.read_bytes() for path in folder.glob("run.db*")} == before


@pytest.mark.parametrize("folder", FORMAT_1, indirect=True)
def test_format_1_is_migrated_whole_by_its_first_write_and_no_sooner(folder):
    RunWriter(folder).close()
    assert format_of(folder) == 1
    with RunWriter(folder) as store:
        store.add()
    assert format_of(folder) == 2
    assert_reads_as_it_did(folder)


def test_format_2_has_a_fixture():
    assert {format_of(FIXTURES / name) for name in FORMAT_2} == {2}


@pytest.mark.parametrize("folder", ["store-2/tuning-interrupted"], indirect=True)
def test_a_stored_search_goes_on_from_its_rounds(folder):
    (before,) = arena.open_run(folder).report()["search"]["parameters"]
    report = arena.resume(folder).report()
    (after,) = report["search"]["parameters"]
    assert report["finished"] and report["search"]["rounds"] == 2 and after["path"][0] == before["path"][0]


def ordinary_fingerprint(name):
    return hashlib.sha256(f"bundled/{name}/1".encode()).hexdigest()


def fingerprints_on_disk(folder):
    """Return the bots' fingerprints, once it is clear that the settings, their spare and `bots` agree on them."""
    with closing(sqlite3.connect(folder / "run.db")) as connection:
        listed = [fingerprint for (fingerprint,) in connection.execute("SELECT fingerprint FROM bots ORDER BY bot")]
        for table in ("run", "spare_run")[: format_of(folder)]:
            (settings,) = connection.execute(f"SELECT settings FROM {table}").fetchone()
            assert [bot["fingerprint"] for bot in json.loads(settings)["bots"]] == listed
    return listed


def test_a_new_run_knows_a_bundled_bot_by_its_name_and_version(arena):
    report = arena.run("greedy", "random", matches=2, rules={"max_deals": 1})
    assert [bot["fingerprint"] for bot in report["bots"]] == [
        ordinary_fingerprint(bot["name"]) for bot in report["bots"]
    ]


@pytest.mark.parametrize("folder", ["acd3ce9/skopa-league", "4da4196/skopa-league"], indirect=True)
def test_legacy_fingerprints_are_translated_for_play_and_stay_in_the_store(folder):
    before = fingerprints_on_disk(folder)
    with RunWriter(folder) as store:
        translated = [bot.fingerprint for bot in store.settings.bots]
        assert translated[:2] == [ordinary_fingerprint(name) for name in store.settings.names[:2]]
        assert set(translated[:2]).isdisjoint(before) and translated[2:] == before[2:]
        store.add(settings=store.settings)
    assert fingerprints_on_disk(folder) == before
    assert_reads_as_it_did(folder)

    with (folder / "run.db").open("r+b") as file:
        file.write(b"damage")
    assert repair(folder)
    assert fingerprints_on_disk(folder) == before

    with RunWriter(folder) as store:
        store.start_over(store.settings)
    assert fingerprints_on_disk(folder) == before
