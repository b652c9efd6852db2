"""The guard: a small parent of each worker, so that no bot outlives the worker and the caller need not clean up.

Both are subreapers, and each watches the other. Whichever is left when one dies kills all below it. The guard also
holds a lifeline from the supervisor, and ends the worker when that closes. Its arguments are the descriptors of the
tasks, the log and the lifeline.
"""

import gc
import os
import select
import signal
import socket
import sys
import threading
from contextlib import suppress
from typing import NoReturn

from arena.referee import orphans

PATIENCE_SECONDS = 0.5
"""The worker's time to end its own bots, which it does better than the guard where there are no subreapers."""


def main() -> NoReturn:
    tasks, log, lifeline = map(int, sys.argv[1:])
    for number in (signal.SIGINT, signal.SIGCHLD):
        signal.signal(number, signal.SIG_DFL)
    orphans.adopt_orphans()
    to_worker, to_guard = socket.socketpair()
    if worker := os.fork():
        to_guard.close()
        os.close(tasks)
        os.close(log)
        try:
            _guard(worker, to_worker, lifeline)
        finally:
            orphans.kill_children()  # This is reached only if the guard itself fails.
    to_worker.close()
    os.close(lifeline)
    _work(to_guard, tasks, log)


def _guard(worker: int, link: socket.socket, lifeline: int) -> NoReturn:
    """Wait until the worker dies or the lifeline closes, then kill all that is left and exit as the worker did."""
    # Descriptors that a busy caller passed on can be too high for `select`.
    ends = select.poll()
    ends.register(link, select.POLLIN)
    ends.register(lifeline, select.POLLIN)
    ends.poll()
    ends.unregister(lifeline)
    with suppress(OSError):
        link.shutdown(socket.SHUT_WR)
    if not ends.poll(1000 * PATIENCE_SECONDS):
        os.kill(worker, signal.SIGKILL)
    _, wait_status = os.waitpid(worker, 0)
    status = os.waitstatus_to_exitcode(wait_status)
    orphans.kill_children()
    if status < 0:
        os.kill(os.getpid(), -status)  # The supervisor reports how the worker ended.
    os._exit(status)


def _work(link: socket.socket, tasks: int, log: int) -> NoReturn:
    """Serve tasks, and kill all bots on a signal or when the link to the guard closes."""

    def leave(*signal_and_frame: object) -> NoReturn:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        orphans.kill_children()
        os._exit(0)

    def watch() -> None:
        with suppress(OSError):
            link.recv(1)
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)

    orphans.adopt_orphans()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, leave)
    threading.Thread(target=watch, daemon=True).start()
    gc.disable()  # The worker collects only between its tasks.
    # These are imported after the fork, so that the guard stays small.
    from multiprocessing.connection import Connection

    from arena.tournament.executors.worker import serve

    try:
        serve(Connection(tasks), Connection(log))
    finally:
        leave()
