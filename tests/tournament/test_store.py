"""Stored runs: old ones open, and damaged ones are explained."""

import json
import random
import resource
import shutil
import sqlite3
from contextlib import closing, suppress

import msgspec
import pytest
from stores import change, flip, lose_block, played_block, to_format_1, write_league, write_run
from support import FIXTURES, assert_holds, assert_reports_as_it_did

import arena as library
from arena.analysis.reports.build import build_report
from arena.core.errors import ArenaError
from arena.tournament.store.blockset import SHELF, BlockSet
from arena.tournament.store.folders import find_run
from arena.tournament.store.reader import RunReader
from arena.tournament.store.writer import RunWriter

UNCHECKED = {
    "run.started": "It only helps to name the files of a bot that has changed.",
    "run.finished": "A run that lost this mark looks like one that was killed just before its end.",
    "bots.matches": "It also counts matches that were called off, which are not stored.",
    "faults.request": "The evidence of a fault is stored once, without a checksum.",
    "faults.reply": "This is evidence too.",
    "faults.exit_status": "This is evidence too.",
    "faults.stderr": "This is evidence too.",
}
"""Format 1 has no checksum for these columns and nothing to compare them with, so a change in them is read as it is."""
NEVER_READ = {"run.arena_version", "run.seed", "bots.name", "bots.fingerprint"}
"""In format 1 these are only copies for people who open the file themselves."""
EVIDENCE = [column.removeprefix("faults.") for column in UNCHECKED if column.startswith("faults.")]


@pytest.fixture
def old_run(arena):
    return shutil.copytree(FIXTURES / "store-1-skopa", arena.folder / "old") / "run.db"


@pytest.mark.parametrize("game", ["skopa", "preferans"])
def test_format_1_opens_whole(arena, game):
    shutil.copytree(FIXTURES / f"store-1-{game}", arena.folder / "old")
    assert_holds(
        arena.records("old"), list(map(json.loads, (FIXTURES / f"record-1-{game}.jsonl").read_text().splitlines()))
    )
    assert_reports_as_it_did(arena.report("old"), json.loads((FIXTURES / f"report-1-{game}.json").read_text()))
    arena("verify", "old")


def test_a_newer_format_is_refused_and_left_alone(arena, old_run):
    change(old_run, "PRAGMA user_version = 3")
    before = old_run.read_bytes()
    for command in ("report", "export", "resume", "verify", "repair"):
        assert "Upgrade arena" in arena(command, "old", status=2).stderr
    assert old_run.read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"not a database" * 100),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:20_000]),
        lambda path: change(path, "DROP TABLE blocks"),
        lambda path: change(path, "UPDATE run SET settings = '{}'"),
        lambda path: change(path, "UPDATE blocks SET sides = zeroblob(length(sides))"),
    ],
)
def test_a_damaged_store_is_named(arena, old_run, damage):
    damage(old_run)
    for command in ("report", "verify"):
        assert "run.db is damaged" in arena(command, "old", status=2).stderr


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    return write_run(tmp_path_factory.mktemp("written") / "run")


@pytest.fixture(params=[1, 2], ids=["format-1", "format-2"])
def version(request):
    return request.param


@pytest.fixture
def store(written, tmp_path, version):
    path = shutil.copytree(written.parent, tmp_path / "run") / "run.db"
    return to_format_1(path) if version == 1 else path


only_format_1, only_format_2 = (pytest.mark.parametrize("version", [version]) for version in (1, 2))


def as_report(run):
    return msgspec.to_builtins(build_report(run))


def as_resumed(run):
    conduct, disqualified, _ = run.discipline()
    faults, matches = zip(*conduct.values(), strict=True)
    totals = {"bots": list(conduct), "faults": faults, "matches": matches, "disqualified": disqualified}
    return totals | {"started": run.started, "finished": run.finished()}


def as_evidence(run):
    return [row._asdict() for match in (1, 2, 43, 62, 64) for row in run.faults_in(match)]


READINGS = {"report": as_report, "export": lambda run: list(run.records()), "resume": as_resumed, "retry": as_evidence}


def read(path):
    """Return what each command would read. One that refuses the store is left out."""
    found = {}
    for command, reading in READINGS.items():
        with suppress(ArenaError), RunReader(path.parent) as run:
            found[command] = reading(run)
    return found


def checked_part(command, reading):
    """Blank out just the values that come from the UNCHECKED columns."""
    blank = dict.fromkeys(EVIDENCE)
    match command:
        case "report":
            return reading | {"finished": None, "first_faults": [fault | blank for fault in reading["first_faults"]]}
        case "resume":
            return reading | dict.fromkeys(["started", "finished", "matches"])
        case "retry":
            return [fault | blank for fault in reading]
    return reading


def misread(found, whole, version):
    if version > 1:
        return [name for name in found if found[name] != whole[name]]
    return [name for name in found if checked_part(name, found[name]) != checked_part(name, whole[name])]


def is_refused_by_verify(path):
    try:
        with RunReader(path.parent) as run:
            run.check_pages()
    except ArenaError as error:
        return "run.db is damaged" in str(error) and f"`arena repair {path.parent}`" in str(error)
    return False


def test_the_store_that_is_to_be_damaged_has_faults_gaps_and_a_short_block(store):
    whole = read(store)
    assert whole.keys() == READINGS.keys()
    assert (whole["resume"]["faults"], whole["resume"]["disqualified"]) == ((0, 5, 11), {2})
    numbers = [record.match for record in whole["export"]]
    assert numbers == [*range(63), *range(64, 80), *(2 * block + at for block in range(42, 60, 3) for at in (0, 1))]
    assert [fault["match"] for fault in whole["retry"]] == [1, 43, 62, 64]
    assert not is_refused_by_verify(store)


def test_a_store_with_a_flipped_bit_is_refused_or_read_as_it_was_written(store, version):
    rng = random.Random(1)
    data = store.read_bytes()
    whole = read(store)
    refused = 0
    used = [place for place, byte in enumerate(data) if byte]
    headers = [place for page in range(0, len(data), 8192) for place in range(page, page + 16)]
    for place in rng.sample(used, 150) + rng.sample(headers, 50):
        store.write_bytes(data)
        flip(store, place, bit := rng.randrange(8))
        found = read(store)
        assert not misread(found, whole, version), f"bit {bit} of byte {place} was flipped"
        refused += len(found) < len(whole)
    assert 100 < refused < 200


def test_a_store_with_a_lost_or_misplaced_page_is_refused_or_read_as_it_was_written(store, version):
    data = store.read_bytes()
    whole = read(store)
    pages = [data[start : start + 8192] for start in range(0, len(data), 8192)]
    for place in range(len(pages)):
        for source, page in enumerate([*pages, bytes(8192)]):
            store.write_bytes(b"".join([*pages[:place], page, *pages[place + 1 :]]))
            assert not misread(read(store), whole, version), f"page {place} was replaced by page {source}"


def test_no_column_can_change_unnoticed_but_the_unchecked_ones_of_format_1(store, version):
    data = store.read_bytes()
    whole = read(store)
    unnoticed = set()
    harmless = set()
    rows = {"bots": "bot = 2", "blocks": "block = 57", "plays": "block = 57", "faults": "match = 1"}
    with closing(sqlite3.connect(store)) as connection:
        query = "SELECT t.name, c.name, c.type FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
        columns = connection.execute(query).fetchall()
    for table, column, kind in columns:
        values = [f"{column} + 1", f"{column} - 1"]
        if kind in ("TEXT", "BLOB"):
            values = [f"CAST('x' || substr({column}, 2) AS {kind})"]
        outcomes = []
        for value in values:
            store.write_bytes(data)
            with suppress(sqlite3.IntegrityError):
                change(store, f"UPDATE {table} SET {column} = {value} WHERE {rows.get(table, 1)}")
                outcomes.append(read(store))
                assert version == 1 or is_refused_by_verify(store), (table, column)
        assert outcomes and not any(misread(found, whole, version) for found in outcomes), (table, column)
        if any(found[name] != whole[name] for found in outcomes for name in found):
            unnoticed.add(f"{table}.{column}")
        elif all(found == whole for found in outcomes):
            harmless.add(f"{table}.{column}")
    if version == 1:
        assert (unnoticed, harmless) == (set(UNCHECKED), NEVER_READ)
    else:
        assert not unnoticed and {column.partition(".")[0] for column in harmless} == {"spare_run"}


@pytest.mark.parametrize(
    ("statement", "refusing"),
    [
        *((f"DELETE FROM blocks WHERE block = {block}", "report") for block in (0, 20, 31, 45, 57)),
        *((f"DELETE FROM plays WHERE block = {block}", "export") for block in (0, 20, 31, 45, 57)),
        ("DELETE FROM blocks", "report"),
        ("DELETE FROM plays", "export"),
        ("DELETE FROM faults WHERE match = 43", "report"),
        ("DELETE FROM bots WHERE bot = 2", "report"),
        ("UPDATE blocks SET matches = 2 WHERE block = 31", "report"),
        ("UPDATE blocks SET matches = 3 - matches WHERE block IN (30, 31)", "report"),
        ("UPDATE bots SET disqualified = 1 WHERE bot = 1", "report"),
        ("UPDATE faults SET kind = 'memory' WHERE match = 1", "report"),
        ("UPDATE faults SET kind = 'memory' WHERE match = 43", "report"),
        ("ALTER TABLE faults RENAME COLUMN reply TO replx", "export"),
    ],
)
def test_a_missing_row_or_a_wrong_total_is_refused(store, version, statement, refusing):
    whole = read(store)
    change(store, statement)
    found = read(store)
    assert refusing not in found and not misread(found, whole, version)
    assert is_refused_by_verify(store)


@only_format_2
@pytest.mark.parametrize("block", [4, 57])
def test_every_command_misses_a_block_that_all_tables_lack(arena, store, block):
    lose_block(store, block)
    before = store.read_bytes()
    stored = library.open_run(store.parent)
    readings = stored.report, lambda: list(stored.records()), lambda: stored.frame("matches")
    for reading in (*readings, lambda: stored.frame("deals"), lambda: library.resume(stored)):
        with pytest.raises(ArenaError, match=f"block {block} is missing"):
            reading()
    for command, *words in (["replay", "--match", 2 * block], ["review", "--bot", "bot0"], ["export"]):
        assert f"block {block} is missing" in arena(command, store.parent, *words, status=2).stderr
    assert store.read_bytes() == before


def test_a_league_misses_a_block_among_its_gaps(arena):
    path = write_league(arena.folder / "ladder", [0, 1, 10**6, 10**9, 10**9 + 1])
    assert [record["block"] for record in arena.records("ladder")[::2]] == [0, 1, 10**6, 10**9, 10**9 + 1]
    lose_block(path, 10**6)
    assert "block 1000000 is missing" in arena("league", "show", "ladder", status=2).stderr


@only_format_1
def test_format_1_misses_a_block_that_both_tables_lack_only_where_every_block_was_due(tmp_path, store):
    """After an interruption or a disqualification, such a block looks like one that was never played."""
    plain = to_format_1(write_run(tmp_path / "plain", blocks=9, eventful=False))
    comparison = shutil.copytree(FIXTURES / "acd3ce9" / "skopa-comparison", tmp_path / "comparison") / "run.db"
    for path in (plain, comparison, store):
        assert "report" in read(path)
        lose_block(path, 6)
    assert not read(plain) and not read(comparison) and "report" in read(store)


@only_format_1
def test_a_migration_keeps_all_and_then_every_column_is_checked(store):
    whole = read(store)
    with RunWriter(store.parent) as run:
        run.add()
    assert read(store) == whole and not is_refused_by_verify(store)
    change(store, "UPDATE faults SET stderr = 'other words' WHERE match = 1")
    assert read(store).keys() == {"export", "resume"}


@only_format_1
def test_a_migration_is_undone_with_a_write_that_fails(store):
    whole = read(store)
    with RunWriter(store.parent) as run, pytest.raises(ArenaError):
        run.add([played_block(run, 58)._replace(play=None)])
    with closing(sqlite3.connect(store)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (1,)
    assert read(store) == whole


def test_a_damaged_league_of_format_1_is_not_migrated(tmp_path):
    path = to_format_1(write_league(tmp_path, range(3)))
    change(path, "UPDATE plays SET checksum = 0 WHERE block = 1")
    before = path.read_bytes()
    with pytest.raises(ArenaError, match="block 1 does not match its checksum"):
        RunWriter(tmp_path)
    assert path.read_bytes() == before


def test_a_changed_time_does_not_make_another_run_the_latest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    *_, latest = (write_run(tmp_path / "results" / name, blocks=1) for name in ("earlier", "latest"))
    change(latest, "UPDATE run SET started = started / 2")
    assert find_run(None).name == "latest"


def test_a_block_set_holds_what_a_set_does():
    rng = random.Random(3)
    numbers = {*range(SHELF - 1, 2 * SHELF + 1), *rng.sample(range(5 * SHELF), 500), 1 << 40}
    shuffled = rng.sample(sorted(numbers), len(numbers))
    some = BlockSet().plus(shuffled[:100])
    blocks = some.plus(shuffled[50:])
    assert (list(blocks), len(blocks), blocks.end) == (sorted(numbers), len(numbers), (1 << 40) + 1)
    assert all((number in blocks) == (number in numbers) for number in range(-1, 6 * SHELF))
    assert len(some) == 100 and BlockSet().end == 0


def test_a_league_is_never_told_to_resume(arena):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    anchors = "--anchor", "greedy", "--anchor", "random"
    arena("league", "init", "ladder", "--game", "skopa", *anchors, "--no-sandbox")
    full = arena("league", "run", "ladder", "--workers", 1, status=1, preexec_fn=small_disk).stderr
    assert "What was stored is safe: make room, then try again" in full and "resume" not in full
    taken = arena("run", arena.config("random", "random"), "--out", "ladder", status=2).stderr
    assert "already holds a league" in taken and "resume" not in taken


def test_a_skopa_match_takes_under_a_kilobyte(arena):
    report = arena.run("random", "random", matches=1000)
    assert (arena.folder / report["folder"] / "run.db").stat().st_size < 1000 * 1000


def test_a_wrong_run_is_answered_with_the_right_ones(arena):
    assert "no run under results/" in arena("report", status=2).stderr
    folder = arena.run("random", "random", matches=2)["folder"]
    assert folder in arena("report", "nowhere", status=2).stderr
    assert arena.report(folder.removeprefix("results/"))["matches"] == 2
