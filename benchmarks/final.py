"""The CPU time of a single deal in a sandboxed Preferans final, with 3 entrants and with 30.

Give the interpreter of another version of the arena to measure that instead.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from harness import timed
from lockstep import PLAIN_BOT
from tabulate import tabulate


def final_row(python: str, entrants: int, matches: int) -> list[object]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        terms = "--game", "preferans", "--rule", "max_deals=1", "--anchor", "mika", "--anchor", "random"
        timed(folder, "league", "init", "ladder", *terms, "--placement", 6, python=python)
        bots = [folder / f"entrant{number}.py" for number in range(entrants)]
        for bot in bots:
            bot.write_text(f"{PLAIN_BOT.read_text()}# {bot.stem}\n")
        timed(folder, "submit", *bots, "--league", "ladder", python=python)
        before = sum(os.times()[2:4])
        final = timed(folder, "league", "final", "ladder", "--matches", matches, "--format", "json", python=python)
        cpu = sum(os.times()[2:4]) - before
    played = json.loads(final.output)["matches"]
    return [entrants, played, final.seconds, 1000 * cpu / played]


def main() -> None:
    python = sys.argv[1] if len(sys.argv) > 1 else sys.executable
    rows = [final_row(python, 3, 1500), final_row(python, 30, 24_360)]
    print(tabulate(rows, ["Entrants", "Deals", "Seconds", "CPU a deal, ms"], floatfmt=".2f"))


if __name__ == "__main__":
    main()
