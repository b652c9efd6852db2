"""Clocks charge a bot for its own time only."""

import json
import signal
import time

import psutil
import pytest
from support import by_name, linux_only, moody, wait_until, workers_of


def is_stopped(process):
    return process.status() == psutil.STATUS_STOPPED


@linux_only
def test_an_overloaded_machine_costs_no_bot_its_match(arena):
    # A virtual machine that is paused charges the pause as CPU time, so the bot has 150 ms to spare.
    bot = moody("burn", seconds=0.1, start_sleep=2)
    workers = 4 * len(psutil.Process().cpu_affinity()[:2])
    keys = {"time_ms": 250, "matches": 8, "duplicate": False, "rules": {"max_deals": 1}}
    config = arena.config(bot, "first.py", workers=workers, **keys)
    cores = psutil.Process().cpu_affinity()[:2]
    done = arena("run", config, "--format", "json", preexec_fn=lambda: psutil.Process().cpu_affinity(cores))
    assert [bot["faults"] for bot in json.loads(done.stdout)["bots"]] == [0, 0]
    assert "overloaded" in done.stderr


def test_a_sleeping_bot_still_loses_on_an_overloaded_machine(arena):
    report = arena.run(moody("sleep"), "first.py", workers=8, time_ms=50, matches=16)
    assert by_name(report)["moody"]["disqualified"]


def test_each_waiting_request_has_its_own_time(arena):
    bot = moody("sleep", seconds=0.06, one_in=1)
    report = arena.run(bot, "first.py", time_ms=300, matches=60, rules={"max_deals": 1})
    assert by_name(report)["moody"]["faults"] == 0
    assert by_name(report)["moody"]["slowest_ms"] > 30


@pytest.mark.parametrize("mood", ["stall_worker", "suspend_both"])
def test_a_stalled_or_suspended_arena_costs_no_bot_its_match(arena, mood):
    """The bot itself stops the worker in the middle of a request, once in each match."""
    bot = moody(mood, seconds=0.05, one_in=1)
    process = arena.start("run", arena.config(bot, "first.py", time_ms=500, matches=2, rules={"max_deals": 1}))
    (worker,) = wait_until(lambda: workers_of(process))
    for _ in range(2):
        wait_until(lambda: is_stopped(worker))
        stopped = [worker]
        if mood == "suspend_both":
            wait_until(lambda: any(map(is_stopped, worker.children())))
            stopped = [psutil.Process(process.pid), worker.parent(), worker, *worker.children()]
        try:
            for each in stopped:
                each.send_signal(signal.SIGSTOP)
            time.sleep(1)  # This is the stall, which lasts twice the time for a move.
        finally:
            for each in reversed(stopped):
                each.send_signal(signal.SIGCONT)
    assert process.wait(60) == 0
    assert [bot["faults"] for bot in arena.report()["bots"]] == [0, 0]
