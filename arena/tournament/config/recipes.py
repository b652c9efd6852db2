"""The usual commands that build and run a program in each compiled language.

They are part of a bot's fingerprint, so they depend only on its files, and never on the machine.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.core.errors import InputError
from arena.core.text import quoted
from arena.referee.launch.includes import read_source
from arena.tournament.config.languages import Language
from arena.tournament.config.outlines import java_names

_PROGRAM = "bot.out"  # An archive may have a folder named `bot`.
_COMPILERS = {
    "c": ("cc", "-std=gnu17", "-O2", "-pthread", "-I.", "-Iinclude"),
    "cpp": ("c++", "-std=gnu++20", "-O2", "-pthread", "-I.", "-Iinclude"),
    "rust": ("rustc", "--edition=2021", "-Copt-level=3", "--crate-name=bot"),
    "go": ("go", "build"),
}
_LIBRARIES = {"c": ("-lm",)}
COMPILED = (*_COMPILERS, "java")
"""The keys of the languages that have a recipe."""
_PLAIN_STEM = re.compile(r"[A-Za-z0-9][\w.-]*(?<!_test)", re.ASCII)
"""Compilers take `-a.c` for an option and `@a.c` for a file of options. Go ignores `_a.go` and `a_test.go`."""


class Recipe(NamedTuple):
    build: tuple[str, ...]
    run: tuple[str, ...]
    renames: dict[str, str]


def recipe_for(language: Language, folder: Path, sources: Sequence[Path]) -> Recipe:
    """Return how to build and run these sources of one program, in their `folder`. The first has `main`."""
    if language.key == "java":
        return _java_recipe(folder, sources)
    main = sources[0]
    is_plain = main.suffix in language.suffixes and _PLAIN_STEM.fullmatch(main.stem)
    words, renames = _named(folder, sources, main.name if is_plain else f"bot{language.suffixes[0]}")
    build = (*_COMPILERS[language.key], "-o", _PROGRAM, *words, *_LIBRARIES.get(language.key, ()))
    return Recipe(build, (f"./{_PROGRAM}",), renames)


def _java_recipe(folder: Path, sources: Sequence[Path]) -> Recipe:
    public_type, main_class = java_names(sources[0])
    if main_class is None:
        raise InputError(f"{quoted(sources[0].name)} has no class with a `public static void main(String[] args)`")
    words, renames = _named(folder, sources, f"{public_type or main_class.rpartition('.')[2]}.java")
    # javac refuses bytes that are not in the encoding, even in a comment. In Latin-1 every byte is a letter.
    encoding = "UTF-8" if all(map(_is_utf8, sources)) else "ISO-8859-1"
    build = ("javac", "-encoding", encoding, "-d", "classes", *words)
    # Many copies run at once, so each keeps to one thread for its garbage.
    return Recipe(build, ("java", "-XX:+UseSerialGC", "-cp", "classes", main_class), renames)


def _named(folder: Path, sources: Sequence[Path], main_name: str) -> tuple[list[str], dict[str, str]]:
    """Return the words that name the sources to a compiler, and the renaming that gives the first its `main_name`."""
    main, *others = (path.relative_to(folder) for path in sources)
    renamed = main if main.with_name(main_name) in others else main.with_name(main_name)
    return [f"./{path}" for path in (renamed, *others)], {} if renamed == main else {str(main): str(renamed)}


def _is_utf8(path: Path) -> bool:
    try:
        read_source(path).decode()
    except UnicodeDecodeError:
        return False
    return True
