"""This benchmark gives the cost of a decision as a ratio to Y, the lockstep baseline before and after each case.

Cost is wall time × 2 workers ÷ decisions, for the whole command. `--long` adds ten times the matches.
"""

import json
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from harness import timed, write_config
from lockstep import PLAIN_BOT, lockstep_microseconds
from tabulate import tabulate

from arena.core.resources import bundled

CASES: dict[str, dict[str, Any]] = {
    "random, 10,000 matches": {"bots": ["random"] * 2, "matches": 10_000},
    "Preferans, 1,500 matches": {"game": "preferans", "bots": ["random"] * 3, "matches": 1500},
    "plain bot, 4,000 matches": {"bots": [str(PLAIN_BOT)] * 2, "matches": 4000},
    "random, sandboxed": {"bots": ["random"] * 2, "matches": 10_000, "sandbox": True},
}
LONG = {"random, 100,000 matches": {"bots": ["random"] * 2, "matches": 100_000}}


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        before = lockstep_microseconds()
        for title, keys in (CASES | LONG if "--long" in sys.argv else CASES).items():
            run = timed(folder, "run", write_config(folder, **keys), "--format", "json")
            decisions = json.loads(run.output)["decisions"]
            after = lockstep_microseconds()
            cost = 2e6 * run.seconds / decisions
            baseline = (before + after) / 2
            rows.append([title, decisions / run.seconds, cost, baseline, cost / baseline, run.peak_mb])
            before = after
        headers = ["Case", "Decisions a second", "Cost µs", "Y µs", "Cost in Y", "Peak MB"]
        print(tabulate(rows, headers, floatfmt=("", ",.0f", ".1f", ".1f", ".2f", ".0f")))
        print(f"arena --help: {statistics.median(timed(folder, '--help').seconds for _ in range(9)):.2f} s")
        print(f"quick start: {timed(folder, 'run', bundled('configs') / 'quickstart.yaml').seconds:.1f} s")


if __name__ == "__main__":
    main()
