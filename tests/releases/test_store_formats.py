"""A store of each format is read without being changed, and format 1 is migrated when it is first written."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support import FIXTURES, assert_holds, assert_reports_as_it_did

import arena
from arena.tournament.store.reader import RunReader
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
