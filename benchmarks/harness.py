"""The harness runs the real command for a benchmark, and measures its time and memory."""

import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Sequence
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
    cpu_seconds: float


def timed(folder: Path, *words: object, keep_output: bool = True, python: str = sys.executable) -> Timed:
    return timed_program(folder, [python, *ARENA[1:], *map(str, words)], keep_output)


def timed_program(folder: Path, words: Sequence[str], keep_output: bool = True, typed: str = "") -> Timed:
    started = time.perf_counter()
    stdout = subprocess.PIPE if keep_output else subprocess.DEVNULL
    with subprocess.Popen(words, cwd=folder, stdin=subprocess.PIPE, stdout=stdout, text=True) as command:
        assert command.stdin
        with command.stdin:
            command.stdin.write(typed)
        output = command.stdout.read() if command.stdout else ""
        _, status, usage = os.wait4(command.pid, 0)
    if status:
        sys.exit(f"{shlex.join(words)} failed")
    peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Timed(output, time.perf_counter() - started, peak_mb, usage.ru_utime + usage.ru_stime)


def write_config(folder: Path, **keys: Any) -> Path:
    path = folder / "benchmark.yaml"
    path.write_text(json.dumps({"game": "skopa", "seed": 1, "workers": 2, **keys}))
    return path
