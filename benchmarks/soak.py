"""The soak test stops and resumes a run at 50 random moments, and compares it with one that was never stopped."""

import random
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from harness import ARENA, timed, write_config
from lockstep import PLAIN_BOT

KILLS = 50


def stop(runner: subprocess.Popen[bytes], way: str, chance: random.Random) -> float:
    """Stop the runner, and return how long it took to end. Exit with an error if a process below it is left."""
    below = psutil.Process(runner.pid).children(recursive=True)
    guards = psutil.Process(runner.pid).children()
    workers = guards.copy()
    for guard in guards:
        with suppress(psutil.NoSuchProcess):
            workers += guard.children()
    if way == "worker" and workers:
        with suppress(psutil.NoSuchProcess):
            chance.choice(workers).kill()
        time.sleep(chance.random())
        below += psutil.Process(runner.pid).children(recursive=True)
    sent = time.perf_counter()
    runner.send_signal(getattr(signal, way, signal.SIGKILL))
    runner.wait()
    took = time.perf_counter() - sent
    _, alive = psutil.wait_procs(below, 3)
    for process in alive:
        with suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                sys.exit(f"process {process.pid} was left behind after {way}")
    return took


def main() -> None:
    chance = random.Random(1)
    slowest = 0.0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bots = ["random", "greedy", "random", str(PLAIN_BOT)]
        config = write_config(folder, bots=bots, matches=60_000, rules={"max_deals": 1})
        for _ in range(KILLS):
            begun = (folder / "broken" / "run.db").exists()
            words = ["resume", "broken"] if begun else ["run", str(config), "--out", "broken"]
            words += ["--workers", str(chance.randint(1, 3))]
            runner = subprocess.Popen(
                [*ARENA, *words], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            time.sleep(chance.uniform(0.2, 2.5))
            if runner.poll() is not None:
                sys.exit(f"the run ended by itself with status {runner.returncode}; if it finished, raise `matches`")
            way = chance.choice(["SIGKILL", "SIGKILL", "worker", "SIGINT", "SIGTERM"])
            slowest = max(slowest, stop(runner, way, chance))
        survived = timed(folder, "export", "broken").output.count("\n")
        timed(folder, "resume", "broken")
        timed(folder, "run", config, "--out", "whole")
        broken, whole = (timed(folder, "export", run).output for run in ("broken", "whole"))
    if broken != whole:
        sys.exit("the resumed run differs from the unbroken one")
    print(f"{KILLS} stops, with {survived:,} matches stored between them; the slowest took {slowest:.2f} s.")
    print(f"All {len(whole.splitlines()):,} records equal those of the unbroken run, and no process was left.")


if __name__ == "__main__":
    main()
