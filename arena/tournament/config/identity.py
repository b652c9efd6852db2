"""Fingerprints, which tell `resume` and a league whether a bot is still the same player.

A user's bot is known by its files. A bundled bot's play also rests on the engine, and its files may change while its
play does not, so it is known by the `version` that its bot.yaml declares. A test pins the play of each version.
"""

import os
from pathlib import Path

from arena.core.files import digest
from arena.referee.launch import files, imports, revisions
from arena.referee.setup import Bot
from arena.tournament.config.document import read_document
from arena.tournament.settings import bundled_fingerprint


def present_fingerprint(bot: Bot) -> str:
    """Return the fingerprint of a bot as it is now."""
    if bot.revision:
        revisions.checkout(bot.revision)  # The cache may have been cleared since.
    version = _declared_version(Path(bot.home, "bot.yaml")) if bot.kind == "bundled" else None
    if version is None:
        return files.fingerprint(bot)
    return bundled_fingerprint(Path(bot.home).name, version)


def local_imports(bot: Bot) -> dict[str, str]:
    """Return the digests of the modules that a bot's scripts import from beside them, by their paths from its home."""
    scripts = [path for path in files.paths(bot) if path.suffix == ".py"]
    modules = (module for script in scripts for module in imports.local_modules(script))
    return {os.path.relpath(module, bot.home): digest(module) for module in modules}


def changed_imports(bot: Bot) -> list[str]:
    return [name for name, before in bot.imports.items() if digest(Path(bot.home, name)) != before]


def _declared_version(manifest: Path) -> str | None:
    _, value = read_document(manifest).entries().get("version", (None, None))
    return value.text if value else None
