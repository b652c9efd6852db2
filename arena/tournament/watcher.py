"""The observer that is told how the play goes, and may ask it to stop."""

import threading
from pathlib import Path
from typing import NamedTuple


class LikelihoodRatio(NamedTuple):
    """A sequential test's log-likelihood ratio `llr`, and the bounds between which the test goes on."""

    llr: float
    low: float
    high: float


class Watcher:
    """A watcher that shows nothing, and only keeps the warnings. The apps have subclasses that show progress."""

    def __init__(self) -> None:
        self.warnings: list[str] = []
        self.folder: Path | None = None
        """The folder in which the play is stored, once it has begun."""
        self.stop: threading.Event | None = None
        """Another thread may set this event to interrupt the play."""
        self.total_is_budget = False
        """Whether the total given to `progress` is only a budget."""
        self.raises_on_signal = False
        """Whether a signal raises KeyboardInterrupt. Work that does not poll `interrupted` sets this."""

    @property
    def interrupted(self) -> bool:
        return self.stop is not None and self.stop.is_set()

    def tell(self, message: str) -> None:
        """Report a step that has no progress to count."""

    def warn(self, message: str) -> None:
        self.warnings.append(message)

    def begin(self, folder: Path | None, workers: int) -> None:
        self.folder = folder

    def progress(self, done: int, total: int, test: LikelihoodRatio | None = None) -> None:
        """Report how many matches are done. The total falls with a disqualification, and is a budget for a `test`."""

    def close(self) -> None:
        """Clear away any display, as the play has ended."""
