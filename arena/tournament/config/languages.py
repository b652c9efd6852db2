"""The languages that the arena knows by a file's suffix, and the starter in each.

`toolchains.sandboxed_version` says which of them this machine runs.
"""

from pathlib import Path
from typing import NamedTuple

from arena.core.resources import bundled


class Language(NamedTuple):
    key: str
    """The value of `arena new --lang`, and the folder of its starter."""
    title: str
    suffixes: tuple[str, ...]
    """The suffixes of its source files, the usual one first."""
    main_file: str
    """The starter's file that holds the strategy."""


LANGUAGES = {
    language.key: language
    for language in (
        Language("python", "Python", (".py",), "bot.py"),
        Language("js", "JavaScript", (".js", ".mjs", ".cjs"), "bot.mjs"),
        Language("c", "C", (".c",), "bot.c"),
        Language("cpp", "C++", (".cpp", ".cc", ".cxx"), "bot.cpp"),
        Language("java", "Java", (".java",), "Bot.java"),
        Language("rust", "Rust", (".rs",), "src/main.rs"),
        Language("go", "Go", (".go",), "bot.go"),
    )
}


def language_of(path: Path) -> Language | None:
    return next((language for language in LANGUAGES.values() if path.suffix.lower() in language.suffixes), None)


def starter_folder(key: str) -> Path:
    return bundled("bots") / "kits" / key


def starter_files(key: str) -> dict[str, bytes]:
    """Return the contents of a starter's files, by their POSIX paths within its folder."""
    folder = starter_folder(key)
    paths = sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
