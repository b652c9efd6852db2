"""Build bubblewrap's arguments for a sandbox: its mounts, its namespaces and its environment."""

import os
import shutil
import site
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from arena.referee.launch import runtimes, seccomp
from arena.referee.launch.command import Launch

MAX_TASKS = 256
"""The limit on a confined bot's processes and threads together."""
NOBODY = 65534

_SYSTEM_PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share")
_SYSTEM = [
    *(f"{prefix}/{part}" for prefix in ("", "/usr", "/usr/local") for part in _SYSTEM_PARTS),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime"),
    *("/etc/maven/m2.conf", "/etc/maven/logging"),  # Debian's Maven does not start without them.
]
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_INNER_BWRAP = "/.bwrap"


class Mounts:
    """A sandbox's file system, which begins with only the system's programs and scratch folders."""

    def __init__(self, scratch_mb: int) -> None:
        self.words = ["--proc", "/proc", "--dev", "/dev"]
        self._shown: list[Path] = []
        self._made = {Path("/"), Path("/tmp"), Path("/dev"), Path("/dev/shm")}
        for scratch in ("/tmp", "/dev/shm"):
            self.words += ["--perms", "1777", "--size", str(scratch_mb << 20), "--tmpfs", scratch]
        for path in (*map(Path, _SYSTEM), *Path("/etc").glob("java*")):
            if path.is_symlink() and path.is_dir():
                self.add("--symlink", path, source=path.readlink())
                self._shown.append(path)
            elif path.exists():
                self.add("--ro-bind", path, source=path)
                self._shown.append(path)

    def add(self, option: str, path: Path, source: Path | None = None) -> None:
        """Add one of bubblewrap's mount options, after creating the parents of `path`."""
        for parent in reversed(path.parents):
            if parent not in self._made and not self._shows(parent):
                self._made.add(parent)
                self.words += ["--perms", "0755", "--dir", str(parent)]  # bwrap's own would be private to root.
        self.words += [option, str(source), str(path)] if source else [option, str(path)]

    def show(self, path: Path) -> None:
        """Make a path of the host visible, read-only."""
        if self._shows(path):
            return
        if path.is_symlink() and path.is_file():
            self.add("--symlink", path, source=path.resolve())  # A program finds its libraries from its real place.
        else:
            self.add("--ro-bind", path, source=path)
        self._shown.append(path)

    def hide(self, path: Path) -> None:
        """Cover a file or folder that happens to lie inside one that is shown."""
        if path not in self._shown and self._shows(path) and path.exists():
            self.cover(path, path.is_dir())

    def hide_packages(self, folders: Iterable[Path], uncovered: Iterable[Path]) -> None:
        """Cover these folders of Python packages, and show only what is `uncovered` in them."""
        covered = [folder for folder in sorted(set(folders)) if self._shows(folder)]
        for folder in covered:
            self.cover(folder, is_folder=True)
        for path in uncovered:
            if path.parent in covered:
                self.add("--ro-bind", path, source=path)
            else:
                self.show(path)

    def package_folders(self) -> list[Path]:
        """Return the folders of Python packages in all that is shown, whichever Python they belong to."""
        return runtimes.package_folders(self._shown)

    def cover(self, path: Path, is_folder: bool) -> None:
        """Mount an empty folder or file over a path."""
        options = ["--size", "4096", "--tmpfs"] if is_folder else ["--ro-bind", os.devnull]
        self.words += [*options, str(path)]

    def confine(self, launch: Launch, program_folders: Sequence[str]) -> Launch:
        """Return a launch of the same command inside these mounts, with the `program_folders` first on its PATH."""
        filter_descriptor = seccomp.program()
        confinement = ["--unshare-user", "--disable-userns", "--seccomp", str(filter_descriptor)]
        as_root = os.geteuid() == 0
        if as_root:
            # The kernel does not limit root's processes. So root builds the mounts, and the bot runs as nobody.
            user_options = ["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
            inner_command = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
            inner_command += [_INNER_BWRAP, *confinement, "--dev-bind", "/", "/"]
            user_options += ["--ro-bind", _bwrap(), _INNER_BWRAP]
        else:
            user_options = confinement
            inner_command = []
        environment = _environment(launch.environment, program_folders)
        command = [
            # bwrap itself gets no environment, as the bot could read that of the sandbox's first process.
            *("env", "-i", *(f"{name}={value}" for name, value in environment.items()), _bwrap()),
            *("--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts", "--unshare-cgroup-try"),
            *("--new-session", "--die-with-parent", *user_options, *self.words),
            *("--remount-ro", "/dev", "--remount-ro", "/", "--chdir", launch.folder),
            *(*inner_command, "prlimit", f"--nproc={MAX_TASKS}", "--", *launch.command),
        ]
        return Launch(command, "/", launch.memory_mb, user=NOBODY if as_root else None, reads=filter_descriptor)

    def _shows(self, path: Path) -> bool:
        return any(path.is_relative_to(root) for root in self._shown)


def _environment(more: Mapping[str, str], program_folders: Sequence[str]) -> dict[str, str]:
    path = os.pathsep.join(dict.fromkeys([*program_folders, *_SYSTEM_PATH]))
    environment = {**more, "PATH": path, "HOME": "/tmp", "USER": "bot", "TMPDIR": "/tmp", "LANG": "C.UTF-8"}
    if site.ENABLE_USER_SITE and site.getusersitepackages() in sys.path:
        environment["PYTHONUSERBASE"] = site.getuserbase()
    return environment


def _bwrap() -> str:
    return shutil.which("bwrap") or "bwrap"
