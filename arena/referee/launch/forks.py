"""A Python bot is started as a copy of a template, which saves starting an interpreter and its imports.

The copy has the same pipes, limits, parent and process group as one from `spawn`. This needs a subreaper, so Linux.
"""

import json
import os
import re
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from arena.referee import orphans
from arena.referee.launch.command import Launch, spawn

TEMPLATE = str(Path(__file__).with_name("template.py"))
SDK = "arena.sdk", "arena.games.skopa.rules.view", "arena.games.preferans.rules.view"
"""These modules start no thread and read no setting. They are loaded only for a bot that imports the arena."""
PATIENCE_SECONDS = 30
POLL_SECONDS = 0.0005
_IMPORTS_ARENA = re.compile(rb"^(from|import) arena\b", re.MULTILINE)
_PLAIN_FLAG = re.compile("-[BOSsu]+")


class ForkedProcess:
    """A copy has what the arena uses of a `Popen`."""

    def __init__(self, pid: int, stdin: int, stdout: int, stderr: int) -> None:
        self.pid = pid
        self.returncode: int | None = None
        self.stdin = os.fdopen(stdin, "wb", 0)
        self.stdout = os.fdopen(stdout, "rb", 0)
        self.stderr = os.fdopen(stderr, "rb", 0)

    def poll(self) -> int | None:
        return self._reap(os.WNOHANG)

    def wait(self, timeout: float | None = None) -> int | None:
        if timeout is not None and self.poll() is None:
            time.sleep(min(timeout, POLL_SECONDS))
        return self._reap(0 if timeout is None else os.WNOHANG)

    def _reap(self, flags: int) -> int | None:
        if self.returncode is None:
            pid, status = os.waitpid(self.pid, flags)
            self.returncode = os.waitstatus_to_exitcode(status) if pid else None
        return self.returncode


Child = subprocess.Popen[bytes] | ForkedProcess


class _Template:
    def __init__(self, launch: Launch) -> None:
        self._socket, other_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._socket.settimeout(PATIENCE_SECONDS)
        with other_end:
            self.process = spawn(launch, other_end.fileno())

    def copy(self, launch: Launch, place: int) -> ForkedProcess:
        """Raise OSError or ValueError if the template does not answer."""
        descriptors: list[int] = []
        try:
            for _ in range(3):
                descriptors += os.pipe()
            reads, stdin, stdout, writes, stderr, logs = descriptors
            message = json.dumps([launch.command, place, launch.folder]).encode()
            socket.send_fds(self._socket, [message], [reads, writes, logs])
            pid = int(self._socket.recv(20))
            if not self._socket.recv(1):
                raise ConnectionError
            descriptors = [reads, writes, logs]
            return ForkedProcess(pid, stdin, stdout, stderr)
        finally:
            for descriptor in descriptors:
                os.close(descriptor)

    def close(self) -> None:
        with self._socket, self.process:
            self.process.kill()


class Forks:
    """This keeps a template for each set of flags, imports and limits that Python bots are started with."""

    def __init__(self) -> None:
        self._templates: dict[object, _Template] = {}
        # What Python makes of these settings depends on the folder in which it starts.
        paths = os.environ.get("PYTHONPATH") or os.sep
        is_plain = all(map(os.path.isabs, paths.split(os.pathsep))) and not os.environ.get("PYTHONSAFEPATH")
        self._is_possible = is_plain and orphans.adopts_orphans()

    def start(self, launch: Launch) -> Child:
        """Start a bot as a copy if it is a script for the Python that the arena gives it, and else as `spawn` does."""
        if self._is_possible and (place := _place_of_script(launch)):
            with suppress(OSError, ValueError):
                return self._copy(launch, place)
        return spawn(launch)

    def _copy(self, launch: Launch, place: int) -> ForkedProcess:
        uses_sdk = _IMPORTS_ARENA.search(Path(launch.folder, launch.command[place]).read_bytes())
        command = *launch.command[:place], TEMPLATE, "random", *(SDK if uses_sdk else ())  # `random` reseeds at a fork.
        key = command, launch.memory_mb, *launch.environment.items()
        if key not in self._templates:
            self._templates[key] = _Template(launch._replace(command=command))
        try:
            return self._templates[key].copy(launch, place)
        except (OSError, ValueError):
            self._templates.pop(key).close()
            raise

    def pids(self) -> set[int]:
        return {template.process.pid for template in self._templates.values()}

    def close(self) -> None:
        while self._templates:
            self._templates.popitem()[1].close()


def _place_of_script(launch: Launch) -> int | None:
    if launch.command[0] != launch.python or launch.user is not None or launch.reads is not None:
        return None
    if launch.environment.get("PYTHONSAFEPATH"):
        return None
    for place, word in enumerate(launch.command[1:], 1):
        if not _PLAIN_FLAG.fullmatch(word):
            return place if word.endswith(".py") else None
    return None
