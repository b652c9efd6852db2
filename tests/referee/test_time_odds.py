"""Bots with clocks of their own, and what `check` says of a bot's time."""

import json

import pytest
from support import by_name, moody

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
