"""Read a folder bot from its bot.yaml. A packed bot may do without one, if it is obvious which program to run."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from arena.core.errors import InputError
from arena.core.text import listed, quoted
from arena.referee.launch.command import RUNTIMES, names_python
from arena.referee.launch.packages import Package
from arena.referee.launch.repair import is_for_macos, is_program
from arena.referee.setup import Bot
from arena.tournament.config import sources, values
from arena.tournament.config.commands import read_command, runnable
from arena.tournament.config.document import Node, Warn, read_document
from arena.tournament.config.keys import MAX_NAME_CHARS, Manifest

MANIFESTS = ("bot.yaml", "bot.yml")


def is_manifest(path: Path) -> bool:
    return path.name.lower() in MANIFESTS


def manifest_in(folder: Path) -> Path | None:
    return file_in(folder, *MANIFESTS)


def file_in(folder: Path, *names: str) -> Path | None:
    """Return the first of these files in a folder, or else its only one that differs from them in letter case."""
    if exact := next((folder / name for name in names if os.path.isfile(folder / name)), None):
        return exact
    present = os.listdir(folder) if os.path.isdir(folder) and os.access(folder, os.R_OK) else []
    alike = sorted(name for name in present if name.lower() in names and os.path.isfile(folder / name))
    if len(alike) > 1:
        raise InputError(f"{folder}/{alike[0]} and {alike[1]} could both be its {names[0]}. Keep one.")
    return folder / alike[0] if alike else None


def read_name(node: Node) -> str:
    name = values.text(node, "name")
    if len(name) > MAX_NAME_CHARS:
        raise node.error(f"a name may have {MAX_NAME_CHARS} characters, not {len(name):,}")
    return name


def folder_bot(node: Node, folder: Path, game: str | None, warn: Warn) -> Bot:
    """Return the bot in a folder of the user's own. `node` is where it was named."""
    manifest = manifest_in(folder)
    if manifest is None:
        raise node.error(f"the folder {folder} has no bot.yaml to say how its bot is run. {_advice(folder)}")
    return _with_implied(_described(node, manifest, folder.name, game, warn), ())


def packed_bot(source: str, package: Package, game: str | None, warn: Warn) -> Bot:
    """Return the bot of a package. Messages speak of its `source`, as the user has never seen its folder."""
    folder = Path(package.folder)
    node = Node("", 0)

    def reworded(message: object) -> str:
        return str(message).replace(f"{folder}/", "")

    def tell(message: str) -> None:
        warn(f"{source}: {reworded(message)}")

    for environment in package.environments:
        tell(left_out(environment))
    try:
        if manifest := manifest_in(folder):
            bot = _described(node, manifest, package.name, game, tell)
        else:
            bot = _inferred(node, package, tell)
        return _with_implied(bot, package.installed)
    except InputError as error:
        raise InputError(f"{source} is refused: {reworded(error)}") from None


def _inferred(node: Node, package: Package, warn: Warn) -> Bot:
    """Return the bot of a package that has no bot.yaml."""
    folder = Path(package.folder)
    programs = _programs_in(folder)
    compiled = sources.program_below(folder)
    if compiled and not all(_yields_to(program, compiled.sources[0]) for program in programs):
        compiled = None
    main = compiled.sources[0] if compiled else sources.obvious_one(programs)
    if main is None:
        raise InputError(f"it needs a bot.yaml at its top, to say which program to run. {_advice(folder)}")
    sources.require_starters_helpers(main, sources.files_below(folder))
    name = main.stem if os.listdir(folder) == [main.name] else package.name
    bot = Bot(name[:MAX_NAME_CHARS], "folder", str(folder), (), (".",))
    if compiled:
        return sources.built_from(bot, compiled)
    return replace(bot, run=runnable(node, (f"./{main.name}",), folder, warn))


def _yields_to(program: Path, source: Path) -> bool:
    """Return whether a package means its source, though it has a program: a Mac's build, or a script on the side."""
    if is_for_macos(program):
        return sys.platform != "darwin"
    is_side_script = program.suffix.lower() in RUNTIMES and program.stem.lower() not in sources.USUAL_STEMS
    return is_side_script and source.parent == program.parent and source.stem.lower() in sources.USUAL_STEMS


def left_out(environment: str) -> str:
    """Return the warning that a virtual environment was left out of a bot."""
    return (
        f"the virtual environment {quoted(environment)} is left out, as it works only where it was made. "
        "Name the bot's packages under `requirements` in its bot.yaml."
    )


def _described(node: Node, manifest: Path, usual_name: str, game: str | None, warn: Warn) -> Bot:
    root = read_document(manifest)
    folder = manifest.parent
    fields = values.section(root, "bot.yaml", Manifest.__struct_fields__)
    if "run" not in fields:
        raise root.error("`run` is missing: the command that starts the bot")
    name = read_name(fields["name"]) if "name" in fields else usual_name[:MAX_NAME_CHARS]
    games = [values.game(each).name for each in values.one_or_more(fields["games"])] if "games" in fields else []
    if games and game and game not in games:
        raise node.error(f"bot {quoted(name)} plays {listed(games)}, not {game}")
    build = read_command(fields["build"], "build", folder, warn) if "build" in fields else ()
    run = read_command(fields["run"], "run", folder, warn, bool(build))
    bot = Bot(name, "folder", str(folder), run, (".",), build, games=tuple(games))
    if "options" in fields:
        options = values.one_or_more(fields["options"])
        bot = replace(bot, takes=tuple(values.text(option, "an option") for option in options))
    if "requirements" in fields:
        from arena.tournament.config.requirements import declared

        bot = replace(bot, requirements=declared(fields["requirements"], folder), requirements_are="declared")
    return bot


def _with_implied(bot: Bot, installed: tuple[str, ...]) -> Bot:
    """Return the bot with the requirements that its files imply, unless it declares its own."""
    if bot.requirements_are == "declared" or not _runs_python(bot):
        return bot
    listing = file_in(Path(bot.home), "requirements.txt")
    if not (installed or listing):
        return bot
    from arena.tournament.config.requirements import implied  # Few bots need this, and it is slow to import.

    return replace(bot, requirements=implied(Path(bot.home), listing, installed))


def _runs_python(bot: Bot) -> bool:
    """Return whether a bot's commands, or the scripts that they start, use Python.

    A Python that is named by its path does not count, since the user manages its packages.
    """
    if names_python(bot.run[0]) and "/" in bot.run[0]:
        return False
    words = (*bot.run, *bot.build)
    if any(names_python(word) or word.lower().endswith(".py") for word in words):
        return True
    scripts = [Path(bot.home, word) for word in words]
    if "make" in words:
        scripts.append(Path(bot.home, "Makefile"))
    return any(_mentions_python(script) for script in scripts if os.path.isfile(script))


def _mentions_python(script: Path) -> bool:
    with suppress(OSError), script.open("rb") as file:
        start = file.read(1 << 16)
        return b"\0" not in start and re.search(rb"python|\.py\b", start) is not None
    return False


def program_in(folder: Path) -> Path | None:
    """Return a folder's only program, or else the only one that has a usual name."""
    return sources.obvious_one(_programs_in(folder))


def _programs_in(folder: Path) -> list[Path]:
    paths = sorted(path for path in folder.iterdir() if os.path.isfile(path)) if os.access(folder, os.R_OK) else []
    return [path for path in paths if path.suffix.lower() in RUNTIMES or is_program(path)]


def _advice(folder: Path) -> str:
    if deeper := next((path for path in sorted(folder.glob("*/*")) if is_manifest(path)), None):
        return f"Give only the folder of {quoted(deeper.relative_to(folder))}."
    if misnamed := next(iter(sorted(folder.glob("[Bb][Oo][Tt].[Yy]*"))), None):
        return f"Rename {quoted(misnamed.name)} to bot.yaml."
    program = program_in(folder)
    if program is None and any(map(sources.compiled_language, folder.glob("*"))):
        return "Add one with a `build` line that compiles the sources, and a `run` line that starts the result."
    return f"Add one with a line such as `run: {program.name if program else 'bot.py'}`."
