"""The fork server's template: a Python that has done the usual imports, and forks itself for each bot to be started.

It is run as a script, with the flags of those bots and with the modules to import as its arguments. Its stdin is a
socket from the worker, on which each message brings a command, a folder and three pipes. It never runs a bot's code and
is never shown a card, so no fork knows more than a new process would.
"""

import sys

del sys.path[0]  # The files beside this one must not pass for the standard library's.
_AT_START = set(sys.modules)
_SCRIPT_GLOBALS = set(globals())  # Which names a script begins with depends on the version of Python.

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


def serve_forks() -> tuple[list[str], int, str]:
    """Serve the worker. Return only in a bot's process, with its command, the script's index in that, and its folder.

    Each bot is a double fork: the intermediate process exits at once, so that the worker, a subreaper, adopts the bot.
    """
    with socket.socket(fileno=os.dup(0)) as worker:
        while True:
            message, pipes, *_ = socket.recv_fds(worker, MESSAGE_BYTES, 3)
            if not message:
                os._exit(0)
            adopted_read, adopted_write = os.pipe()  # Closing this pipe tells the bot that it has been adopted.
            intermediate = os.fork()
            if intermediate == 0:
                break
            for descriptor in (*pipes, adopted_read):
                os.close(descriptor)
            _, status = os.waitpid(intermediate, 0)
            if status:
                os._exit(1)
            os.close(adopted_write)
            worker.send(b".")  # The bot is the worker's child by now.
        if bot := os.fork():
            os.setpgid(bot, bot)
            worker.send(b"%d" % bot)
            os._exit(0)
    os.close(adopted_write)
    for standard, pipe in enumerate(pipes):
        os.dup2(pipe, standard)
        os.close(pipe)
    command, script_index, folder = json.loads(message)
    # Set before the adoption, the parent-death signal would fire when the intermediate process exits.
    os.read(adopted_read, 1)
    os.close(adopted_read)
    prctl(SET_PARENT_DEATH_SIGNAL, SIGKILL, 0, 0, 0)
    prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    return command, script_index, folder


def run(command: list[str], script_index: int, preloaded: set[str]) -> None:
    """Run a script as the command would. If it does not compile, or shadows a preloaded module, exec the command."""
    path = os.path.join(os.getcwd(), command[script_index])
    beside = os.path.dirname(os.path.realpath(path))
    code = None
    with suppress(Exception), open(path, "rb") as file:
        if preloaded.isdisjoint(name.partition(".")[0] for name in os.listdir(beside)):
            code = compile(file.read(), path, "exec")
    if code is None:
        os.execv(command[0], command)
    sys.path.insert(0, beside)
    sys.argv = command[script_index:]
    sys.orig_argv = command
    script = ModuleType("__main__")
    sys.modules["__main__"] = script
    loader = SourceFileLoader("__main__", path)
    builtins = sys.modules["builtins"]
    vars(script).update(__file__=path, __cached__=None, __loader__=loader, __builtins__=builtins, __annotations__={})
    for name in vars(script).keys() - _SCRIPT_GLOBALS:
        delattr(script, name)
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
    gc.freeze()  # A collection in a fork would touch, and so duplicate, all the memory that it shares.
    atexit.register(gc.unfreeze)  # What is frozen may come to hold a bot's files, which must be flushed.
    command, script_index, folder = serve_forks()
    os.chdir(folder)
    run(command, script_index, preloaded)


if __name__ == "__main__":
    main()
