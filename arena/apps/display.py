"""Progress and warnings on stderr, for the commands and for a caller that asks for them."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import Any
from weakref import WeakSet

from arena.core.installation import why_not_compiled
from arena.core.progress import NEW_METER
from arena.core.text import counted, printable_lines
from arena.tournament.watcher import LikelihoodRatio, Watcher

LINE_INTERVAL_SECONDS = 10
"""The time between progress lines when stderr is not a terminal."""
QUIET_SECONDS = 1.0
"""The time for which reading shows no bar, as it is usually over by then."""
GAUGE_WIDTH = 21


def tell(message: str) -> None:
    """Write a line to stderr. A closed terminal must not stop a run."""
    with suppress(OSError):
        print(printable_lines(message), file=sys.stderr, flush=True)


def warn(message: str) -> None:
    tell(f"Warning: {message}")


def _gauge(test: LikelihoodRatio) -> str:
    """Draw a sequential test's log-likelihood ratio between its bounds: `not better |-----+--o--| better`."""

    def column(llr: float) -> int:
        return round((GAUGE_WIDTH - 1) * min(max((llr - test.low) / (test.high - test.low), 0), 1))

    marks = {column(0): "+", column(test.llr): "o"}
    return f"not better |{''.join(marks.get(at, '-') for at in range(GAUGE_WIDTH))}| better, LLR {test.llr:+.2f}"


def _new_bar(done: int, total: int, units: str, remaining_label: str, test: LikelihoodRatio | None) -> Any:
    from tqdm import tqdm

    bar_format = "{percentage:3.0f}% |{bar}| {n:,}/{total:,} {unit}, {elapsed} gone, {remaining} " + remaining_label
    return tqdm(
        desc=_gauge(test) if test else "",
        bar_format="{desc}, {n:,} {unit}, {elapsed}" if test else bar_format,
        total=total,
        initial=done,
        unit=units,
        leave=False,
        smoothing=0,
        miniters=1,
        dynamic_ncols=True,
    )


class ProgressDisplay(Watcher):
    """A watcher that draws a bar on a terminal, and elsewhere writes a line now and then."""

    def __init__(self, doing: str = "Playing", unit: str = "match", total_is_budget: bool = False) -> None:
        """Name the work and its unit. With `total_is_budget`, the total is shown as only a budget."""
        super().__init__()
        self._doing = doing
        self._unit = unit
        self.total_is_budget = total_is_budget
        self._bar: Any = None
        self._started = monotonic()
        self._last_line = self._started
        self._done_at_start: int | None = None
        self._where = ""

    @property
    def _remaining_label(self) -> str:
        return "left at most" if self.total_is_budget else "left"

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None
        self._done_at_start = None

    def tell(self, message: str) -> None:
        tell(message)

    def warn(self, message: str) -> None:
        if self._bar is not None:
            self._bar.clear()
        super().warn(message)
        warn(message)

    def begin(self, folder: Path | None, workers: int) -> None:
        from arena.games.registry import COMPILED

        super().begin(folder, workers)
        self.close()
        if not COMPILED:
            self.warn(
                f"the engine is not compiled: {why_not_compiled()}. Results are the same, but searching bots and "
                "measuring luck (`luck: true`, or `compare` without --no-luck) are many times slower."
            )
        self._where = f"with {counted(workers, 'worker')}" + (f" into {folder}" if folder else "")

    def progress(self, done: int, total: int, test: LikelihoodRatio | None = None) -> None:
        now = monotonic()
        if self._done_at_start is None:
            self._done_at_start = done
            self._started = now
            self._last_line = now
            self._announce(total - done, bool(test))
            if sys.stderr.isatty():
                plural_unit = counted(2, self._unit).removeprefix("2 ")
                self._bar = _new_bar(done, total, plural_unit, self._remaining_label, test)
        elif self._bar is not None:
            self._bar.total = max(total, 1)
            if test:
                self._bar.set_description_str(_gauge(test), refresh=False)
            self._bar.update(done - self._bar.n)
        elif now - self._last_line >= LINE_INTERVAL_SECONDS and done > self._done_at_start:
            self._last_line = now
            seconds_left = (total - done) * (now - self._started) / (done - self._done_at_start)
            minutes, seconds = divmod(round(seconds_left), 60)
            if test:
                tell(f"{_gauge(test)}, {counted(done, self._unit)}")
            else:
                tell(f"{done:,}/{counted(total, self._unit)}, {minutes:02}:{seconds:02} {self._remaining_label}")

    def _announce(self, left: int, has_test: bool) -> None:
        limit = "up to " if has_test or self.total_is_budget else ""
        tell(f"{self._doing} {limit}{counted(left, self._unit)} {self._where}")


class _ReadingDisplay(ProgressDisplay):
    """The progress of a pass over stored matches. It stays out of sight unless the pass is long."""

    def __init__(self, unit: str) -> None:
        super().__init__("Reading", unit)
        # A server's other threads read for its visitors, and not for whoever is at the terminal.
        self._is_wanted = threading.current_thread() is threading.main_thread()
        self._shown_from = monotonic() + QUIET_SECONDS

    def progress(self, done: int, total: int, test: LikelihoodRatio | None = None) -> None:
        if self._is_wanted and monotonic() >= self._shown_from:
            super().progress(done, total)

    def _announce(self, left: int, has_test: bool) -> None:
        """Leave no line behind."""


@contextmanager
def reading_shown() -> Iterator[None]:
    """Show the progress of every long pass over stored matches. A bar is cleared even if its pass ends in an error."""
    displays = WeakSet[ProgressDisplay]()

    def new_display(unit: str) -> ProgressDisplay:
        displays.add(display := _ReadingDisplay(unit))
        return display

    token = NEW_METER.set(new_display)
    try:
        yield
    finally:
        NEW_METER.reset(token)
        for display in list(displays):
            display.close()
