"""A template is a Python that has done the usual imports, and that forks a copy of itself for each bot to be started.

It is run as a script, with the flags of those bots and with the modules to import as its arguments. Its stdin is a
socket from the worker, where each message brings a command, a folder and three pipes. It never runs a bot's code and is
never shown a card, so no copy knows more than a new process would.
"""

import sys

del sys.path[0]  # The files beside this one must not pass for the standard library's.
_AT_START = set(sys.modules)

import atexit
import ctypes
import gc
import json
import os
import socket
from contextlib import suppress
from importlib import import_module
from importlib.machinery import SourceFileLoader
from types import ModuleType

MESSAGE_BYTES = 1 << 16
SET_PARENT_DEATH_SIGNAL = 1
SET_CHILD_SUBREAPER = 36
SIGKILL = 9

prctl = ctypes.CDLL(None).prctl


def next_copy() -> tuple[list[str], int, str]:
    """Serve the worker. This returns only in a copy, with its command, the script's place in that, and its folder."""
    with socket.socket(fileno=os.dup(0)) as worker:
        while True:
            message, pipes, *_ = socket.recv_fds(worker, MESSAGE_BYTES, 3)
            if not message:
                os._exit(0)
            gate, opener = os.pipe()
            if not (go_between := os.fork()):
                break
            for descriptor in (*pipes, gate):
                os.close(descriptor)
            if os.waitpid(go_between, 0)[1]:
                os._exit(1)
            os.close(opener)
            worker.send(b".")  # The copy is the worker's child by now.
        # The go-between ends at once, which leaves the copy to the worker as a child like any other.
        if copy := os.fork():
            os.setpgid(copy, copy)
            worker.send(b"%d" % copy)
            os._exit(0)
    os.close(opener)
    for standard, pipe in enumerate(pipes):
        os.dup2(pipe, standard)
        os.close(pipe)
    command, place, folder = json.loads(message)
    os.read(gate, 1)  # Any earlier, the parent whose death is to end the copy would be the go-between.
    os.close(gate)
    prctl(SET_PARENT_DEATH_SIGNAL, SIGKILL, 0, 0, 0)
    prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    return command, place, folder


def run(command: list[str], place: int, preloaded: set[str]) -> None:
    """Run a script as the command would. Wherever that could differ, the command itself takes over."""
    path = os.path.join(os.getcwd(), command[place])
    beside = os.path.dirname(os.path.realpath(path))
    code = None
    with suppress(Exception), open(path, "rb") as file:
        if preloaded.isdisjoint(name.partition(".")[0] for name in os.listdir(beside)):
            code = compile(file.read(), path, "exec")
    if code is None:
        os.execv(command[0], command)
    sys.path.insert(0, beside)
    sys.argv = command[place:]
    sys.orig_argv = command
    script = sys.modules["__main__"] = ModuleType("__main__")
    loader = SourceFileLoader("__main__", path)
    builtins = sys.modules["builtins"]
    vars(script).update(__file__=path, __cached__=None, __loader__=loader, __builtins__=builtins, __annotations__={})
    try:
        exec(code, vars(script))
    except Exception as error:
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next  # This frame is not the bot's.
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(1)


def main() -> None:
    prctl(SET_CHILD_SUBREAPER, 0, 0, 0, 0)
    with suppress(ImportError):  # A flag such as -S hides the arena.
        for name in sys.argv[1:]:
            import_module(name)
    preloaded = {name.partition(".")[0] for name in sys.modules.keys() - _AT_START}
    gc.freeze()  # A collection in a copy would touch, and so duplicate, all the memory that it shares.
    atexit.register(gc.unfreeze)  # What is frozen may come to hold a bot's files, which must be flushed.
    command, place, folder = next_copy()
    os.chdir(folder)
    run(command, place, preloaded)


if __name__ == "__main__":
    main()
