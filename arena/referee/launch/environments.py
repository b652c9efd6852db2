"""Make a cached Python environment for a bot that has requirements, or may see only some of the arena's packages."""

import os
import site
import sys
import sysconfig
import venv
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import arena
from arena.core.errors import BotError
from arena.referee.launch import cache, pip
from arena.referee.launch.runtimes import Runtime, own_python, package_folders
from arena.referee.setup import Bot

SDK_PACKAGES = ("msgspec", "numpy")
"""The packages that `arena.sdk` and `arena.search` import, and that every bot therefore has."""
IMPLIED_ADVICE = (
    "Without `requirements` in its bot.yaml, a bot needs all that its requirements.txt lists, or else all that was "
    "installed in its virtual environment. Name only what it needs under that key, or write `requirements: []`."
)


def python_for(bot: Bot, confined: bool) -> Runtime:
    """Return a Python that has the bot's requirements, and behind them the arena's packages that it may see."""
    implied = bot.requirements_are == "implied"
    requirements = () if implied and are_installed(bot.requirements, bot.visible_packages) else bot.requirements
    if not requirements and bot.visible_packages is None:
        return own_python()
    # Any package but a wheel runs code of its own as it is installed, outside the sandbox.
    options = pip.WHEELS_ONLY if confined or bot.requirements_are != "declared" else ()
    visible = None if bot.visible_packages is None else [Path(arena.__file__).parent, *files_of(bot.visible_packages)]

    def make(folder: Path) -> None:
        mask = os.umask(0o022)  # A sandbox that root starts runs as another user.
        try:
            venv.create(folder / "python", symlinks=True)
            if requirements:
                pip.install(bot, options, folder / "python")
            # This comes last, so that pip has counted on none of the arena's packages.
            _add_arena_packages(folder / "python", visible)
        finally:
            os.umask(mask)

    versions = cache.group("python", sys.executable, sys.version, sorted(requirements), options, visible)
    try:
        home = cache.entry(versions, "environment", make) / "python"
    except BotError as error:
        raise BotError(error.problem, f"{error.output}\n{IMPLIED_ADVICE}" if implied else error.output) from None
    own = own_python().paths
    program = str(home / "bin" / "python")
    if visible is None:
        return Runtime(program, [*own, home])
    return Runtime(program, [*own, home], hidden=package_folders(own), uncovered=visible)


def applicable(requirements: Iterable[str]) -> list[str]:
    """Leave out the requirements that are marked for another system."""
    return [text for text in requirements if not (marker := Requirement(text).marker) or marker.evaluate()]


def are_installed(requirements: Iterable[str], visible: Collection[str] | None = None) -> bool:
    """Return whether the arena's own Python meets these requirements, with its `visible` packages or else with all."""
    wanted = list(map(Requirement, applicable(requirements)))
    if visible is not None and any(canonicalize_name(each.name) not in visible for each in wanted):
        return False
    try:
        return all(each.specifier.contains(metadata.version(each.name), prereleases=True) for each in wanted)
    except metadata.PackageNotFoundError:
        return False


def files_of(packages: Iterable[str]) -> list[Path]:
    """Return the top-level files and folders of these packages, as far as they are installed."""
    found: set[Path] = set()
    for name in packages:
        with suppress(metadata.PackageNotFoundError):
            installed = metadata.distribution(name)
            # A system's package manager may leave out the list of files, and keep only that of the modules.
            modules = (installed.read_text("top_level.txt") or name.replace("-", "_")).split()
            top_names = {file.parts[0] for file in installed.files or ()}.union(modules) - {"..", "__pycache__"}
            paths = (Path(str(installed.locate_file(top_name))) for top_name in top_names)
            found.update(path for path in paths if path.exists())
    return sorted(found)


def _add_arena_packages(home: Path, visible: Sequence[Path] | None) -> None:
    """Put the arena's packages, or only the `visible` ones, on an environment's path after its own."""
    if visible is None:
        folders = [path for path in (*site.getsitepackages(), site.getusersitepackages()) if path in sys.path]
    else:
        links = home / "visible"
        links.mkdir()
        for name, path in {path.name: path for path in visible}.items():
            (links / name).symlink_to(path)
        folders = [str(links)]
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(home)}))
    (packages / "~arena.pth").write_text("".join(f"import site; site.addsitedir({path!a})\n" for path in folders))
