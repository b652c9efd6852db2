"""A bot's fingerprint says whether it is still the same player, for `resume` and for a league.

A user's bot is known by its files. A bundled bot's play also rests on the engine, and its files may change while its
play does not, so it is known by the `version` that its bot.yaml declares. A test pins the play of each version.
"""

import hashlib
import os
from pathlib import Path

from arena.core.files import digest
from arena.referee.launch import files, imports
from arena.referee.setup import Bot
from arena.tournament.config.document import read_document

FIRST_VERSIONS = {
    "random": "6bff03e5535c9fab32f42d021ffe783bbd021194cb2fcdca8f4ac99a22c14967",
    "greedy": "350d7d816adaf3252ba4b76a14f8be3b69658fa1074fbd18a9bf8a9f141ee6ef",
    "expert": "140638e1e4a88b7d1b42a36dba2e1afab522f16e7b84f8cba175844b22c280f9",
    "mika": "2835b0f6dc38741f310e9f2ff2c256e3267b2c62a07683a42d790325f10b41cb",
    "zika": "a527f047325795e6622ba5e2e4a10407a6bd519abc24903369ffee8bf2741488",
}
"""Version 1 of these bots was released under the hash of its files, and stored runs hold those hashes."""


def present_fingerprint(bot: Bot) -> str:
    """Return the fingerprint of a bot as it is now."""
    version = _declared_version(Path(bot.home, "bot.yaml")) if bot.kind == "bundled" else None
    if version is None:
        return files.fingerprint(bot)
    name = Path(bot.home).name
    if version == "1" and name in FIRST_VERSIONS:
        return FIRST_VERSIONS[name]
    return hashlib.sha256(f"bundled/{name}/{version}".encode()).hexdigest()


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
