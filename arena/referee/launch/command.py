"""Turn a bot's command into a process that has a memory limit and dies with its parent."""

import os
import re
import resource
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.referee import orphans

PYTHON = "{python}"
"""As a command's first word, this stands for the Python that the arena gives the bot."""
RUNTIMES = {".py": (PYTHON,), ".js": ("node",), ".mjs": ("node",), ".cjs": ("node",), ".jar": ("java", "-jar")}
RUNTIME_MB = 64
"""The memory that a runtime needs besides its heap. Its garbage collector needs a further tenth."""
THREAD_COUNTS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
TOKEN_VARIABLE = "ARENA_TOKEN"
_PYTHON_FLAGS = re.compile("-(?=.)([bBdEiIOPqRsSuvx]*)(?:([WXcm])(.*))?", re.DOTALL)
"""One word of Python's options: some switches, then perhaps an option that takes a value, then that value."""


class Launch(NamedTuple):
    """All that is needed to start a bot's process."""

    command: Sequence[str]
    folder: str
    memory_mb: int
    environment: Mapping[str, str] = {}
    """Variables added to the arena's own."""
    user: int | None = None
    """The user that the command switches to, if it is started as root and drops that privilege."""
    reads: int | None = None
    """A descriptor whose file the command reads from the start."""
    python: str = sys.executable
    """The Python that the arena gives the bot: its own, or that of an environment that it has made."""


def with_runtime(words: Sequence[str], python: str = sys.executable) -> list[str]:
    """Turn `bot.py` into `python ./bot.py`, and likewise for the other files that need a runtime."""
    runtime = RUNTIMES.get(Path(words[0]).suffix.lower())
    if runtime is not None:
        words = [*runtime, words[0] if "/" in words[0] else f"./{words[0]}", *words[1:]]
    return [python if words[0] == PYTHON else words[0], *words[1:]]


def names_python(word: str) -> bool:
    """Return whether a command's word is the name or the path of a Python interpreter."""
    return word == PYTHON or re.fullmatch(r"(py|python[\d.]*)(\.exe)?", Path(word).name.lower()) is not None


def with_heap_limits(launch: Launch) -> Launch:
    """Tell the runtimes that size their heap by the machine how much of `memory_mb` it may take.

    A limit in the bot's own command comes later, and so wins.
    """
    heap = max(launch.memory_mb * 9 // 10 - RUNTIME_MB, 16)
    program, *rest = launch.command
    options = {"NODE_OPTIONS": f"--max-old-space-size={heap}"}
    if Path(program).name != "java":
        # A script may start Java. Java announces this variable on stderr, so a direct command gets a flag instead.
        options["JAVA_TOOL_OPTIONS"] = f"-Xmx{heap}m"
    elif not any(re.match(r"-Xm[sx]|-XX:\w*(RAM|HeapSize)", word) for word in rest):
        rest.insert(0, f"-Xmx{heap}m")
    environment = {"GOMEMLIMIT": f"{heap}MiB", **options, **launch.environment}
    return launch._replace(command=[program, *rest], environment=environment)


def with_one_thread(launch: Launch) -> Launch:
    """Keep numerical libraries to one thread, unless the user has set a number. Idle ones spin on the bot's clock."""
    counts = {name: os.environ.get(name) or "1" for name in THREAD_COUNTS}
    return launch._replace(environment={**counts, **launch.environment})


def with_hash_seed(launch: Launch) -> Launch:
    """Fix the order of Python's sets, which would otherwise make a bot another player in each process.

    Every bot gets PYTHONHASHSEED, since a script may start Python. The flags -E and -I would make Python ignore it, so
    they are replaced by settings with their other effects. Python treats an empty variable as unset.
    """
    program, *words = launch.command
    flags: list[str] = []
    all_switches = ""
    while names_python(program) and words and (found := _PYTHON_FLAGS.fullmatch(words[0])):
        del words[0]
        switches, option, value = found.groups("")
        all_switches += switches
        rewritten = switches.replace("E", "").replace("I", "s") + option + value
        if rewritten:
            flags.append(f"-{rewritten}")
        if option in ("c", "m"):  # The remaining words belong to the program.
            break
        if option and not value and words:  # The value is the next word.
            flags.append(words.pop(0))
    environment = dict(launch.environment)
    if "E" in all_switches or "I" in all_switches:
        environment |= {name: "" for name in os.environ if name.startswith("PYTHON")}
    if "I" in all_switches:
        environment["PYTHONSAFEPATH"] = "1"
    return launch._replace(command=[program, *flags, *words], environment=environment | {"PYTHONHASHSEED": "0"})


def find_program(word: str, folder: str) -> str | None:
    """Return the file that a command's first word names, as a shell in that folder would find it."""
    if "/" not in word:
        return shutil.which(word)
    path = Path(folder, word)
    return os.path.normpath(path) if path.is_file() else None


def spawn(launch: Launch, stdin: int = subprocess.PIPE, stderr: int = subprocess.PIPE) -> subprocess.Popen[bytes]:
    """Start a process in its own process group, with resource limits."""
    # Resident memory is what is judged. This limit only stops a runaway between two measurements. It is wide
    # because runtimes reserve far more than they use: Java reserves a 64th of the machine's memory.
    machine = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    backstop = 4 * (launch.memory_mb << 20) + (2 << 30) + machine // 32

    def confine() -> None:
        orphans.die_with_parent()
        orphans.adopt_orphans()  # A daemon that the bot starts then still counts as its own.
        if launch.user is not None:
            # The new user must own the pipes to open /dev/stdin and its like.
            pipes = (0, 1, 2) if stdin == subprocess.PIPE else (1, 2)
            for pipe in pipes:
                os.fchown(pipe, launch.user, launch.user)
        if launch.reads is not None:
            # An inherited descriptor would share its position with every other process that was started.
            os.dup2(os.open(f"/proc/self/fd/{launch.reads}", os.O_RDONLY), launch.reads)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[0]
        if sys.platform == "linux" and (ceiling == resource.RLIM_INFINITY or ceiling > backstop):
            resource.setrlimit(resource.RLIMIT_DATA, (backstop, backstop))

    return subprocess.Popen(
        launch.command,
        cwd=launch.folder,
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env=_environment(launch.environment),
        pass_fds=() if launch.reads is None else (launch.reads,),
        bufsize=0,
        process_group=0,
        preexec_fn=confine,
    )


def inherited_environment() -> dict[str, str]:
    """Return this process's environment, without the user's token for a contest."""
    return {name: value for name, value in os.environ.items() if name != TOKEN_VARIABLE}


def _environment(more: Mapping[str, str]) -> dict[str, str]:
    """Return this process's environment with `more`. Options that the user has set for a runtime stay, and win."""
    kept = {name: f"{more[name]} {os.environ[name]}" for name in more.keys() & os.environ if name.endswith("_OPTIONS")}
    return {**inherited_environment(), **more, **kept}
