"""Measure a bot's time and memory over its whole process tree, from /proc or else with psutil."""

import os
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

LINUX = sys.platform == "linux"
_TICK = 1 / os.sysconf("SC_CLK_TCK")
_LISTS_CHILDREN = os.access(f"/proc/{os.getpid()}/task/{os.getpid()}/children", os.R_OK)
# The indices in `_stat` of cutime and cstime: the CPU time of the children that a process has reaped.
_REAPED_USER_TICKS = 13
_REAPED_SYSTEM_TICKS = 14


@dataclass(slots=True)
class Usage:
    cpu: float = 0.0
    """The CPU time in seconds, including all threads and children."""
    waited: float = 0.0
    """The seconds spent waiting for a core. The kernel adds each wait only when it ends."""
    runnable: bool = False
    """Whether any thread is running or waiting for a core."""


def children(pid: int) -> list[int]:
    if not LINUX:
        import psutil

        with suppress(psutil.Error):
            return [child.pid for child in psutil.Process(pid).children()]
        return []
    if _LISTS_CHILDREN:
        return [int(child) for task in _tasks(pid) for child in _read(f"{task}/children").split()]
    parent = [b"%d" % pid]
    return [int(name) for name in _names("/proc") if name.isdigit() and _stat(f"/proc/{name}")[1:2] == parent]


def tree(pid: int) -> list[int]:
    """Return a process and its descendants, parents first."""
    pids = [pid]
    for member in pids:
        pids.extend(children(member))
    return pids


def threads(pids: list[int]) -> list[int]:
    """Return the ids of all the threads of these processes, on Linux."""
    return [int(name) for pid in pids for name in _names(f"/proc/{pid}/task")]


def time_used(pids: list[int]) -> Usage:
    if not LINUX:
        return _portable_time_used(pids)
    usage = Usage()
    for pid in pids:
        with suppress(OSError, IndexError):
            # This id names the process's own CPU clock, which is exact and remembers ended threads.
            usage.cpu += time.clock_gettime(~pid << 3 | 2)
            fields = _stat(f"/proc/{pid}")
            usage.cpu += (int(fields[_REAPED_USER_TICKS]) + int(fields[_REAPED_SYSTEM_TICKS])) * _TICK
        for task in _tasks(pid):
            usage.waited += _core_wait(task)
            usage.runnable |= _stat(task)[:1] == [b"R"]
    return usage


def own_core_wait() -> float:
    """Return the seconds that the calling thread has waited for a core, or 0 where the system does not say."""
    return _core_wait("/proc/thread-self")


def core_wait(pid: int) -> float:
    return _core_wait(f"/proc/{pid}")


def memory_kb(pids: list[int], limit_mb: int) -> int:
    """Return the resident memory of the processes together, or the peak of one of them if that is over the limit.

    Below the limit, pages that they share are counted once for each.
    """
    if not LINUX:
        return _portable_resident(pids) >> 10
    limit_kb = limit_mb << 10
    statuses = [_read(f"/proc/{pid}/status") for pid in pids]
    if (peak := max((_field(status, b"VmHWM:") for status in statuses), default=0)) > limit_kb:
        return peak
    if (resident := sum(_field(status, b"VmRSS:") for status in statuses)) <= limit_kb:
        return resident
    # Forked children share pages. The proportional set size splits them fairly, but is slow to read, so it comes last.
    shares = [_field(_read(f"/proc/{pid}/smaps_rollup"), b"Pss:") for pid in pids]
    return sum(share or _field(status, b"VmRSS:") for share, status in zip(shares, statuses, strict=True))


def _read(path: str) -> bytes:
    """Return the contents of a file of /proc, or b"" if its process has gone."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""


def _names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _tasks(pid: int) -> list[str]:
    return [f"/proc/{pid}/task/{name}" for name in _names(f"/proc/{pid}/task")]


def _stat(folder: str) -> list[bytes]:
    """Return the fields of `stat` after the program's name, which may itself hold spaces and brackets."""
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def _core_wait(folder: str) -> float:
    fields = _read(f"{folder}/schedstat").split()
    return int(fields[1]) / 1e9 if fields else 0.0


def _field(text: bytes, label: bytes) -> int:
    words = text.partition(b"\n" + label)[2].split(None, 1)
    return int(words[0]) if words else 0


def _portable_time_used(pids: list[int]) -> Usage:
    import psutil

    usage = Usage()
    for pid in pids:
        with suppress(psutil.Error):
            usage.cpu += sum(psutil.Process(pid).cpu_times()[:4])
    return usage


def _portable_resident(pids: list[int]) -> int:
    import psutil

    total = 0
    for pid in pids:
        with suppress(psutil.Error):
            total += psutil.Process(pid).memory_info().rss
    return total
