"""The queue of a server's reviews. They run one at a time in a thread, so that play and pages stay quick."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

from arena.core.errors import ArenaError
from arena.tournament.watcher import LikelihoodRatio, Watcher

ResultT = TypeVar("ResultT")
ReviewState = Literal["waiting", "judging", "done", "failed"]


@dataclass(eq=False)
class ReviewJob(Generic[ResultT]):
    """One review in the queue. The queue's thread sets `result` or `error` before the final `state`."""

    state: ReviewState = "waiting"
    progress: float = 0.0
    """The fraction that is done, rounded to hundredths."""
    result: ResultT | None = None
    error: str | None = None
    stop: threading.Event = field(default_factory=threading.Event)
    """Setting this cancels the review."""

    @property
    def pending(self) -> bool:
        return self.state in ("waiting", "judging")


class _JobWatcher(Watcher):
    def __init__(self, job: ReviewJob[ResultT], on_change: Callable[[], object]) -> None:
        super().__init__()
        self._job = job
        self._on_change = on_change
        self.stop = job.stop

    def progress(self, done: int, total: int, test: LikelihoodRatio | None = None) -> None:
        self._job.progress = round(done / max(total, 1), 2)
        self._on_change()


class ReviewQueue:
    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1)
        self._stop_current = threading.Event()
        self._closed = False

    def submit(
        self, review: Callable[[Watcher], ResultT], on_change: Callable[[], object] = lambda: None
    ) -> ReviewJob[ResultT]:
        """Queue a call of `review`. `on_change` is called in the queue's thread as it progresses, and at its end."""
        job = ReviewJob[ResultT]()
        self._executor.submit(self._run, job, review, on_change)
        return job

    def close(self) -> None:
        """Drop the waiting reviews, stop the current one, and wait for it."""
        self._closed = True
        self._stop_current.set()
        self._executor.shutdown(cancel_futures=True)

    def _run(
        self, job: ReviewJob[ResultT], review: Callable[[Watcher], ResultT], on_change: Callable[[], object]
    ) -> None:
        self._stop_current = job.stop  # This comes before the test, so that `close` cannot miss a job as it starts.
        if self._closed or job.stop.is_set():
            return
        job.state = "judging"
        try:
            job.result = review(_JobWatcher(job, on_change))
        except ArenaError as error:
            job.error = str(error)
        finally:
            job.state = "failed" if job.result is None else "done"
            on_change()
