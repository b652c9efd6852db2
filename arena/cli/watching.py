"""A run as the person at the terminal sees it: progress, warnings, and Ctrl-C."""

import shlex
import signal
import sys
from pathlib import Path
from time import monotonic
from typing import Any, Self

from arena.cli import console
from arena.games.registry import COMPILED
from arena.text import counted

LINE_SECONDS = 10
"""Between progress lines, where stderr is no terminal."""
_BAR = "{percentage:3.0f}% |{bar}| {n:,}/{total:,} matches, {elapsed} gone, {remaining} left"


class TerminalWatcher:
    def __init__(self) -> None:
        self.interrupted = False
        self._bar: Any = None
        self._started = self._last_line = monotonic()
        self._done_at_start: int | None = None
        self._where = ""

    def __enter__(self) -> Self:
        # They stay in place afterwards, so that a second Ctrl-C does not cut off the tables.
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # Respect nohup.
                signal.signal(number, self._interrupt)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def warn(self, message: str) -> None:
        if self._bar is not None:
            self._bar.clear()
        console.warn(message)

    def begin(self, folder: Path, workers: int) -> None:
        if not COMPILED:
            self.warn(
                "the engine is not compiled, as the install found no C compiler. Results are the same, but slower."
            )
        self._where = f"with {counted(workers, 'worker')} into {folder}"

    def progress(self, done: int, total: int) -> None:
        now = monotonic()
        if self._done_at_start is None:
            self._done_at_start, self._started, self._last_line = done, now, now
            console.tell(f"Playing {counted(total - done, 'match')} {self._where}")
            if sys.stderr.isatty():
                from tqdm import tqdm

                self._bar = tqdm(
                    total=total, initial=done, bar_format=_BAR, leave=False, smoothing=0, miniters=1, dynamic_ncols=True
                )
        elif self._bar is not None:
            self._bar.total = max(total, 1)
            self._bar.update(done - self._bar.n)
        elif now - self._last_line >= LINE_SECONDS and done > self._done_at_start:
            self._last_line = now
            minutes, seconds = divmod(round((total - done) * (now - self._started) / (done - self._done_at_start)), 60)
            console.tell(f"{done:,}/{total:,} matches, {minutes:02}:{seconds:02} left")

    def conclude(self, folder: Path | None, form: str) -> int:
        """Print the tables, and give the exit status."""
        if folder is None:
            console.tell("Interrupted before any match was played.")
            return console.INTERRUPTED
        stopped_early = self.interrupted
        console.print_report(folder, form)
        if stopped_early:
            sys.stdout.flush()
            console.tell(f"Interrupted. To finish the run: arena resume {shlex.quote(str(folder))}")
        return console.INTERRUPTED if stopped_early else 0

    def _interrupt(self, *signal_and_frame: object) -> None:
        self.interrupted = True
