"""This benchmark sets a run of a compiled bot beside a bare exchange between two C programs, on two cores of Linux."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from harness import timed, write_config
from tabulate import tabulate

EXCHANGES = 400_000


def bare_rate(folder: Path) -> float:
    started = time.perf_counter()
    cores = sorted(os.sched_getaffinity(0))[:2]
    commands = [["taskset", "-c", str(core), "./exchange", "./plain_bot", str(EXCHANGES)] for core in cores]
    for pair in [subprocess.Popen(command, cwd=folder) for command in commands]:
        assert pair.wait() == 0
    return len(cores) * EXCHANGES / (time.perf_counter() - started)


def arena_rate(folder: Path, in_flight: int, matches: int) -> float:
    config = write_config(folder, bots=["./plain_bot"] * 2, in_flight=in_flight, matches=matches)
    run = timed(folder, "run", config, "--format", "json")
    return float(json.loads(run.output)["decisions"] / run.seconds)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for program in ("exchange", "plain_bot"):
            subprocess.run(["cc", "-O2", "-o", folder / program, Path(__file__).with_name(f"{program}.c")], check=True)
        bare = bare_rate(folder)
        rates = {"bare": bare, "in_flight: 1": arena_rate(folder, 1, 6000), "batches": arena_rate(folder, 64, 30_000)}
    print(tabulate([[case, round(rate), rate / bare] for case, rate in rates.items()], ["", "A second", "÷ bare"]))


if __name__ == "__main__":
    main()
