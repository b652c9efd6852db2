"""What a job leaves behind: every log that somebody may need, and no builds, folders or processes."""

import os
from pathlib import Path

import psutil
import pytest
from leagues import FIRST, LAST, submit
from support import linux_only, wait_until

from arena.referee.botlog import BotLog
from arena.referee.launch import build, cache
from arena.referee.launch.command import Launch
from arena.tournament.store.logs import append_log

TALKER = "import os, sys\nprint({words}, file=sys.stderr)\n"
NESTING = """
import os, time
for _ in range(1200):
    os.mkdir("a")
    os.chdir("a")
time.sleep(20)
"""


def cached_files(arena):
    """Return what the cache holds, but for the Python environment that all entries share."""
    groups = Path(arena.environment["XDG_CACHE_HOME"], "arena", "bots").glob("*")
    return [group for group in groups if not (group / "environment").exists()]


@pytest.mark.parametrize("piece", [1000, 300_000, 5_000_000])
def test_a_full_log_keeps_its_start_and_its_end(tmp_path, piece):
    whole = "".join(f"red {number} žč\n" for number in range(300_000)).encode()
    limit = 1 << 20
    path = tmp_path / "bot.log"
    held = BotLog(1)
    for start in range(0, len(whole), piece):
        held.write(whole[start : start + piece])
        append_log(path, held.collect(), limit)
    start, _, end = path.read_text().partition("\n[The middle is left out here")
    end = end.partition("]\n")[2]
    assert path.stat().st_size <= limit and min(len(start), len(end)) > limit // 5
    assert whole.startswith(start.encode()) and whole.endswith(end.encode())


def test_the_limit_of_a_log_is_a_setting_and_is_announced(arena):
    arena.write("loud.py", TALKER.format(words="'first', 'x' * 1_200_000, 'last'") + FIRST)
    for log_mb, is_cut in ((1, True), (4, False)):
        done = arena("run", arena.config("loud.py", "random", matches=2, log_mb=log_mb), "--out", log_mb)
        log = (arena.folder / str(log_mb) / "logs" / "loud.log").read_text()
        assert log.startswith("first") and log.endswith("last\n")
        assert done.stderr.count("has reached its limit of 1 MiB") == is_cut == ("left out" in log)


def test_a_league_logs_every_bot_in_every_placement(league):
    league.write("early.py", TALKER.format(words="'early', os.getpid()") + FIRST)
    league.write("late.py", TALKER.format(words="'late speaks'") + LAST)
    submit(league, "early.py")
    logs = league.folder / "ladder" / "logs"
    before = (logs / "early-1.log").read_text()
    submit(league, "late.py")
    assert len((logs / "early-1.log").read_text()) > len(before) and "late speaks" in (logs / "late-1.log").read_text()
    assert not list(logs.glob("refused/*"))
    assert "20 MB" in league("league", "set", "ladder", "--log-mb", 20).stdout


@pytest.mark.parametrize(
    ("making", "playing", "cause"),
    [
        ("print('my words'); raise SystemExit(1)", "", "exited with status 1"),
        ("", TALKER.format(words="'my words'") + FIRST.replace('ask["legal"][0]', "'no'"), "not a legal move"),
        ("print('my words', flush=True)" + NESTING, "", "nested folders deeper than the limit"),
    ],
)
def test_a_refusal_leaves_a_log_and_nothing_else(league, making, playing, cause):
    league.write("entry/bot.yaml", "{build: make.py, run: play.py}")
    league.write("entry/make.py", making)
    league.write("entry/play.py", playing)
    done = submit(league, "entry", status=1)
    (log,) = league.folder.glob("ladder/logs/refused/entry-*.log")
    assert cause in done.stderr and log.name in done.stderr
    assert cause in log.read_text() and "my words" in log.read_text()
    assert not cached_files(league) and not league.leftovers()


@linux_only
def test_a_build_does_not_outlive_a_watch_that_fails(tmp_path, monkeypatch):
    def fail(*_):
        wait_until((tmp_path / "pid").read_text)
        raise MemoryError

    (tmp_path / "pid").touch()
    monkeypatch.setattr(build, "_excess_in", fail)
    with pytest.raises(MemoryError):
        build.build("it", Launch(["sh", "-c", "sleep 20 & echo $! >pid; wait"], str(tmp_path), 100), tmp_path)
    sleeper = int((tmp_path / "pid").read_text())
    wait_until(lambda: not psutil.pid_exists(sleeper) or psutil.Process(sleeper).status() == psutil.STATUS_ZOMBIE, 5)


@pytest.mark.parametrize("cleaner_too", [False, True])
def test_a_killed_submission_leaves_no_temporary_folder(league, cleaner_too):
    (temporary := league.folder / "temporary").mkdir()
    league.environment["TMPDIR"] = str(temporary)
    league.write("slow.py", "import time; time.sleep(3)\n" + FIRST)
    process = league.start("submit", "slow.py", "--league", "ladder")
    assert "Checking" in process.stderr.readline() and list(temporary.rglob("bot.py"))
    for child in psutil.Process(process.pid).children() if cleaner_too else ():
        child.kill()
    process.kill()
    if cleaner_too:
        process.wait()
        submit(league, "greedy")
    wait_until(lambda: not os.listdir(temporary), 10)


def test_the_cache_forgets_what_is_long_unused_and_never_what_is_in_use(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    used, unused = (cache.entry(cache.group(name), "1", lambda folder: None) for name in ("used", "unused"))
    cache._in_use.pop(unused).close()
    for folder in (used, unused):
        os.utime(folder / "ready", (1, 1))
    cache.entry(cache.group("new"), "1", lambda folder: None)
    assert used.exists() and not unused.parent.exists()
