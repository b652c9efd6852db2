"""Requests are batched only while no move can get more than its time, and the matches stay the same."""

import pytest
from support import by_name

# Given several requests, it thinks about the last while the other replies trickle out, and then plays otherwise.
BORROWER = """
import json, os, time
unfinished = b""
while chunk := os.read(0, 1 << 20):
    *lines, unfinished = (unfinished + chunk).split(b"\\n")
    started = time.monotonic()
    for ask in map(json.loads, lines):
        if len(lines) > 4:
            time.sleep(0.09)
        move = ask.get("legal", [None])[-1 if time.monotonic() > started + 0.3 else 0]
        print(json.dumps({"id": ask["id"], "move": move}), flush=True)
"""
# It is quick but for one decision of each later match, and remembers the match.
PONDERER = """
import json, sys, time
from collections import Counter
asked = Counter()
for ask in map(json.loads, sys.stdin):
    asked[ask.get("match")] += 1
    count, legal = asked[ask.get("match")], ask.get("legal", [None])
    if count == 8 and len(asked) > 5:
        time.sleep(0.09)
    print(json.dumps({"id": ask["id"], "move": legal[count % len(legal)]}), flush=True)
"""
COUNTER = """
import json, os, sys, time
unfinished = b""
while chunk := os.read(0, 1 << 20):
    *lines, unfinished = (unfinished + chunk).split(b"\\n")
    print(len(lines), file=sys.stderr)
    for ask in map(json.loads, lines):
        time.sleep(float(sys.argv[1]))
        print(json.dumps({"id": ask["id"], "move": ask.get("legal", [None])[0]}), flush=True)
"""


@pytest.mark.parametrize("source", [BORROWER, PONDERER], ids=["borrower", "ponderer"])
def test_the_matches_are_those_of_single_requests(arena, source):
    arena.write("bot.py", source)
    keys = {"matches": 80, "time_ms": 300, "rules": {"max_deals": 1}}
    for in_flight in (1, 64):
        arena("run", arena.config("bot.py", "random", in_flight=in_flight, **keys), "--out", in_flight)
        assert by_name(arena.report(str(in_flight)))["bot"]["faults"] == 0
    assert arena.records("64") == arena.records("1")
    assert "took more than one clock" in (arena.folder / "64" / "run.log").read_text()


def test_only_a_quick_bot_gets_batches(arena):
    arena.write("bot.py", COUNTER)
    bots = {"name": "quick", "run": "bot.py 0"}, {"name": "slow", "run": "bot.py 0.015"}
    arena("run", arena.config(*bots, matches=24, time_ms=200, rules={"max_deals": 1}), "--out", "out")
    sizes = {
        name: set(map(int, (arena.folder / f"out/logs/{name}.log").read_text().split())) for name in ("quick", "slow")
    }
    assert sizes["slow"] == {1} and max(sizes["quick"]) > 1
