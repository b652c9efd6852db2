"""A fork server for Python bots: forking a template process saves starting an interpreter and its imports.

The fork has the same pipes, limits, parent and process group as a process from `spawn`. This needs a subreaper, and so
works only on Linux.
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
"""The modules preloaded for a bot that imports the arena. They start no thread and read no setting."""
PATIENCE_SECONDS = 30
POLL_SECONDS = 0.0005
_IMPORTS_ARENA = re.compile(rb"^(from|import) arena\b", re.MULTILINE)
_PLAIN_FLAG = re.compile("-[BOSsu]+")


class ForkedProcess:
    """A forked bot, with the part of `Popen`'s interface that the arena uses."""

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
    """The worker's handle on one process that runs template.py."""

    def __init__(self, launch: Launch) -> None:
        self._socket, other_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._socket.settimeout(PATIENCE_SECONDS)
        with other_end:
            self.process = spawn(launch, other_end.fileno())

    def fork(self, launch: Launch, script_index: int) -> ForkedProcess:
        """Start a bot. Raise OSError or ValueError if the template does not answer."""
        to_close: list[int] = []
        try:
            for _ in range(3):
                to_close += os.pipe()
            child_stdin, stdin, stdout, child_stdout, stderr, child_stderr = to_close
            child_ends = [child_stdin, child_stdout, child_stderr]
            message = json.dumps([launch.command, script_index, launch.folder]).encode()
            socket.send_fds(self._socket, [message], child_ends)
            pid = int(self._socket.recv(20))
            if not self._socket.recv(1):  # This byte says that the fork has become this process's child.
                raise ConnectionError
            to_close = child_ends
            return ForkedProcess(pid, stdin, stdout, stderr)
        finally:
            for descriptor in to_close:
                os.close(descriptor)

    def close(self) -> None:
        with self._socket, self.process:
            self.process.kill()


class Forks:
    """The templates: one for each set of flags, imports and limits that Python bots are started with."""

    def __init__(self) -> None:
        self._templates: dict[object, _Template] = {}
        # What Python makes of these settings depends on the folder in which it starts.
        paths = os.environ.get("PYTHONPATH") or os.sep
        is_plain = all(map(os.path.isabs, paths.split(os.pathsep))) and not os.environ.get("PYTHONSAFEPATH")
        self._is_possible = is_plain and orphans.adopts_orphans()

    def start(self, launch: Launch) -> Child:
        """Fork a bot if it is a script for the Python that the arena gives it, and otherwise `spawn` it."""
        if self._is_possible and (script_index := _script_index(launch)):
            with suppress(OSError, ValueError):
                return self._copy(launch, script_index)
        return spawn(launch)

    def _copy(self, launch: Launch, script_index: int) -> ForkedProcess:
        uses_sdk = _IMPORTS_ARENA.search(Path(launch.folder, launch.command[script_index]).read_bytes())
        preloaded = ("random", *SDK) if uses_sdk else ("random",)  # `random` reseeds itself at a fork.
        command = (*launch.command[:script_index], TEMPLATE, *preloaded)
        key = command, launch.memory_mb, *launch.environment.items()
        if key not in self._templates:
            self._templates[key] = _Template(launch._replace(command=command))
        try:
            return self._templates[key].fork(launch, script_index)
        except (OSError, ValueError):
            self._templates.pop(key).close()
            raise

    def pids(self) -> set[int]:
        return {template.process.pid for template in self._templates.values()}

    def close(self) -> None:
        while self._templates:
            self._templates.popitem()[1].close()


def _script_index(launch: Launch) -> int | None:
    """Return the index of the script in the command, or None if the command cannot be forked from a template."""
    if launch.command[0] != launch.python or launch.user is not None or launch.reads is not None:
        return None
    if launch.environment.get("PYTHONSAFEPATH"):
        return None
    for script_index, word in enumerate(launch.command[1:], 1):
        if not _PLAIN_FLAG.fullmatch(word):
            return script_index if word.endswith(".py") else None
    return None
