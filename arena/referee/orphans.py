"""Kill every process that a bot starts, so that none is left behind.

On Linux a subreaper inherits every orphan below it, in whatever session. So killing its children
until there are none ends the whole tree, however fast that forks.
"""

import ctypes
import os
import signal
from collections.abc import Callable
from contextlib import suppress

from arena.referee import usage

_SET_PARENT_DEATH_SIGNAL = 1
_SET_CHILD_SUBREAPER = 36
_GET_CHILD_SUBREAPER = 37
_prctl = ctypes.CDLL(None).prctl if usage.LINUX else None


def adopt_orphans() -> None:
    """Make this process a subreaper."""
    if _prctl:
        _prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def adopts_orphans() -> bool:
    """Return whether this process is a subreaper."""
    answer = ctypes.c_int()
    return bool(_prctl and not _prctl(_GET_CHILD_SUBREAPER, ctypes.byref(answer), 0, 0, 0) and answer.value)


def die_with_parent() -> None:
    if _prctl:
        _prctl(_SET_PARENT_DEATH_SIGNAL, int(signal.SIGKILL), 0, 0, 0)


def kill_tree(pid: int) -> None:
    """Kill a child that leads its own process group, and all that can be found below it."""
    members = usage.tree(pid)
    with suppress(OSError):
        os.killpg(pid, signal.SIGKILL)
    for member in members:
        with suppress(OSError):
            os.kill(member, signal.SIGKILL)


def kill_children(spare: Callable[[int], bool] = lambda pid: False) -> None:
    """Kill and reap this process's children, and the orphans that they leave to it."""
    unkillable: set[int] = set()
    while doomed := [pid for pid in usage.children(os.getpid()) if pid not in unkillable and not spare(pid)]:
        for pid in doomed:
            kill_tree(pid)
        for pid in doomed:
            try:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
            except OSError:
                unkillable.add(pid)  # It has changed its user, or is reaped already.
