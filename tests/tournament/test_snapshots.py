"""A reader sees a store as it stood at one moment, holds up no writer, and needs no right to write."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from msgspec.structs import replace
from stores import BOTS, played_block, records, to_format_1, write_league
from support import ARENA, required_program

from arena.analysis.reports.formats import format_report
from arena.league import ladder
from arena.referee.conduct import FaultCount, FaultLedger
from arena.tournament.store import database, reader
from arena.tournament.store.reader import RunReader
from arena.tournament.store.writer import RunWriter


def add_faulty_blocks(store, blocks, table):
    """The first bot of the table faults once in each block."""
    rows = [played_block(store, block, table, (table[0], None)) for block in blocks]
    conduct = {table[0]: FaultCount(len(rows), 100)}
    return rows, store.discipline().after(conduct)


def submit(store):
    """Commit a new bot, with blocks before, among and after those that are there."""
    settings = ladder.with_bot(store.settings, replace(BOTS[0], name="new"))
    store.add(*add_faulty_blocks(store, (0, 3, 9), (1, 3)), settings)


@pytest.fixture(params=[1, 2], ids=["format-1", "format-2"])
def league(tmp_path, request, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0)  # A writer that had to wait would fail.
    monkeypatch.setattr(reader, "PLAYS_A_PAGE", 2)
    monkeypatch.setattr(reader, "FAULTS_A_PAGE", 1)
    path = write_league(tmp_path / "ladder", [1, 2, 4])
    with RunWriter(path.parent) as store:
        store.add(*add_faulty_blocks(store, (5, 7), (1, 2)))
    return to_format_1(path) if request.param == 1 else path


def test_a_reader_goes_on_with_what_it_began_while_a_bot_joins(league):
    before = records(league)
    with RunReader(league.parent) as run:
        report = format_report(run, "json")
        exporting = run.records()
        first = next(exporting)
        with RunWriter(league.parent) as store:
            submit(store)
        assert [first, *exporting] == before
        assert format_report(run, "json") == report
        assert not run.block_records(3) and not run.faults_in(6)
        run.check_pages()
    assert [record.block for record in records(league)[::2]] == [0, 1, 2, 3, 4, 5, 7, 9]


def test_a_paused_reader_does_not_keep_the_log_from_being_emptied(league):
    with RunWriter(league.parent) as store, RunReader(league.parent) as run:
        exporting = run.records()
        next(exporting)
        submit(store)
        store.close()
        assert database.log_of(league).stat().st_size == 0
        assert len(list(exporting)) == 9


def test_a_writer_reads_what_it_has_written_and_stores_nothing_twice(league):
    with RunWriter(league.parent) as store:
        submit(store)
        store.add([played_block(store, 1), played_block(store, 20), played_block(store, 20)])
        assert (store.stored_matches(), store.next_block(), store.fault_kinds(1)) == (
            18,
            21,
            {"crash": 4, "timeout": 1},
        )
        assert list(store.records()) == records(league)


@pytest.mark.parametrize("state", ["closed", "killed", "killed, and copied without its index", "left in log mode"])
def test_a_read_only_folder_is_read(tmp_path, state):
    bwrap = required_program("bwrap")  # Permissions would not hold back root.
    path = write_league(tmp_path / "ladder", [0])
    folder = tmp_path / "copy"
    with RunWriter(path.parent) as store:
        store.add([played_block(store, 1)], FaultLedger({}))
        if state.startswith("killed"):
            shutil.copytree(path.parent, folder, ignore=shutil.ignore_patterns("*-shm" if "index" in state else ""))
    if state == "left in log mode":
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
    if not folder.exists():
        shutil.copytree(path.parent, folder)
    confined = [bwrap, "--dev-bind", "/", "/", "--ro-bind", folder, folder]
    done = subprocess.run([*confined, *ARENA, "verify", folder], capture_output=True, text=True)
    assert "Verified 4 matches" in done.stdout, done.stderr
