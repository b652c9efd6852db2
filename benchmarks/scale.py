"""This benchmark plays runs that outgrow one machine. Name its parts to run only those: cluster, million, crowd."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from harness import ARENA, timed, write_config

DASK = str(Path(sys.executable).with_name("dask"))
LOCAL_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
RANDOM = ["random", "random"]


@contextmanager
def dask_cluster(folder: Path) -> Iterator[str]:
    quiet: Any = {"cwd": folder, "stderr": subprocess.DEVNULL}
    notice = folder / "scheduler.json"
    started = [subprocess.Popen([DASK, "scheduler", *LOCAL_ONLY, "--port", "0", "--scheduler-file", notice], **quiet)]
    try:
        started.append(
            subprocess.Popen([DASK, "worker", *LOCAL_ONLY, "--nthreads", "2", "--scheduler-file", notice], **quiet)
        )
        time.sleep(8)
        yield json.loads(notice.read_text())["address"]
    finally:
        for process in reversed(started):
            process.terminate()
            process.wait()


class Usage(NamedTuple):
    wall: float
    cpu: float
    """These are the runner's CPU seconds while matches were in play."""
    megabytes: float
    """This is the runner's peak memory in that time."""
    processes: int
    """This is the peak number of processes below the runner."""
    files: int
    """This is the peak number of open files in the runner or in any one of its children."""


def watched(folder: Path, *words: object) -> Usage:
    """Run the command, and return its wall seconds and what it used."""
    started = time.perf_counter()
    cpu = 0.0
    megabytes = 0.0
    processes = 0
    files = 0
    before = 0.0
    with subprocess.Popen([*ARENA, *map(str, words), "--format", "json"], cwd=folder, stdout=subprocess.DEVNULL) as run:
        runner = psutil.Process(run.pid)
        while run.poll() is None:
            with suppress(psutil.Error):
                family = runner.children(recursive=True)
                if any(folder.rglob("run.db-wal")):  # This leaves out the run's start, and its report at the end.
                    used = sum(runner.cpu_times()[:2])
                    before = before or used
                    cpu = used - before
                    megabytes = max(megabytes, runner.memory_info().rss / 2**20)
                processes = max(processes, len(family))
                workers = [worker for guard in runner.children() for worker in guard.children()]
                files = max(files, *(process.num_fds() for process in (runner, *workers)))
            time.sleep(0.5)
    if run.returncode:
        sys.exit("the run failed")
    return Usage(time.perf_counter() - started, cpu, megabytes, processes, files)


def cluster(folder: Path) -> None:
    matches = 45_000
    config = write_config(folder, bots=RANDOM, matches=matches)
    seconds: dict[str, list[float]] = {"local": [], "dask": []}
    for place in ("local", "dask", "dask", "local"):
        with ExitStack() as stack:
            more = ["--cluster", stack.enter_context(dask_cluster(folder))] if place == "dask" else []
            wall, cpu, *_ = watched(folder, "run", config, *more, "--out", f"{place}{len(seconds[place])}")
        seconds[place].append(wall)
        print(
            f"{place}: {wall:.0f} s; the runner takes {1e6 * cpu / matches:.0f} µs a match: {2 * wall / cpu:.0f} cores"
        )
    print(f"Dask has {sum(seconds['local']) / sum(seconds['dask']):.0%} of the local throughput")
    print(f"A stored match to 16 takes {(folder / 'local0' / 'run.db').stat().st_size / matches:.0f} bytes")


def million(folder: Path) -> None:
    for matches in (100_000, 1_000_000):
        config = write_config(folder, bots=RANDOM, rules={"max_deals": 1}, matches=matches)
        wall, cpu, megabytes, *_ = watched(folder, "run", config)
        report = timed(folder, "report")
        export = timed(folder, "export", keep_output=False)
        print(
            f"{matches:,}: {2e6 * wall / matches:.0f} µs a match, of which the runner {1e6 * cpu / matches:.1f} "
            f"(enough for {2 * wall / cpu:.0f} cores), in {megabytes:.0f} MB; report {report.seconds:.1f} s in "
            f"{report.peak_mb:.0f} MB; export {export.seconds:.0f} s in {export.peak_mb:.0f} MB"
        )


def crowd(folder: Path) -> None:
    bot = {"run": [sys.executable, "-S", str(Path(__file__).with_name("plain_bot.py").resolve())]}
    config = write_config(folder, bots=[bot] * 100, rules={"players": 3, "max_deals": 1}, matches=11_400)
    wall, _, _, processes, files = watched(folder, "run", config)
    pairs = len(json.loads(timed(folder, "report", "--format", "json").output)["head_to_head"])
    print(f"100 bots: {pairs:,} of 4,950 pairs in {wall:.0f} s; at most {processes} processes, {files} files in one")


def main() -> None:
    for part in (cluster, million, crowd):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as name:
                part(Path(name))


if __name__ == "__main__":
    main()
