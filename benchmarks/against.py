"""This benchmark sets `compare --against` beside two separate runs against the same opponent.

Both measure the gap between two close versions of a bot. The cost of each is its CPU time, times the square of its
interval's width, and so is in proportion to the CPU time that a given precision takes. Give parts of titles to run only
some pairs.
"""

import json
import math
import resource
import sys
import tempfile
from pathlib import Path
from typing import Any

from harness import ENDLESS_TEST, timed, write_config
from tabulate import tabulate

from arena.tournament.stats.sequential import STOPPING_ALLOWANCE

TARGET = 0.25
PAIRS = {
    "Skopa, table=0.5, against expert": ("skopa", "greedy", {"table": 0.5}, "expert", 800),
    "Skopa, risk=1.2, against expert": ("skopa", "greedy", {"risk": 1.2}, "expert", 800),
    "Preferans, defend=2.0, against zika": ("preferans", "mika", {"defend": 2.0}, "zika", 240),
    "Preferans, bid=5.6, against zika": ("preferans", "mika", {"bid": 5.6}, "zika", 240),
}


def played(**keys: Any) -> tuple[Any, float]:
    """Return a run's report and its CPU time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as name:
        report = json.loads(timed(Path(name), "run", write_config(Path(name), **keys), "--format", "json").output)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return report, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def reach(row: dict[str, Any], figure: str) -> float:
    return float(row[f"{figure}_high"] - row[f"{figure}_low"]) / 2


def measure(game: str, bot: str, options: dict[str, float], opponent: str, matches: int) -> list[object]:
    versions = [{"use": bot, "options": options}, bot]
    size = matches // 3 if game == "preferans" else matches  # Each match is then branched.
    report, paired_cpu = played(game=game, bots=versions, against=opponent, stop=ENDLESS_TEST, matches=size, seed=11)
    paired_reach = reach(report["test"], "gap") / STOPPING_ALLOWANCE  # These runs are of fixed length.
    apart_cpu = 0.0
    reaches = []
    for seed, version in enumerate(versions, 12):
        report, cpu = played(game=game, bots=[version, opponent], matches=matches // 2, seed=seed)
        apart_cpu += cpu
        own = next(row for row in report["bots"] if row["name"] == bot)
        reaches.append(reach(report["gaps"][0], "gap") if game == "skopa" else reach(own, "score"))
    apart_reach = math.hypot(*reaches)
    ratio = paired_cpu * paired_reach**2 / (apart_cpu * apart_reach**2)
    return [apart_reach, apart_cpu, paired_reach, paired_cpu, ratio]


def main() -> None:
    chosen = [title for title in PAIRS if any(word in title for word in sys.argv[1:] or [""])]
    rows = [[title, *measure(*PAIRS[title])] for title in chosen]
    headers = ["Change", "Apart: ±", "CPU s", "Paired: ±", "CPU s", f"Cost (target {TARGET})"]
    print(tabulate(rows, headers, floatfmt=("", ".1f", ".0f", ".1f", ".0f", ".2f")))


if __name__ == "__main__":
    main()
