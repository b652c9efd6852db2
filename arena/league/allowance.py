"""A league's allowlist of Python packages. Only wheels of the packages that the organiser allows are installed."""

import shlex
from collections.abc import Collection, Iterable
from pathlib import Path

from msgspec.structs import replace
from packaging.utils import InvalidName, canonicalize_name

from arena.core.errors import ArenaError, InputError, Unavailable
from arena.core.text import listed, quoted
from arena.referee.launch import environments, imports, pip
from arena.referee.setup import Bot
from arena.tournament.config.requirements import package_name


def package_names(flag: str, given: Iterable[str]) -> set[str]:
    """Return the canonical names of the packages that an organiser lists."""
    names = set()
    for name in (word for text in given for word in text.replace(",", " ").split()):
        try:
            names.add(str(canonicalize_name(name, validate=True)))
        except InvalidName:
            raise InputError(f"{flag}: {quoted(name)} is not a package's name. Give it without a version.") from None
    return names


def with_allowed_packages(bot: Bot, allowed: Collection[str], league: Path) -> Bot:
    """Return the bot with the packages that it may import, or raise ArenaError if it needs any other.

    Its requirements are pinned to exact versions, so that it is the same bot whenever they are installed.
    """
    bot = replace(bot, visible_packages=tuple(sorted({*environments.SDK_PACKAGES, *allowed})))
    implied = bot.requirements_are == "implied"
    if not bot.requirements or (implied and environments.are_installed(bot.requirements, bot.visible_packages)):
        return bot
    try:
        # The names are checked before pip sees them, and again with all their dependencies.
        _require_allowed(map(package_name, environments.applicable(bot.requirements)), allowed, league)
        versions = pip.resolve(bot.requirements)
        _require_allowed(versions, allowed, league)
    except ArenaError as error:
        if not implied or isinstance(error, Unavailable):
            raise
        raise type(error)(f"{error}\n{environments.IMPLIED_ADVICE}") from None
    pins = tuple(f"{name}=={version}" for name, version in sorted(versions.items()))
    return replace(bot, requirements=pins, requirements_are="pinned")


def lacks_packages(entry: Bot, sent: Bot, allowed: Collection[str]) -> bool:
    """Return whether an entry plays without packages that its files ask for. With them, it would be another bot."""
    if not entry.requirements and not environments.are_installed(sent.requirements, entry.visible_packages):
        return True
    return entry.visible_packages is not None and _gains_imports(entry, sent, allowed)


def _gains_imports(entry: Bot, sent: Bot, allowed: Collection[str]) -> bool:
    """Return whether a bot imports an installed package that has been allowed since it became this entry."""
    newly_allowed = set(allowed) - {*(entry.visible_packages or ()), *map(package_name, entry.requirements)}
    modules = {path.name.partition(".")[0] for path in environments.files_of(newly_allowed)}
    return bool(modules) and not modules.isdisjoint(imports.imported_modules(Path(sent.home).rglob("*.py")))


def _require_allowed(names: Iterable[str], allowed: Collection[str], league: Path) -> None:
    if others := sorted(set(names) - set(allowed)):
        if set(others) <= set(environments.SDK_PACKAGES):
            raise InputError(
                f"the bot asks for its own {listed(others)}, which this league does not allow. "
                "Take that out of its requirements: every bot can import the league's."
            )
        raise InputError(
            f"the bot needs {listed(others, 20)}, which this league does not allow. It allows "
            f"{listed(allowed, 50) or 'no packages'}. Its organiser can add to that with "
            f"`arena league set {shlex.quote(str(league))} --allow {','.join(others[:20])}`."
        )
