"""This benchmark times the pages of `arena view` on a million matches, at rest and while the league plays on."""

import json
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

from harness import ARENA, timed
from league import fill_league
from tabulate import tabulate

CASES = ("skopa", 2), ("skopa", 100), ("preferans", 100)
MATCHES = 1_000_000
PLAYING_SECONDS = 30


def fetch(url: str) -> tuple[float, bytes]:
    started = time.perf_counter()
    with urllib.request.urlopen(url) as answer:
        body = answer.read()
    return time.perf_counter() - started, body


def measure(folder: Path) -> list[float]:
    report = timed(folder, "report", "ladder").seconds
    started = time.perf_counter()
    with subprocess.Popen([*ARENA, "view", "ladder", "--port", "0"], cwd=folder, stdout=subprocess.PIPE) as server:
        assert server.stdout
        url = server.stdout.readline().split()[-1].decode()
        start = time.perf_counter() - started
        try:
            # Only the oldest blocks hold their own moves.
            match = json.loads(fetch(f"{url}api/bots/0/matches?sort=oldest")[1])["matches"][0]["match"]
            paths = ["", "bots/0", "bots/1?opponent=0&result=lost&sort=score", "bots/0?page=5000", f"matches/{match}"]
            paths += [f"api/matches/{match}/seatings", f"api/matches/{match}/deals/1"]
            resting = max(fetch(url + path)[0] for path in paths)
            charts = fetch(f"{url}charts")[0]
            waits = []
            play = [*ARENA, "league", "run", "ladder", "--workers", "1", "--matches", "10000000"]
            with subprocess.Popen(play, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as playing:
                end = time.perf_counter() + PLAYING_SECONDS
                while time.perf_counter() < end:
                    waits += [fetch(url + path)[0] for path in paths]
                playing.kill()
        finally:
            server.terminate()
    return [report, start, resting, max(waits), max(waits) / report, charts]


def main() -> None:
    rows = []
    for game, versions in CASES:
        with tempfile.TemporaryDirectory() as name:
            fill_league(Path(name) / "ladder", game, versions, MATCHES)
            rows.append([game, versions, *measure(Path(name))])
    headers = ["Game", "Bots", "report, s", "Start, s", "Slowest page, s", "While playing, s", "÷ report", "Charts, s"]
    print(tabulate(rows, headers, floatfmt=".2f"))


if __name__ == "__main__":
    main()
