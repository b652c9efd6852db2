"""Bots with clocks of their own, and what `check` says of a bot's time."""

import json
import os
import subprocess
import sys

import pytest
from support import by_name, linux_only, moody

TIMED = """
import random, time
from arena.sdk import serve
def choose(ask):
    assert ask.time_ms == ask.options.get("expects", ask.time_ms)
    until = time.process_time() + ask.options.get("share", 0) * ask.time_ms / 1000 + ask.options.get("seconds", 0)
    while time.process_time() < until:
        pass
    return random.choice(ask.legal) if "expects" not in ask.options else ask.legal[-(ask.time_ms > 500)]
serve(choose)
"""


@pytest.mark.parametrize("stop", [False, {"branch": True}])
def test_each_bot_is_told_its_own_time(arena, stop):
    arena.write("timed.py", TIMED)
    short = {"use": "timed.py", "time_ms": 400, "options": {"expects": 400}}
    report = arena.run(short, {"use": "timed.py", "options": {"expects": 1000}}, stop=stop, rules={"max_deals": 1})
    assert {name: (bot["time_ms"], bot["faults"]) for name, bot in by_name(report).items()} == {
        "timed": (400, 0),
        "timed#2": (1000, 0),
    }
    assert "Limit ms" in (table := arena("report").stdout) and "time_ms=400" in table
    seats = arena.records()[0]["seats"]
    for move in (0, 1):
        request = arena("retry", "--match", 0, "--deal", 0, "--move", move, "--print").stdout.splitlines()[-1]
        assert json.loads(request)["time_ms"] == by_name(report)[seats[move]]["time_ms"]


@pytest.mark.parametrize(("own", "common", "faults"), [(2000, 20, 0), (20, 2000, 2)])
def test_a_bot_is_held_to_its_own_clock(arena, own, common, faults):
    slow = {**moody("sleep", seconds=0.08, one_in=1), "time_ms": own}
    other = {"use": "first.py", "time_ms": 2000}
    report = arena.run(slow, other, time_ms=common, matches=2, rules={"max_deals": 1, "hand_size": 2})
    assert by_name(report)["moody"]["faults"] == faults


@pytest.mark.parametrize(("option", "result"), [("share=0.2", "passed"), ("seconds=0.02", "warning")])
def test_check_tells_thinking_by_the_clock_from_ignoring_the_seed(arena, option, result):
    words = "--game", "skopa", "--rule", "players=2", "--time-ms", 200, "--option", option, "--format", "json"
    items = json.loads(arena("check", arena.write("timed.py", TIMED), *words).stdout)["items"]
    assert [item["result"] for item in items if item["check"] == "Repeats its moves"] == [result]


BANKED = """
import time
from arena.sdk import serve
def choose(ask):
    if len(ask.view.history) in ask.options.get("slow_at", ()):
        time.sleep(ask.options["seconds"])
    return ask.legal[0], str(ask.bank_ms)
serve(choose)
"""


def banks_seen(record, name):
    """What the requests to a bot said was left, in their order."""
    seat = record["seats"].index(name)
    deals = record["deals"]
    return [
        int(note) for deal in deals for at, note in deal.get("notes", {}).items() if deal["moves"][int(at)][0] == seat
    ]


def test_a_bank_pays_for_overruns_and_is_full_again_in_the_next_match(arena):
    arena.write("banked.py", BANKED)
    slow = {"name": "slow", "use": "banked.py", "options": {"slow_at": [6, 7], "seconds": 0.3}}
    others = {"name": "rich", "use": "banked.py", "bank_ms": 9000}, {"name": "poor", "use": "banked.py", "bank_ms": 0}
    report = arena.run(slow, *others, rules={"max_deals": 1}, time_ms=100, bank_ms=1000, matches=6)
    bots = by_name(report)
    assert [bot["faults"] for bot in bots.values()] == [0, 0, 0]
    assert 200 < bots["slow"]["slowest_ms"] < 500
    for record in arena.records():
        if "slow" in record["seats"]:
            seen = banks_seen(record, "slow")
            assert seen[0] == 1000 and 600 < seen[-1] < 880 and len(set(seen)) == 2
        for name, bank in (("rich", 9000), ("poor", 0)):
            assert name not in record["seats"] or set(banks_seen(record, name)) == {bank}
    assert "Bank ms" in arena("report").stdout
    assert "no reply" not in arena("retry", "--match", 0, "--deal", 0, "--move", 6).stdout
    _, move = arena.records()[0]["deals"][0]["moves"][6]
    arena("pin", "--match", 0, "--deal", 0, "--move", 6, "--want", move, "--to", "pins.yaml")
    assert "000”" in arena("check", "banked.py", "--positions", "pins.yaml").stdout


def test_a_bot_forfeits_when_its_bank_runs_out(arena):
    arena.write("banked.py", BANKED)
    slow = {"use": "banked.py", "options": {"slow_at": list(range(4, 36)), "seconds": 0.3}}
    report = arena.run(slow, "random", rules={"max_deals": 1}, time_ms=100, bank_ms=300, matches=2)
    assert [fault["detail"] for fault in report["first_faults"]] == [
        "no reply within 100 ms and the rest of its time bank"
    ] * 2
    assert all(banks_seen(record, "banked")[-1] == 300 for record in arena.records())


def test_bots_with_a_bank_are_compared_on_whole_matches(arena):
    words = "compare", "mika", "mika", "--game", "preferans", "--bank-ms", 500, "--matches", 12
    assert "whole matches, because a time bank lasts for a whole match" in arena(*words).stdout


@linux_only
def test_a_report_does_not_charge_the_waits_for_a_core(arena):
    core = {min(os.sched_getaffinity(0))}
    busy = [sys.executable, "-S", "-c", "import signal; signal.alarm(60)\nwhile 1: pass"]
    pinned = {"preexec_fn": lambda: os.sched_setaffinity(0, core)}
    arena.started += [subprocess.Popen(busy, **pinned) for _ in range(3)]
    config = arena.config(moody("burn", seconds=0.03), "random", rules={"max_deals": 1}, time_ms=80, matches=2)
    bot = by_name(json.loads(arena("run", config, "--format", "json", **pinned).stdout))["moody"]
    assert bot["faults"] == 0
    assert 20 < bot["think_ms"] < 60  # Its wall time is about 120 ms.
    assert f"{bot['think_ms'] / 80:.1%}" in arena("report").stdout
