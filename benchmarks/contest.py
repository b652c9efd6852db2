"""How much three bots that think 0.8 s a move delay the other entrants of a contest. Run it on an idle machine.

The same quick bots are sent to a default Skopa league twice: alone, and just after the three slow ones.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from harness import ARENA, timed
from tabulate import tabulate

from arena.analysis.reports.model import Report
from arena.apps.site.client import Client

SLOW_BOTS = 3
ENTRANTS_AT_ONCE = 2
BOT = """
import time
from random import Random
from arena.sdk import serve

def choose(ask):
    until = time.monotonic() + {seconds}
    while time.monotonic() < until:
        pass
    chance = Random(ask.seed)
    return chance.choice(ask.legal) if chance.random() < {carelessness} else max(ask.legal, key=len)

serve(choose)
"""


def enter(folder: Path, url: str, name: str, seconds: float, carelessness: float, waits: bool) -> float:
    """Submit a bot, and return the seconds until it has its place."""
    path = folder / f"{name}.py"
    path.write_text(BOT.format(seconds=seconds, carelessness=carelessness))
    token = timed(folder, "league", "invite", "ladder", name).output
    with closing(Client(url, token, lambda message: None)) as client:
        started = time.monotonic()
        receipt = client.submit(str(path), None)
        assert not waits or client.follow(receipt).state == "placed"
        return time.monotonic() - started


def contest_row(quick: int, slow: int) -> list[object]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        timed(folder, "league", "init", "ladder", "--game", "skopa")
        command = [*ARENA, "league", "serve", "ladder", "--port", "0", "--per-hour", "0"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                url = server.stdout.readline().split()[-1]
                for at in range(slow):
                    enter(folder, url, f"slow{at}", 0.8, at / 10, waits=False)
                with ThreadPoolExecutor(ENTRANTS_AT_ONCE) as pool:
                    waits = list(
                        pool.map(lambda at: enter(folder, url, f"quick{at}", 0, at / quick, True), range(quick))
                    )
                token = timed(folder, "league", "invite", "ladder", "reader").output
                with closing(Client(url, token, print)) as client:
                    bots = client.ask("/api/standings", Report).bots
            finally:
                server.terminate()
    quick_matches = [bot.matches for bot in bots if bot.name.startswith("quick")]
    return [slow, statistics.median(waits), max(waits), min(quick_matches)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=30)
    quick = parser.parse_args().entrants - SLOW_BOTS
    headers = ["Slow bots", "Median wait, s", "Longest wait, s", "Fewest matches"]
    print(tabulate([contest_row(quick, slow) for slow in (0, SLOW_BOTS)], headers, floatfmt=".1f"))


if __name__ == "__main__":
    main()
