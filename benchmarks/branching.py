"""This benchmark sets branches against whole matches: their gaps, and their cost in decisions for equal intervals.

Each pair of bots plays a fixed number of matches in both ways. Give parts of titles to run only some pairs.
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from harness import ENDLESS_TEST, timed, write_config
from tabulate import tabulate

CARELESS = {"use": str(Path(__file__).with_name("exploiter.py").resolve()), "options": {"habit": "careless lead"}}


def preferans(first: dict[str, Any], branched: int) -> dict[str, Any]:
    return {"game": "preferans", "bots": [first, "mika"], "sizes": (3000, branched)}


def skopa(players: int, **options: float) -> dict[str, Any]:
    bots = [{"use": "greedy", "options": options}, "greedy"]
    return {"rules": {"players": players}, "bots": bots, "sizes": (2400, 600)}


PAIRS = {
    "Preferans, bid 5.6": preferans({"use": "mika", "options": {"bid": 5.6}}, 300),
    "Preferans, defend 2.0": preferans({"use": "mika", "options": {"defend": 2.0}}, 300),
    "Preferans, careless leads": preferans(CARELESS, 1000),
    "Skopa for three, close": skopa(3, table=0.5),
    "Skopa for three, apart": skopa(3, risk=0.3),
    "Skopa in pairs, close": skopa(4, table=0.5),
    "Skopa in pairs, apart": skopa(4, risk=0.3),
    "Skopa for two, close": skopa(2, table=0.5),
}


class Measured(NamedTuple):
    gap: str
    cost: float
    """The cost is the decisions times the square of the interval's width."""
    parted: float


def measure(keys: dict[str, Any], matches: int, branch: bool) -> Measured:
    with tempfile.TemporaryDirectory() as name:
        config = write_config(Path(name), matches=matches, stop=ENDLESS_TEST | {"branch": branch}, seed=2, **keys)
        report = json.loads(timed(Path(name), "run", config, "--format", "json").output)
    test = report["test"]
    reach = (test["gap_high"] - test["gap_low"]) / 2
    parted = test["parted"] / test["tried"] if branch else 0.0
    return Measured(f"{test['gap']:+.1f} ± {reach:.1f}", report["decisions"] * reach**2, parted)


def main() -> None:
    rows = []
    for title, keys in PAIRS.items():
        if any(word in title for word in sys.argv[1:] or [""]):
            sizes = keys.pop("sizes")
            whole = measure(keys, sizes[0], False)
            branched = measure(keys, sizes[1], True)
            rows.append([title, branched.parted, whole.gap, branched.gap, whole.cost / branched.cost])
    print(tabulate(rows, ["Bots", "Part in", "Whole", "Branched", "Saving"], floatfmt=("", ".0%", "", "", ".1f")))


if __name__ == "__main__":
    main()
