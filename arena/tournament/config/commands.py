"""Read a bot's commands as people write them, on any system, and refuse them early if they cannot start."""

import os
import re
from pathlib import Path

from arena.core.text import quoted
from arena.referee.launch.command import PYTHON, RUNTIMES, find_program, names_python, with_runtime
from arena.referee.launch.repair import is_program
from arena.tournament.config import values
from arena.tournament.config.document import Node, Warn
from arena.tournament.config.languages import language_of
from arena.tournament.config.sources import compiled_language

_SHELL_WORDS = frozenset({"|", "||", "&&", ";", ">", ">>", "<", "2>", "2>&1", "&"})
_WINDOWS_PROGRAMS = (".exe", ".bat", ".cmd", ".ps1")
_SEPARATOR = re.compile(r"\\+(?=[\w.])")


def read_command(node: Node, what: str, folder: Path, warn: Warn, built: bool = False) -> tuple[str, ...]:
    """Return a command that starts in `folder`. If the bot is `built`, its program need not exist yet."""
    return runnable(node, _with_slashes(node, what, folder, warn), folder, warn, built)


def runnable(node: Node, words: tuple[str, ...], folder: Path, warn: Warn, built: bool = False) -> tuple[str, ...]:
    """Return the command, or raise InputError if its program is missing."""
    if shell_words := _SHELL_WORDS.intersection(words):
        warn(str(node.error(f"no shell runs this command, so {quoted(min(shell_words))} is an argument")))
    first = os.path.expanduser(words[0])
    if names_python(first) and not _is_there(first, folder) and not (built and "/" in first):
        # The author's Python, such as `py` or a virtual environment's, did not come along with the bot.
        if first != PYTHON:
            warn(str(node.error(f"{quoted(first)} is not there, so the arena's Python runs the bot")))
        return PYTHON, *(word for word in words[1:] if not re.fullmatch(r"-3[\d.]*", word))
    needs_runtime = Path(first).suffix.lower() in RUNTIMES
    if not needs_runtime and "/" not in first and find_program(first, str(folder)) is None:
        if not (built or os.path.isfile(folder / first)):
            raise node.error(f"the program {quoted(first)} is not on the PATH. Install it, or give its path")
        first = f"./{first}"
    if (needs_runtime or "/" in first) and not built:
        _require_file(node, Path(os.path.normpath(folder / first)), needs_runtime)
    if needs_runtime and find_program(runtime := with_runtime([first])[0], str(folder)) is None:
        raise node.error(f"{quoted(first)} needs {runtime}, which is not on the PATH")
    return first, *words[1:]


def _is_there(python: str, folder: Path) -> bool:
    program = find_program(python, str(folder))
    return program is not None and os.access(program, os.X_OK)


def _require_file(node: Node, path: Path, needs_runtime: bool) -> None:
    if not os.path.isfile(path):
        beside = os.listdir(path.parent) if os.path.isdir(path.parent) and os.access(path.parent, os.R_OK) else []
        alike = next((name for name in beside if name.casefold() == path.name.casefold()), None)
        hint = f". Letter case matters here: write {quoted(alike)}" if alike and alike != path.name else ""
        raise node.error(f"the file {path} does not exist{hint}")
    if needs_runtime or os.access(path, os.X_OK) or is_program(path):
        return
    if path.suffix.lower() in _WINDOWS_PROGRAMS:
        raise node.error(f"{path} is a program for Windows. Give the bot's source, with a `build` in its bot.yaml")
    if language := compiled_language(path):
        raise node.error(
            f"{path} is {language.title} source, so `run` cannot start it. "
            "Name the file itself as the bot, or give a bot.yaml a `build` and `run` what that makes"
        )
    if path.suffix.lower() == ".txt" and language_of(path.with_suffix("")):
        raise node.error(f"an editor has added .txt to the name of {path}. Rename it to {quoted(path.stem)}")
    raise node.error(
        f"{path} is not executable, and is not a .py, .js, .jar, .c, .cpp, .java, .rs or .go file. "
        "Try chmod +x; a script needs a first line such as #!/bin/sh too"
    )


def _with_slashes(node: Node, what: str, folder: Path, warn: Warn) -> tuple[str, ...]:
    """Read a command's words, with each backslash that Windows would take for a separator of folders as a slash."""
    words = values.command(node, what)
    if node.text is None:
        slashed = tuple(_SEPARATOR.sub("/", word) for word in words)
    else:
        slashed = values.command(Node(node.path, node.line, _SEPARATOR.sub("/", node.text)), what)
    if len(slashed) != len(words):
        return words
    # A backslash that survives the splitting was quoted, and may be meant for the program, as in a pattern.
    chosen = tuple(
        path if index == 0 or "\\" not in word or os.path.exists(folder / path) else word
        for index, (word, path) in enumerate(zip(words, slashed, strict=True))
    )
    if changed := [path for word, path in zip(words, chosen, strict=True) if word != path]:
        warn(str(node.error(f"a backslash is read as a slash here. Write {quoted(changed[0])}")))
    return chosen
