"""Runs are signalled, killed and resumed.

No test counts on a run being long. While the gate is shut, each of the moody bot's processes plays one match and
waits in its second. A worker's first batch is one block, so that is stored, and then the worker stands still.
"""

import json
import resource
import signal
import sqlite3
from contextlib import closing, suppress

import psutil
import pytest
from support import linux_only, moody, wait_until, workers_of

from arena.games.dealer import match_key

PATIENT = {"time_ms": 100_000}
"""A bot that waits at the gate has more time than it lives."""


@pytest.fixture
def gate(arena):
    """The gate is shut as long as this file exists."""
    return arena.write("gate", "")


def stored(arena, run="out"):
    path = arena.folder / run / "run.db"
    if not path.exists():
        return 0
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
        return connection.execute("SELECT count(*) FROM blocks").fetchone()[0]


def held_workers(gate, process, count=2):
    """Wait until the given number of a command's workers have a bot at the gate, and return them."""

    def held():
        assert process.poll() is None, process.communicate()
        waiting = {int(path.suffix[1:]) for path in gate.parent.glob("gate.*")}
        with suppress(psutil.NoSuchProcess):
            found = [worker for worker in workers_of(process) if waiting & {bot.pid for bot in worker.children()}]
            return found if len(found) == count else None
        return None

    return wait_until(held, 60)


def under_way(arena, gate, *bots, **keys):
    """Return a run whose two workers have each stored a block, and are held at the gate."""
    config = arena.config(*bots, workers=2, **PATIENT, **keys)
    process = arena.start("run", config, "--out", "out", "--format", "json")
    held_workers(gate, process)
    wait_until(lambda: stored(arena) >= 2)
    return process


def kill_one(arena, gate, process, victim):
    """Kill a held worker or its guard. Wait until all below that guard have gone, and a new worker is held."""
    worker = held_workers(gate, process)[0]
    guard = worker.parent()
    orphans = {guard, *guard.children(recursive=True)}
    assert len(orphans) > 2
    {"worker": worker, "guard": guard}[victim].kill()
    wait_until(lambda: not orphans & set(arena.leftovers()), 10)
    assert worker not in held_workers(gate, process)


def stubborn(arena, *mood, **options):
    """It ignores SIGTERM and the end of its input, and leaves a child in a session of its own."""
    return moody(*mood, mark=str(arena.folder), **options)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_saves_and_prints_the_tables(arena, gate, number):
    process = under_way(arena, gate, "greedy", moody(gate=str(gate)), matches=1000)
    assert not arena.report("out")["finished"]
    assert "being written by another arena" in arena("resume", "out", status=1).stderr
    process.send_signal(number)
    out, err = process.communicate(timeout=20)
    assert process.returncode == 130 and "arena resume out" in err
    assert json.loads(out)["matches"] == len(arena.records("out")) > 0
    assert sorted(path.name for path in (arena.folder / "out").glob("run.db*")) == ["run.db"]


@linux_only
@pytest.mark.parametrize("victim", ["nobody", "interrupt", "runner", "worker", "guard"])
def test_no_ending_leaves_a_process_behind(arena, gate, victim):
    crashes_in_match_0 = stubborn(arena, "exit", one_in=match_key(7, 0), gate=str(gate))
    process = under_way(arena, gate, crashes_in_match_0, "random", matches=40, seed=7)
    if victim in ("worker", "guard"):
        kill_one(arena, gate, process, victim)
    assert len(arena.leftovers()) > 4
    assert all(any(bot.children() for bot in worker.children()) for worker in held_workers(gate, process))
    if victim == "nobody":
        gate.unlink()
    else:
        process.send_signal(signal.SIGKILL if victim == "runner" else signal.SIGINT)
    process.communicate(timeout=20)
    wait_until(lambda: not arena.leftovers(), 10 if victim == "runner" else 0)
    assert process.returncode == {"nobody": 0, "runner": -signal.SIGKILL}.get(victim, 130)
    assert [fault["kind"] for record in arena.records("out") for fault in record["faults"]] == ["crash"]


def test_kills_and_resumes_give_the_matches_of_an_unbroken_run(arena, gate):
    bots = "greedy", "random", "first.py", moody("illegal", one_in=50, gate=str(gate))
    keys = {"matches": 3000, "rules": {"max_deals": 2}}
    process = under_way(arena, gate, *bots, **keys)
    for number in (signal.SIGKILL, signal.SIGINT):
        process.send_signal(number)
        process.communicate(timeout=20)
        before = stored(arena)
        assert before < 1500
        process = arena.start("resume", "out", "--workers", 2)
        held_workers(gate, process)
        wait_until(lambda before=before: stored(arena) > before)
    for victim in ("worker", "guard"):
        kill_one(arena, gate, process, victim)
    gate.unlink()
    assert process.wait(100) == 0
    assert (arena.folder / "out" / "run.log").read_text().count("will be played again") == 2
    unbroken = arena.run(*bots, **keys, **PATIENT, workers=2)
    assert arena.records("out") == arena.records()
    figures = [[(bot["elo"], bot["faults"]) for bot in report["bots"]] for report in (unbroken, arena.report("out"))]
    assert figures[0] == figures[1]
    assert "already finished" in arena("resume", "out").stderr


def test_resume_refuses_a_changed_bot(arena, gate):
    process = under_way(arena, gate, "first.py", moody(gate=str(gate)), matches=1000)
    process.terminate()
    process.communicate(timeout=20)
    arena.write("first.py", (arena.folder / "first.py").read_text() + "# tuned\n")
    assert "bot 'first' has changed since the run began (first.py)" in arena("resume", "out", status=2).stderr
    (arena.folder / "first.py").unlink()
    assert "bot 'first': cannot read" in arena("resume", "out", status=2).stderr


def test_a_moved_project_resumes_though_its_output_lies_in_a_bots_folder(arena, gate):
    arena.write("old/bot.yaml", "run: bot.py")
    arena.write("old/bot.py", (arena.folder / "moody.py").read_text())
    bots = [{"use": ".", "options": {"gate": str(gate)}}, "random"]
    settings = {"game": "skopa", "bots": bots, "matches": 800, "workers": 2, **PATIENT}
    config = arena.write("old/config.yaml", json.dumps(settings))
    with (arena.folder / "old" / "tables.txt").open("w") as tables:
        process = arena.start("run", config, "--out", "old/out", stdout=tables)
    held_workers(gate, process)
    wait_until(lambda: stored(arena, "old/out"))
    process.terminate()
    assert process.wait(20) == 130
    gate.unlink()
    (arena.folder / "old").rename(arena.folder / "new")
    assert "800 matches in 400 blocks" in arena("resume", "new/out").stdout


def test_a_full_disk_is_explained_and_loses_nothing_stored(arena):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    config = arena.config("random", "random", matches=1500)
    done = arena("run", config, "--out", "out", status=1, preexec_fn=small_disk)
    assert "Is the disk full?" in done.stderr and "arena resume" in done.stderr
    assert 0 < arena.report("out")["matches"] < 1500
    arena("resume", "out")
    assert "Verified 1,500 matches" in arena("verify", "out").stdout
