"""Cooperative cancellation: Dask cannot stop a running task, so the task asks whether its result is still wanted."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

ASKING_SECONDS = 1.0


@contextmanager
def watching_cancellation() -> Iterator[Callable[[], bool]]:
    """Yield a function that says whether the task of this thread is still wanted. The function never blocks."""
    from distributed import get_worker

    worker: Any = get_worker()
    dropped = asyncio.run_coroutine_threadsafe(
        _until_dropped(worker, worker.get_current_task()), worker.loop.asyncio_loop
    )
    try:
        yield lambda: not dropped.done() and worker.status.name not in ("closing", "closed", "failed")
    finally:
        dropped.cancel()


async def _until_dropped(worker: Any, key: str) -> None:
    """Ask the scheduler what `Client.processing` asks. A worker may lack the certificate for a client of its own."""
    while True:
        await asyncio.sleep(ASKING_SECONDS)
        with suppress(OSError):  # A worker that loses its scheduler for good closes.
            if key not in (await worker.scheduler.processing(workers=[worker.address]))[worker.address]:
                return
