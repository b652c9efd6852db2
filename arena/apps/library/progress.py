"""Turning the `progress` and `stop` arguments of a library call into a watcher."""

import threading
from collections.abc import Callable

from arena.apps.display import ProgressDisplay
from arena.tournament.watcher import LikelihoodRatio, Watcher

Progress = bool | Callable[[int, int], object] | Watcher
"""True shows progress and warnings on stderr. A function is called with the matches done and their total."""


class _CallbackWatcher(Watcher):
    def __init__(self, callback: Callable[[int, int], object]) -> None:
        super().__init__()
        self._callback = callback

    def progress(self, done: int, total: int, test: LikelihoodRatio | None = None) -> None:
        self._callback(done, total)


def watcher_for(progress: Progress, stop: threading.Event | None = None) -> Watcher:
    if isinstance(progress, Watcher):
        watcher = progress
    elif callable(progress):
        watcher = _CallbackWatcher(progress)
    else:
        watcher = ProgressDisplay() if progress else Watcher()
    watcher.stop = stop
    return watcher
