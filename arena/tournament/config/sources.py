"""Read a bot that is only source code in a compiled language, with no bot.yaml to say how it is built."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.core.errors import InputError
from arena.core.text import quoted
from arena.referee.launch import includes
from arena.referee.launch.command import find_program
from arena.referee.launch.repair import is_program
from arena.referee.setup import Bot
from arena.tournament.config.keys import MAX_NAME_CHARS
from arena.tournament.config.languages import Language, language_of
from arena.tournament.config.outlines import code_of, has_main
from arena.tournament.config.recipes import COMPILED, recipe_for

USUAL_STEMS = ("run", "bot", "main")
_STARTER_HELPERS = {
    "js": r"""from ["']\./protocol\.mjs""",
    "c": r'#include "protocol\.h"',
    "cpp": r'#include "protocol\.hpp"',
    "java": r"\bProtocol\.serve\(",
    "rust": r"\bmod protocol;",
    "go": r"\bserve\(map\[",
}
"""How each starter's main file uses its `protocol` file."""
_PASTED_HELPER = re.compile(r"\b(class Protocol|func serve)\b")


class Program(NamedTuple):
    language: Language
    sources: Sequence[Path]
    """The files to give to the compiler. The first has `main`."""


def compiled_language(path: Path) -> Language | None:
    """Return the language of a source that must be compiled. With a #! line it is a script, whatever its suffix."""
    language = language_of(path)
    if language is None or language.key not in COMPILED:
        return None
    return language if os.path.isfile(path) and not is_program(path) else None


def file_bot(path: Path, language: Language) -> Bot:
    """Return the bot that is this one source, with the headers that it includes."""
    require_starters_helpers(path, includes.local_headers(path))
    bot = Bot(path.stem[:MAX_NAME_CHARS], "file", str(path.parent), (), (path.name,))
    return built_from(bot, Program(language, [path]))


def built_from(bot: Bot, program: Program) -> Bot:
    """Return the bot with the commands for a program in its home. Raise InputError if a tool is missing."""
    recipe = recipe_for(program.language, Path(bot.home), program.sources)
    for tool in (recipe.build[0], recipe.run[0]):
        if "/" not in tool and find_program(tool, bot.home) is None:
            name = quoted(program.sources[0].name)
            raise InputError(f"{name} is in {program.language.title}, and needs {tool}, which is not on the PATH")
    return replace(bot, build=recipe.build, run=recipe.run, renames=recipe.renames)


def require_starters_helpers(main: Path, others: Sequence[Path]) -> None:
    """Refuse a starter's main file that comes without the rest. A compiler would only list the names that it lacks."""
    language = language_of(main)
    if language is None or language.key not in _STARTER_HELPERS:
        return
    uses_helper = re.search(_STARTER_HELPERS[language.key].encode(), includes.read_source(main))
    has_helper = any(path.stem.lower() == "protocol" for path in others)
    if uses_helper and not has_helper and not _PASTED_HELPER.search(code_of(main)):
        raise InputError(
            f"{quoted(main.name)} is only one file of the {language.title} starter, and needs the others. "
            "Give the starter's whole folder. To upload it, send the folder as a zip."
        )


def files_below(folder: Path) -> list[Path]:
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return sorted(path for path in paths if os.path.isfile(path))


def program_below(folder: Path) -> Program | None:
    """Return the program that a folder's sources make, if they are in one language and it is clear where it starts."""
    languages = {path: language for path in files_below(folder) if (language := compiled_language(path))}
    if len(set(languages.values())) != 1:
        return None
    (language,) = set(languages.values())
    sources = list(languages)
    mains = sources if len(sources) == 1 else list(filter(has_main, sources))
    main = obvious_one(mains)
    if main is None:
        return None
    helpers = [path for path in sources if path not in mains]
    return Program(language, [main, *_compiled_with(main, helpers, language)])


def obvious_one(programs: Sequence[Path]) -> Path | None:
    """Return the only program, or else the only one that has a usual name."""
    if len(programs) == 1:
        return programs[0]
    for stem in USUAL_STEMS:
        candidates = [path for path in programs if path.stem.lower() == stem]
        if len(candidates) == 1:
            return candidates[0]
    return None


def _compiled_with(main: Path, helpers: Sequence[Path], language: Language) -> Sequence[Path]:
    """Return those of the sources without `main` that the compiler must be given, and does not find for itself."""
    if language.key == "rust":
        return []
    if language.key == "go":
        return [path for path in helpers if path.parent == main.parent and not path.stem.endswith("_test")]
    included = {path for source in (main, *helpers) for path in includes.included_by(source)}
    return [path for path in helpers if path not in included]


def with_standard_name(bot: Bot) -> Bot:
    """Rename the file of a folder bot that has only one, so that its fingerprint does not depend on that name."""
    contents = list(Path(bot.home).iterdir())
    if len(contents) != 1:
        return bot
    (path,) = contents
    if language := compiled_language(path):
        return built_from(bot, Program(language, [path.rename(path.with_name(f"bot{language.suffixes[0]}"))]))
    if bot.run == (f"./{path.name}",):
        return replace(bot, run=(f"./{path.rename(path.with_stem('bot')).name}",))
    return bot
