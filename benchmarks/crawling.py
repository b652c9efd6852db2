"""Time one page of each kind that a server's links lead to."""

import html
import re
import shlex
import subprocess
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import Request, urlopen

from harness import ARENA, timed

LINK = re.compile(r'(?:href|src|data-[a-z]+)="(/[^"#]*)')
UNLINKED = [
    *("/", "/charts", "/organiser", "/standings.csv", "/example?game=skopa"),
    *(f"/api/{part}?game=skopa&option=2" for part in ("guide", "example")),
    *("/api/league", "/api/me", "/api/submissions", "/api/organiser/entrants", "/api/standings"),
    *(f"/api/bots/2{part}" for part in ("", "/matches", "/log", "/faults", "/review")),
    *(f"/api/bots/0{part}" for part in ("", "/matches", "/log", "/faults", "/review")),
    *(f"/api/matches/0{part}" for part in ("", "/seatings", "/deals/0")),
]
"""Pages that only scripts ask for. Each server has some of them."""


def page_times(folder: Path, command: str) -> dict[str, float]:
    """Return the seconds that a server takes to start, and to answer for each kind of page when first asked."""
    tokens = [""]
    if command.startswith("league"):
        tokens = [timed(folder, "league", "invite", "ladder", name).output.strip() for name in ("one", "--organiser")]
    started = time.perf_counter()
    with subprocess.Popen([*ARENA, *shlex.split(command), "--port", "0"], cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            url = server.stdout.readline().split()[-1].decode()
            times = {"the start": time.perf_counter() - started}
            for token in tokens:
                _crawl(url, token, times)
        finally:
            server.terminate()
    return times


def _crawl(url: str, token: str, times: dict[str, float]) -> None:
    paths = list(UNLINKED)
    for path in paths:
        kind = re.sub(r"\d+|(?<==)[^&]*|(?<=manual/).*|(?<=static/).*", "*", path)
        if kind in times:
            continue
        request = Request(urljoin(url, path), headers={"Authorization": f"Bearer {token}"} if token else {})
        started = time.perf_counter()
        try:
            with urlopen(request) as answer:
                body = answer.read()
        except HTTPError as error:
            if error.code not in (401, 403, 404):
                raise
            continue
        times[kind] = time.perf_counter() - started
        paths += map(html.unescape, LINK.findall(body.decode(errors="replace")))
