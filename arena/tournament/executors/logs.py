"""Gather the workers' logs and the runner's own into one file."""

import logging
import queue
import threading
from collections import deque
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from multiprocessing_logging import MultiProcessingHandler

from arena.core.text import printable_lines
from arena.tournament.executors.supervisor import private_logger

MAX_BYTES = 4 << 20
"""The size at which the log is rotated. One older file is kept."""


class _LogFile(RotatingFileHandler):
    def format(self, record: logging.LogRecord) -> str:
        return printable_lines(super().format(record))

    def handleError(self, record: logging.LogRecord) -> None:
        """Ignore the error, because the store reports a full disk, and does so once."""


class _Destination(logging.Handler):
    """A handler that buffers the first records until the run has a folder, and then writes to its file."""

    def __init__(self) -> None:
        super().__init__()
        self._early: deque[logging.LogRecord] = deque(maxlen=1000)
        self._file: _LogFile | None = None

    def open(self, path: Path) -> None:
        self._file = _LogFile(path, maxBytes=MAX_BYTES, backupCount=1, encoding="utf-8", delay=True)
        self._file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s [%(process)d] %(message)s"))

    def emit(self, record: logging.LogRecord) -> None:
        self._early.append(record)
        while self._file and self._early:
            self._file.emit(self._early.popleft())

    def close(self) -> None:
        if self._file:
            with suppress(OSError):
                self._file.close()


class _ThreadedHandler(MultiProcessingHandler):  # type: ignore[misc]
    """The handler of multiprocessing-logging, but on a queue between threads, since only threads feed it.

    Its own queue between processes would fix the start method of the caller's `multiprocessing`, and it ends by
    polling `qsize`, which is slow and which macOS lacks.
    """

    def __init__(self, destination: logging.Handler) -> None:
        logging.Handler.__init__(self)
        self.sub_handler = destination
        self._is_closed = False
        self.queue: queue.SimpleQueue[logging.LogRecord | None] = queue.SimpleQueue()
        self._receive_thread = threading.Thread(target=self._receive, daemon=True)
        self._receive_thread.start()

    def _receive(self) -> None:
        while (record := self.queue.get()) is not None:
            self.sub_handler.emit(record)

    def close(self) -> None:
        self.queue.put(None)
        super().close()


class RunLog:
    """A run's log file, with the `logger` that the runner writes to, for itself and on behalf of its workers."""

    def __init__(self) -> None:
        self._destination = _Destination()
        self._gatherer = _ThreadedHandler(self._destination)
        self.logger = private_logger(self._gatherer)

    def open(self, path: Path) -> None:
        self._destination.open(path)

    def close(self) -> None:
        self._gatherer.close()
