"""Find out whether bots can be confined on this machine and, if not, what would allow it."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from arena.core.errors import ArenaError
from arena.core.text import listed, quoted
from arena.referee import usage
from arena.referee.botlog import as_text
from arena.referee.launch import runtimes
from arena.referee.launch.command import Launch, spawn
from arena.referee.launch.mounts import Mounts
from arena.referee.setup import TRUST_ADVICE, Bot, Limits

OLDEST_BWRAP = (0, 8)
PATIENCE_SECONDS = 30
KERNEL_SETTINGS = Path("/proc/sys")
_CAP_SYS_ADMIN = 21

_INSTALL = "It needs bubblewrap 0.8 or newer: `sudo apt install bubblewrap` on Debian or Ubuntu."
_UPGRADE = (
    "It needs bubblewrap 0.8 or newer, and this is {version}. Ubuntu 22.04 packages no newer one: install it with "
    "`conda install -c conda-forge bubblewrap`, or build it from https://github.com/containers/bubblewrap, "
    "and put it first on the PATH."
)
_APPARMOR = """\
AppArmor forbids user namespaces to a program that has no profile, as on Ubuntu 24.04. Give bubblewrap one:
    echo 'profile bwrap {bwrap} flags=(unconfined) {{ userns, }}' | sudo tee /etc/apparmor.d/bwrap
    sudo apparmor_parser -r /etc/apparmor.d/bwrap
Or lift that rule for all programs: `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`."""
_DOCKER_OPTIONS = (
    "--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined"
)
_ROOT = (
    "This is root without CAP_SYS_ADMIN, as in a Docker container. Run the arena as an ordinary user, and start the "
    f"container with `{_DOCKER_OPTIONS}`. To stay root, add `--cap-add SYS_ADMIN --cap-add NET_ADMIN` to those."
)
_NAMESPACE_SETTINGS = {"kernel.unprivileged_userns_clone": 1, "user.max_user_namespaces": 10_000}


def require_sandbox_for(limits: Limits, bots: Iterable[Bot]) -> None:
    """Raise ArenaError if any of these bots is to be confined, and this machine cannot do it."""
    if limits.sandbox:
        require_sandbox()
    elif untrusted := [quoted(bot.name) for bot in bots if bot.untrusted]:
        try:
            require_sandbox()
        except ArenaError as error:
            raise ArenaError(f"cannot confine {listed(untrusted, 5)}: {error}\n{TRUST_ADVICE}") from None


def require_sandbox() -> None:
    """Raise ArenaError, with advice, unless the arena's Python starts in a sandbox on this machine."""
    if not usage.LINUX:
        raise ArenaError(f"the sandbox works only on Linux; use a Linux machine or container. {_INSTALL}")
    if (bwrap := shutil.which("bwrap")) is None:
        raise ArenaError(f"the sandbox is not available: bwrap is not on the PATH. {_INSTALL}")
    python = runtimes.own_python()
    if not (problem := _problem_of([python.program, "-c", "import json"], python.paths)):
        return
    if _problem_of(["true"], []):
        raise ArenaError(f"the sandbox is not available: {problem}\n{_advice(os.path.realpath(bwrap))}")
    raise ArenaError(
        f"the sandbox works, but {python.program} does not start in it: {problem}\n"
        "Install the arena with a Python whose files are all below its own prefix, and readable by every user."
    )


def _problem_of(command: list[str], shown: list[Path]) -> str | None:
    """Run a command in a sandbox, and return what went wrong, or None."""
    mounts = Mounts(scratch_mb=1)
    for path in sorted(shown):
        mounts.show(path)
    try:
        output_of(mounts.confine(Launch(command, "/", memory_mb=1024), []))
    except (ArenaError, OSError, subprocess.SubprocessError) as error:
        return str(error)
    return None


def output_of(confined: Launch) -> str:
    """Run a short command in its sandbox, and return its output. If it fails, raise ArenaError with that output."""
    with spawn(confined, subprocess.DEVNULL, subprocess.STDOUT) as child:
        try:
            output, _ = child.communicate(timeout=PATIENCE_SECONDS)
        finally:
            child.kill()
    if child.returncode:
        raise ArenaError(as_text(output) or "bwrap failed")
    return as_text(output)


def _advice(bwrap: str) -> str:
    """Return advice on whichever of the machine's settings is in the way."""
    version = _version_of(bwrap)
    if version and version < OLDEST_BWRAP:
        return _UPGRADE.format(version=".".join(map(str, version)))
    if os.geteuid() == 0 and not _has_capability(_CAP_SYS_ADMIN):
        return _ROOT
    apparmor = _APPARMOR.format(bwrap=bwrap)
    if _kernel_setting("kernel.apparmor_restrict_unprivileged_userns") == "1":
        return apparmor
    for name, value in _NAMESPACE_SETTINGS.items():
        if _kernel_setting(name) == "0":
            return f"User namespaces are switched off. Allow them with `sudo sysctl {name}={value}`."
    return f"The system must allow user namespaces. Start a Docker container with `{_DOCKER_OPTIONS}`.\n{apparmor}"


def _version_of(bwrap: str) -> tuple[int, ...]:
    with suppress(OSError, subprocess.TimeoutExpired):
        answer = subprocess.run([bwrap, "--version"], capture_output=True, timeout=PATIENCE_SECONDS)
        return tuple(map(int, re.findall(rb"\d+", answer.stdout)))
    return ()


def _has_capability(number: int) -> bool:
    effective = Path("/proc/self/status").read_bytes().partition(b"CapEff:")[2].split()[0]
    return bool(int(effective, 16) >> number & 1)


def _kernel_setting(name: str) -> str | None:
    with suppress(OSError):
        return KERNEL_SETTINGS.joinpath(*name.split(".")).read_text().strip()
    return None
