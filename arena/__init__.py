"""Run tournaments between bots, and read their results. See [The arena as a library](docs/library.md) for examples.

A function takes the options of the command of the same name, with `rules` and bots' options as dictionaries. Two
arguments are the library's own:

- `progress=True` shows progress and warnings on stderr. You can also give a function, which is called with the number
  of matches done and their total whenever a batch is stored.
- `stop` is a `threading.Event`. Setting it, from any thread, stops the play and raises `Interrupted`.
"""

from typing import TYPE_CHECKING

# Every Python bot imports this file at every start, so the names are loaded only when they are first used.
if TYPE_CHECKING:
    from arena.apps.library import (
        ArenaError,
        BotError,
        History,
        InputError,
        Interrupted,
        Run,
        Study,
        check,
        compare,
        diff,
        history,
        open_run,
        pin,
        resume,
        retry,
        rule_vectors,
        run,
        runs,
        tune,
    )

__version__ = "0.2.0"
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


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'arena' has no attribute {name!r}")
    from arena.apps import library

    return getattr(library, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
