"""The harness runs the real command for a benchmark, and measures its time and memory."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

os.environ.pop("PYTHONUNBUFFERED", None)  # Containers often set it, and it has `print` write twice for each line.
ARENA = [sys.executable, "-m", "arena"]
ENDLESS_TEST = {"bounds": [0, 0.0001], "alpha": 1e-9, "beta": 1e-9}
"""A run with this `stop` measures its gap as a comparison does, but plays all its matches."""


class Timed(NamedTuple):
    output: str
    seconds: float
    peak_mb: float
    """This is the peak memory of the largest process among the command and its descendants."""


def timed(folder: Path, *words: object, keep_output: bool = True, python: str = sys.executable) -> Timed:
    started = time.perf_counter()
    stdout = subprocess.PIPE if keep_output else subprocess.DEVNULL
    with subprocess.Popen([python, *ARENA[1:], *map(str, words)], cwd=folder, stdout=stdout, text=True) as command:
        output = command.stdout.read() if command.stdout else ""
        _, status, usage = os.wait4(command.pid, 0)
    if status:
        sys.exit(f"arena {words[0]} failed")
    return Timed(
        output, time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    )


def write_config(folder: Path, **keys: Any) -> Path:
    path = folder / "benchmark.yaml"
    path.write_text(json.dumps({"game": "skopa", "seed": 1, "workers": 2, **keys}))
    return path
