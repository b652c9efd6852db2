"""The arena as a Python library. The top package exports it, and the commands are its clients."""

from arena.apps.library.checking import check
from arena.apps.library.commits import History, history
from arena.apps.library.listing import runs
from arena.apps.library.playing import Interrupted, compare, diff, resume, run, tune
from arena.apps.library.positions import pin, retry
from arena.apps.library.stored import Run, Study, open_run
from arena.apps.library.vectors import rule_vectors
from arena.core.errors import ArenaError, BotError, InputError

__all__ = [
    "ArenaError",
    "BotError",
    "History",
    "InputError",
    "Interrupted",
    "Run",
    "Study",
    "check",
    "compare",
    "diff",
    "history",
    "open_run",
    "pin",
    "resume",
    "retry",
    "rule_vectors",
    "run",
    "runs",
    "tune",
]
