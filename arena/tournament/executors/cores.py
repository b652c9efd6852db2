"""The system's limits on this process's cores and open files."""

import math
import os
import resource
import sys
from contextlib import suppress
from pathlib import Path

from arena.referee import usage

_CGROUPS = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *_quotas()])


def cores_for(workers: int) -> list[int | None]:
    """Return the core to pin each worker and its bots to, or None for each unless there are as many cores as workers.

    A worker and its bots take turns, and on one core they hand over without waking another.
    """
    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
    return list(cores) if len(cores) == workers else [None] * workers


def pin_to_core(core: int | None) -> None:
    """Pin this process and all its descendants to a core."""
    if core is not None and sys.platform == "linux":
        for thread in usage.threads(usage.tree(os.getpid())):
            with suppress(OSError):
                os.sched_setaffinity(thread, {core})


def _quotas() -> list[int]:
    """Return the cgroups' CPU limits, in cores. A container may see all its host's cores but get the time of a few."""
    found = []
    with suppress(OSError, ValueError):
        own = _CGROUPS / Path("/proc/self/cgroup").read_text().rpartition("::/")[2].strip()
        limits = [folder / "cpu.max" for folder in (own, *own.parents) if folder.is_relative_to(_CGROUPS)]
        found += [limit.read_text().split() for limit in limits if limit.exists()]
    with suppress(OSError):
        found.append([(_CGROUPS / "cpu" / f"cpu.cfs_{part}_us").read_text().strip() for part in ("quota", "period")])
    return [math.ceil(int(quota) / int(period)) for quota, period in found if quota.isdigit()]


def allow_open_files(count: int) -> None:
    """Raise the soft limit on open files to `count`, as far as the hard limit allows."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft != resource.RLIM_INFINITY and soft < count:
        new_soft = count if hard == resource.RLIM_INFINITY else min(count, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (new_soft, hard))
