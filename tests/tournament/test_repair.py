"""A repair saves what is intact, keeps the damaged file, and lets a run be played to the end that it had."""

import json
import os
import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace
from stores import change, flip, lose_block, played_block, records, to_format_1, write_league, write_run
from support import moody

from arena.core.errors import ArenaError
from arena.league import ladder
from arena.tournament.store.folders import find_run
from arena.tournament.store.locks import take_lock
from arena.tournament.store.rawfile import RawFile
from arena.tournament.store.reader import RunReader
from arena.tournament.store.repair import repair
from arena.tournament.store.schema import PAGE_BYTES
from arena.tournament.store.writer import RunWriter


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    return write_run(tmp_path_factory.mktemp("written") / "run")


@pytest.fixture
def store(written, tmp_path):
    return shutil.copytree(written.parent, tmp_path / "run") / "run.db"


def repaired(path):
    """Repair a store, and check that it is sound and that the original is kept."""
    damaged = path.read_bytes()
    done = repair(path.parent)
    assert done.original.read_bytes() == damaged and repair(path.parent) is None
    return done


def repeatable(report):
    """Blank out the thinking times, and the evidence that holds a request's `id`."""
    bots = [bot | {"think_ms": 0, "slowest_ms": 0} for bot in report["bots"]]
    faults = [fault | {"request": "", "reply": ""} for fault in report["first_faults"]]
    return report | {"bots": bots, "first_faults": faults}


@pytest.mark.parametrize("kind", ["run", "comparison"])
def test_repair_and_resume_give_the_undamaged_run(arena, kind):
    keys = {"stop": {"bounds": [0, 100]}, "matches": 400} if kind == "comparison" else {"matches": 60}
    report = arena.run("greedy", moody("illegal", one_in=20), rules={"max_deals": 1}, **keys)
    whole = arena.records()
    path = arena.folder / report["folder"] / "run.db"
    assert report["first_faults"]
    lose_block(path, 2)
    change(path, "UPDATE faults SET reply = 'other'", "UPDATE bots SET matches = 0 WHERE bot = 0")
    assert f"`arena repair {report['folder']}`" in arena("resume", status=2).stderr
    assert f"arena resume {report['folder']}" in arena("repair").stdout
    assert repeatable(json.loads(arena("resume", "--format", "json").stdout)) == repeatable(report)
    assert arena.records() == whole
    assert "is not damaged" in arena("repair").stdout


def test_a_flipped_bit_costs_one_block_at_most_unless_it_leads_a_page(store):
    rng = random.Random(2)
    data = store.read_bytes()
    whole = records(store)
    losses = []
    used = [place for place, byte in enumerate(data) if byte and place % PAGE_BYTES > 8]
    for place in rng.sample(used, 40):
        store.write_bytes(data)
        flip(store, place, rng.randrange(8))
        if done := repair(store.parent):
            lost = {record.block for record in whole} - {record.block for record in records(store)}
            assert records(store) == [record for record in whole if record.block not in lost], place
            assert done.lost in (len(lost), None) and not (lost and done.is_finished)
            losses.append(len(lost))
    assert set(losses) == {0, 1}


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(bytes(PAGE_BYTES) + path.read_bytes()[PAGE_BYTES:]),
        lambda path: flip(path, 18, 2),
        lambda path: flip(path, path.read_bytes().index(b"stderr TEXT") + 10),
        lambda path: change(path, "UPDATE run SET settings = '{}'"),
        lambda path: change(path, "DELETE FROM spare_run"),
        lambda path: change(path, "DELETE FROM contents"),
        lambda path: change(path, "DELETE FROM bots"),
        lambda path: change(path, "UPDATE bots SET disqualified = 1 - disqualified"),
    ],
)
def test_damage_outside_the_blocks_costs_nothing(store, damage):
    def state():
        with RunReader(store.parent) as run:
            return list(run.records()), run.discipline(), run.settings, run.started, run.finished(), run.faults(2, 20)

    whole = state()
    damage(store)
    assert repaired(store).lost == 0 and state() == whole


def test_a_file_that_is_cut_short_keeps_the_blocks_that_it_still_has(tmp_path):
    store = write_run(tmp_path, eventful=False)
    whole = records(store)
    store.write_bytes(store.read_bytes()[: -PAGE_BYTES - 100])
    done = repaired(store)
    assert 0 < done.lost < 30 and done.blocks + done.lost == 60 and not done.is_finished
    assert [record == whole[record.match] for record in records(store)] == [True] * done.matches


def test_a_bot_stays_disqualified_though_its_faults_are_lost(store):
    change(store, "DELETE FROM faults WHERE bot = 2")
    assert repaired(store).lost == 6
    with RunReader(store.parent) as run:
        assert run.discipline().disqualified == {2} and run.discipline().conduct[2].faults == 0


def test_a_short_block_is_due_again_if_its_disqualification_is_lost_too(store):
    change(store, "DELETE FROM faults WHERE match > 63", "DELETE FROM bots WHERE bot = 2")
    repaired(store)
    with RunReader(store.parent) as run:
        assert not run.discipline().disqualified and not run.block_records(31) and run.block_records(30)


def test_format_1_is_repaired_too(store):
    whole = records(to_format_1(store))
    change(store, "UPDATE faults SET kind = 'memory' WHERE match = 1", "UPDATE bots SET disqualified = 0")
    assert repaired(store).lost is None and records(store) == whole[2:]
    with RunReader(store.parent) as run:
        assert run.discipline().disqualified == {2} and not run.finished()


@pytest.mark.parametrize("also", [to_format_1, lambda path: change(path, "DELETE FROM totals"), lambda path: None])
def test_a_league_keeps_its_settings_and_its_intact_blocks(tmp_path, also):
    path = write_league(tmp_path, [0, 1, 5000, 9000])
    with RunReader(tmp_path) as run:
        settings = run.settings
    also(path)
    lose_block(path, 9000)
    change(path, "DELETE FROM plays WHERE block = 1")
    assert repaired(path).is_league
    with RunWriter(tmp_path) as run:
        run.add(settings=settings)
        assert list(run.stored_blocks()) == [0, 5000] and run.settings == settings


def deal_up_to(run, dealt, bots=3):
    """Store a league's mark and its number of bots. Return the settings as they are read."""
    settings = run.settings
    while len(settings.bots) < bots:
        settings = ladder.with_bot(settings, replace(settings.bots[0], name="late"))
    run.add(settings=replace(settings, league=replace(settings.league, dealt=dealt, packages=("numpy",))))
    return run.settings


@pytest.mark.parametrize("table", ["run", "spare_run", "totals", "contents", "bots"])
def test_a_repaired_league_goes_on_beyond_its_mark_however_far_that_is(tmp_path, table):
    blocks = [0, 100_000, 4095 + 200_000, 5 << 32]
    dealt = 6 << 32
    path = write_league(tmp_path, blocks)
    with RunWriter(tmp_path) as run:
        settings = deal_up_to(run, dealt)
    whole = records(path)
    lose_block(path, blocks[-1])
    change(path, f"DELETE FROM {table}")
    repaired(path)
    with RunReader(tmp_path) as run:
        assert run.settings == settings and run.next_block() >= dealt and list(run.records()) == whole[:-2]


@pytest.mark.parametrize(("stale", "lost"), [("run", "totals"), ("spare_run", "totals"), ("spare_run", "run")])
def test_an_older_copy_of_a_leagues_settings_serves_only_if_the_newer_is_lost(tmp_path, stale, lost):
    path = write_league(tmp_path, [0])
    with RunWriter(tmp_path) as run:
        older = deal_up_to(run, 100_000)
    shutil.copy(path, tmp_path / "older.db")
    with RunWriter(tmp_path) as run:
        newer = deal_up_to(run, 300_000, bots=4)
        run.add([played_block(run, 100_000, (0, 3))])
    restore = f"UPDATE {stale} SET (settings, checksum) = (SELECT settings, checksum FROM older.run)"
    change(path, f"ATTACH '{tmp_path}/older.db' AS older", restore, f"DELETE FROM {lost}")
    repaired(path)
    with RunReader(tmp_path) as run:
        assert (run.settings, list(run.stored_blocks())) == ((older, [0]) if lost == "run" else (newer, [0, 100_000]))


def test_blocks_that_only_the_log_of_a_killed_writer_holds_are_saved(tmp_path):
    path = write_league(tmp_path / "ladder", [0, 1])
    with RunWriter(path.parent) as run:
        run.add([played_block(run, 2)])
        killed = shutil.copytree(path.parent, tmp_path / "killed") / "run.db"
    flip(killed, 0)
    log = (killed.parent / "run.db-wal").read_bytes()
    assert repaired(killed).lost == 0 and records(killed) == records(path)
    assert (killed.parent / "run.db.damaged-1-wal").read_bytes() == log


class Killed(BaseException):
    pass


@pytest.mark.parametrize("renames", range(4))
@pytest.mark.parametrize("finder", [find_run, lambda folder: find_run(None), lambda folder: ladder.read(folder).folder])
def test_a_repair_that_is_killed_at_any_rename_loses_nothing(tmp_path, monkeypatch, renames, finder):
    path = write_league(tmp_path / "ladder", [0, 1])
    with RunWriter(path.parent) as run:
        run.add([played_block(run, 2)])
        killed = shutil.copytree(path.parent, tmp_path / "results" / "killed") / "run.db"
    flip(killed, 0)
    monkeypatch.chdir(tmp_path)
    allowed = iter(range(renames))
    rename = os.rename

    def mortal(*paths):
        if next(allowed, None) is None:
            raise Killed
        rename(*paths)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(os, "rename", mortal)
        repair(killed.parent)
    if not renames:
        repair(killed.parent)
    assert finder(killed.parent).samefile(killed.parent) and records(killed) == records(path)
    assert repair(killed.parent) is None and (killed.parent / "run.db.damaged-1-wal").exists()


def test_a_store_without_its_settings_is_refused_and_left_alone(store):
    change(store, *(f"UPDATE {table} SET settings = '{{}}'" for table in ("run", "spare_run")))
    before = {path: path.read_bytes() for path in store.parent.glob("run.db*")}
    with pytest.raises(ArenaError, match="cannot be repaired: its settings are unreadable"):
        repair(store.parent)
    assert {path: path.read_bytes() for path in store.parent.glob("run.db*")} == before


def test_a_repair_waits_for_no_writer_and_overwrites_no_earlier_original(store):
    lose_block(store, 1)
    with take_lock(store.parent), pytest.raises(ArenaError, match="being written by another arena"):
        repair(store.parent)
    first = repaired(store).original
    lose_block(store, 2)
    assert repaired(store).original != first and first.exists()


def test_the_raw_file_has_the_rows_that_sqlite_reads(tmp_path):
    """The sizes lie around those at which a row begins to overflow, and at which it takes one more page."""
    sizes = [0, *range(PAGE_BYTES - 70, PAGE_BYTES - 20), *range(2 * PAGE_BYTES - 70, 2 * PAGE_BYTES - 20), 100_000]
    rng = random.Random(4)
    rows = {1 << 7 * power: [None, 0, 1, -(3 << 7 * power), 0.5, "Žika"] for power in range(9)}
    rows |= {1000 + at: [None, 0, 1, 2, "", rng.randbytes(size)] for at, size in enumerate(sizes)}
    with closing(sqlite3.connect(tmp_path / "any.db")) as connection, connection:
        connection.executescript(f"PRAGMA page_size = {PAGE_BYTES}; CREATE TABLE t (a, b, c, d, e, f)")
        statement = "INSERT INTO t (rowid, a, b, c, d, e, f) VALUES (?,?,?,?,?,?,?)"
        connection.executemany(statement, [(rowid, *values) for rowid, values in rows.items()])
    with RawFile(tmp_path / "any.db") as file:
        assert {row.rowid: row.values for row in file.rows()} == rows
