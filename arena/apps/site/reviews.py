"""A bot is reviewed when its entrant asks, one review at a time. Reviews are kept only until the server stops."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Literal

import msgspec
from aiohttp import web

from arena.analysis.output import Verbatim
from arena.analysis.privacy import without_paths
from arena.analysis.review.findings import Review, review
from arena.analysis.review.panel import panel
from arena.analysis.review.sections import position_lines, sections
from arena.analysis.sources import open_matches
from arena.apps.site.visits import Problem, Visit
from arena.apps.table.listening import json_response
from arena.core.errors import ArenaError
from arena.tournament.watcher import LikelihoodRatio, Watcher

DECISIONS = 400


class Status(msgspec.Struct):
    state: Literal["none", "waiting", "judging", "done", "failed"] = "none"
    progress: float = 0.0
    error: str | None = None
    review: Review | None = None


class _Progress(Watcher):
    def __init__(self, status: Status, stop: threading.Event) -> None:
        super().__init__()
        self._status = status
        self.stop = stop

    def progress(self, done: int, total: int, test: LikelihoodRatio | None = None) -> None:
        self._status.progress = round(done / max(total, 1), 2)


class Reviews:
    def __init__(self) -> None:
        self._statuses: dict[tuple[Path, int], Status] = {}
        self._latest: dict[str | None, Status] = {}
        self._judge = ThreadPoolExecutor(1)
        self._stop = threading.Event()
        self._asking = threading.Lock()
        self.routes = [
            ("GET", "/bots/{bot:[^/]+}/review", self._page),
            ("GET", "/api/bots/{bot:[^/]+}/review", lambda visit: json_response(self._status(visit))),
            ("POST", "/api/bots/{bot:[^/]+}/review", self._start),
        ]

    def close(self) -> None:
        self._stop.set()
        self._judge.shutdown(cancel_futures=True)

    def _status(self, visit: Visit) -> Status:
        return self._statuses.get((visit.snapshots.folder, visit.own_bot()), Status())

    def _page(self, visit: Visit) -> web.Response:
        status = self._status(visit)
        told = []
        positions = []
        if found := status.review:
            told = [part for part in sections(found) if not isinstance(part, Verbatim)]
            positions = [(each, list(position_lines(found, place))) for place, each in enumerate(found.positions)]
        return visit.page("review.html", bot=visit.bot(), review=status, told=told, positions=positions)

    def _start(self, visit: Visit) -> web.Response:
        bot = visit.own_bot()
        with self._asking:
            if (status := self._status(visit)).state not in ("waiting", "judging"):
                if visit.entrant and self._latest.get(visit.entrant, status).state in ("waiting", "judging"):
                    raise Problem(429, "another of your bots is being reviewed. Wait for it to end", 10)
                status = self._latest[visit.entrant] = self._statuses[visit.snapshots.folder, bot] = Status("waiting")
                self._judge.submit(self._review, status, visit, visit.snapshot.settings.names[bot])
        return json_response(status, 202)

    def _review(self, status: Status, visit: Visit, name: str) -> None:
        status.state = "judging"
        try:
            with open_matches(visit.snapshots.folder) as matches:
                found = review(
                    matches,
                    name,
                    DECISIONS,
                    0,
                    1,
                    partial(panel, warn=lambda warning: None),
                    _Progress(status, self._stop),
                )
            for position in found.positions if visit.league else ():
                position.command = ""
            status.review = found
        except ArenaError as error:
            status.error = without_paths(str(error), visit.league) if visit.league else str(error)
        finally:
            status.state = "done" if status.review else "failed"
