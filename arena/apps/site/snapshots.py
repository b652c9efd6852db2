"""Cached snapshots of a run's figures, so that no page waits for a million matches to be read."""

import threading
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from arena.analysis.diff.findings import build_diff
from arena.analysis.diff.formats import diff_sections
from arena.analysis.match_index import MatchIndex, MatchKeys
from arena.analysis.output import Section
from arena.analysis.privacy import published
from arena.analysis.reports.build import build_report
from arena.analysis.reports.history import RunHistory
from arena.analysis.reports.html.charts import charts
from arena.analysis.reports.html.drawing import Chart
from arena.analysis.reports.html.tuning_charts import tuning_charts
from arena.analysis.reports.sections import introduction, sections
from arena.analysis.reports.sentence import winner_sentence
from arena.core.errors import ArenaError
from arena.tournament.labels import run_labels
from arena.tournament.store.reader import RunReader

MAX_WAIT_SECONDS = 0.25
"""A visitor waits for a new snapshot only if the last took less than this to build."""
KEEP_FACTOR = 5
"""A snapshot's shortest life, as a multiple of its build time. It leaves most of the CPU to the matches."""


def _change_stamp(run: RunReader) -> object:
    """Return a value that changes whenever a new snapshot would differ."""
    return run.stored_matches(), run.finished(), run.settings


class Snapshot:
    def __init__(self, run: RunReader, public: bool) -> None:
        self.taken = time.time()
        started = time.monotonic()
        self.stamp = _change_stamp(run)
        self.settings = run.settings
        self._run = run
        self.names = run_labels(run.settings)
        self.history = RunHistory(run)
        self.index = MatchIndex(run, whole_only=public)
        report = build_report(run, self.history, labelled=True, with_style=True)
        self.report = published(report) if public else report
        self.results = {bot.name: bot for bot in self.report.bots}
        self.opening = list(introduction(self.report, named=False))
        self.summary = self.report.summary
        self.winner = winner_sentence(self.report) if run.settings.final and run.finished() else None
        # Faults are shown on their bots' pages.
        self.sections: list[Section] = list(sections(replace(self.report, first_faults=[])))[len(self.opening) :]
        self.diff = build_diff(run, self.names) if run.settings.is_diff else None
        """A diff is shown by this alone. Its report describes only the matches that it starts from."""
        if self.diff:
            self.summary = self.diff.summary
            self.sections = list(
                diff_sections(self.diff, lambda each: f"/matches/{each.match}#deal={each.deal}&move={each.move}")
            )
        self.build_seconds = time.monotonic() - started

    @property
    def may_be_renewed(self) -> bool:
        return time.time() > self.taken + (1 + KEEP_FACTOR) * self.build_seconds

    @cached_property
    def charts(self) -> list[Chart]:
        if self.report.search:
            return tuning_charts(self._run, self.report.search)
        places = [self.names.index(bot.name) for bot in self.report.bots]
        return [] if self.diff else charts(self.report, self._run.scoring, self.history, places)


class Snapshots:
    """The latest snapshot of one run, renewed as the run is played."""

    def __init__(self, folder: Path, public: bool) -> None:
        self.folder = folder
        self._public = public
        self._lock = threading.Lock()
        with RunReader(folder) as run:
            self._latest = Snapshot(run, public)
        self._keys = MatchKeys(self._latest.settings.seed)

    def match_with_key(self, key: int) -> int | None:
        """Return the number of the match that the bots knew by this key."""
        found = self._keys.find(key, self._latest.index)
        return self._keys.find(key, self.fresh().index) if found is None else found

    def latest(self) -> Snapshot:
        is_worth_the_wait = self._latest.build_seconds < MAX_WAIT_SECONDS and self._latest.may_be_renewed
        return self.fresh() if is_worth_the_wait else self._latest

    def fresh(self) -> Snapshot:
        """Return a snapshot that holds all that was stored before this call."""
        asked = time.time()
        with self._lock:
            if self._latest.taken <= asked:
                with RunReader(self.folder) as run:
                    if _change_stamp(run) != self._latest.stamp:
                        self._latest = Snapshot(run, self._public)
            return self._latest

    def renew_if_due(self) -> None:
        """Renew a slow snapshot in the background, if it is due."""
        if self._latest.build_seconds >= MAX_WAIT_SECONDS and self._latest.may_be_renewed and not self._lock.locked():
            threading.Thread(target=self._renew, daemon=True).start()

    def _renew(self) -> None:
        with suppress(ArenaError):  # Any page that reads the store says what is wrong.
            self.fresh()
