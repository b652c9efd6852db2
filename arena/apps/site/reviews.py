"""The routes that review a bot when its entrant asks. Reviews are kept only until the server stops."""

import threading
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
from arena.apps.site.visits import Route, Visit
from arena.apps.webserver.errors import RequestError
from arena.apps.webserver.listening import json_response
from arena.apps.webserver.review_queue import ReviewJob, ReviewQueue, ReviewState
from arena.tournament.watcher import Watcher

JUDGED_DECISIONS = 400


class ReviewStatus(msgspec.Struct):
    """The API's answer about a bot's review."""

    state: ReviewState | Literal["none"] = "none"
    progress: float = 0.0
    error: str | None = None
    review: Review | None = None


class ReviewRoutes:
    def __init__(self) -> None:
        self._queue = ReviewQueue()
        self._by_bot: dict[tuple[Path, int], ReviewJob[Review]] = {}
        """Keyed by the run's folder and the bot's index in it."""
        self._latest_by_entrant: dict[str | None, ReviewJob[Review]] = {}
        self._submit_lock = threading.Lock()
        self.routes: list[Route] = [
            ("GET", "/bots/{bot:[^/]+}/review", self._page),
            ("GET", "/api/bots/{bot:[^/]+}/review", lambda visit: json_response(self._status(visit))),
            ("POST", "/api/bots/{bot:[^/]+}/review", self._start),
        ]

    def close(self) -> None:
        self._queue.close()

    def _status(self, visit: Visit) -> ReviewStatus:
        job = self._by_bot.get((visit.snapshots.folder, visit.own_bot()))
        if job is None:
            return ReviewStatus()
        status = ReviewStatus(job.state, job.progress, job.error, job.result)
        if status.error and visit.league:
            status.error = without_paths(status.error, visit.league)
        return status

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
        key = visit.snapshots.folder, bot
        with self._submit_lock:
            if not _is_pending(self._by_bot.get(key)):
                if visit.entrant and _is_pending(self._latest_by_entrant.get(visit.entrant)):
                    raise RequestError(
                        "another of your bots is being reviewed. Wait for it to end", status=429, retry_after=10
                    )
                job = self._queue.submit(partial(_review_bot, visit, visit.snapshot.settings.names[bot]))
                self._by_bot[key] = job
                self._latest_by_entrant[visit.entrant] = job
        return json_response(self._status(visit), 202)


def _is_pending(job: ReviewJob[Review] | None) -> bool:
    return job is not None and job.pending


def _review_bot(visit: Visit, name: str, watcher: Watcher) -> Review:
    panel_of = partial(panel, warn=lambda warning: None)
    with open_matches(visit.snapshots.folder) as matches:
        found = review(matches, name, JUDGED_DECISIONS, 0, 1, panel_of, watcher)
    if visit.league:
        for position in found.positions:
            # The commands name a folder on the server.
            position.command = ""
            position.retry = ""
    return found
