"""Turn a config file into settings. docs/config.md describes every key."""

import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from arena.core.errors import InputError
from arena.games.registry import BUNDLED, find_game
from arena.games.rules import PRESET, Game, Rules, RulesError
from arena.referee.setup import Limits
from arena.tournament.config import values
from arena.tournament.config.arguments import from_python
from arena.tournament.config.bots import BotReader
from arena.tournament.config.document import STDIN, Node, Warn, read_document
from arena.tournament.config.keys import RANGES, SCHEDULES, BotEntry, Config
from arena.tournament.config.stop import BUDGET, read_stop
from arena.tournament.settings import Settings

KEYS = Config.__struct_fields__


class ConfigSource(NamedTuple):
    """A config's document, with its default `name`, the `folder` of its relative paths, and any file's `path`."""

    root: Node
    name: str
    folder: Path
    path: str = ""

    @classmethod
    def read(cls, path: Path) -> "ConfigSource":
        root = read_document(path)
        if path == STDIN:
            return cls(root, "stdin", Path.cwd())
        folder = path.parent.resolve() if path.is_file() else Path.cwd()  # A pipe has no folder.
        return cls(root, path.stem, folder, str(folder / path.name))

    def fields(self, sandbox: bool | None = None, rules: Node | None = None) -> dict[str, Node]:
        """Return the config's values by key. `sandbox` and `rules` override those of the same names."""
        fields = values.section(self.root, "the config", KEYS, _misplaced)
        if sandbox is not None:
            fields["sandbox"] = from_python("sandbox", sandbox)
        if "rules" in fields and fields["rules"].pairs is None and fields["rules"].items != []:
            values.section(fields["rules"], "the rules", ())  # No override may hide that this is no mapping.
        if rules:
            fields["rules"] = values.overridden(fields.get("rules"), rules)
        for required, example in (("game", "game: skopa"), ("bots", "bots: [greedy, random]")):
            if required not in fields:
                raise self.root.error(f"`{required}` is missing. Add a line such as `{example}`")
        if "against" in fields:
            fields.setdefault("stop", from_python("", True))
        return fields


def settings_of(root: Node, name: str, warn: Warn, folder: Path | None = None) -> Settings:
    """Return the settings of a config that was made from arguments. `folder` is by default the current one."""
    source = ConfigSource(root, name, folder or Path.cwd())
    return settings_from(source, source.fields(), warn)


def settings_from(source: ConfigSource, fields: Mapping[str, Node], warn: Warn) -> Settings:
    """Return a config's settings. Raise InputError, with the file and the line, for anything that cannot be played."""
    _, name, folder, config = source
    settings = settings_without_bots(fields, name)
    if any("\udc80" <= char <= "\udcff" for char in config or str(folder)):
        raise InputError(f"the path {config or folder} is not UTF-8. Rename it")
    reader = BotReader(folder, config, settings.game, stated_sandbox(fields), warn)
    bots = reader.read(fields["bots"])
    if settings.stop and len(bots) != 2:
        key = "against" if "against" in fields else "stop"
        raise fields[key].error(f"`{key}` compares the first bot with the second, so it needs 2 bots, not {len(bots)}")
    opponents = reader.read_opponents(fields.get("against"), bots)
    if opponents and not (settings.stop and settings.duplicate):
        key = "duplicate" if settings.stop else "stop"
        raise fields[key].error(f"`against` tests two bots on the same cards, so `{key}` cannot be false")
    return replace(settings, bots=bots + opponents, against=len(opponents), left_out=tuple(reader.unplayable))


def stated_sandbox(fields: Mapping[str, Node]) -> bool | None:
    """Return the value of `sandbox`, or None if the user has not given one."""
    return values.switch(fields["sandbox"], "sandbox") if "sandbox" in fields else None


def settings_without_bots(fields: Mapping[str, Node], name: str) -> Settings:
    game = values.game(fields["game"])
    given: dict[str, Any] = {"seed": secrets.randbits(128)}
    for key, node in fields.items():
        if key == "workers" and values.keyword(node.text or "") == "auto":
            continue
        if key in RANGES:
            given[key] = values.whole(node, key, RANGES[key], "auto or " if key == "workers" else "")
        elif key in ("duplicate", "sandbox", "luck", "skip_broken"):
            given[key] = values.switch(node, key)
        elif key == "schedule":
            given[key] = values.choice(node, key, SCHEDULES)
    limits = Limits(**{key: given.pop(key) for key in Limits.__struct_fields__ if key in given})
    rules = read_rules(game, fields.get("rules"))
    name = values.text(fields["name"], "name") if "name" in fields else name
    stop = read_stop(fields["stop"], game.scoring(rules), "against" in fields) if "stop" in fields else None
    if stop:
        given = {"matches": BUDGET, "luck": True} | given
    given["luck"] = given.get("luck", False) and game.scoring(rules).measures_luck
    return Settings(name, game.name, rules, (), limits=limits, stop=stop, **given)


def read_rules(game: Game, node: Node | None) -> Rules:
    if node is None:
        return game.rules({})
    misplaced = dict.fromkeys(KEYS, "Did you mean it at the top level, without indentation?")
    fields = values.section(node, f"the rules of {game.name}", game.rule_keys, misplaced.get)
    given = {key: rule_value(game, key, value) for key, value in fields.items()}
    try:
        return game.rules(given)
    except RulesError as error:
        raise fields.get(error.option or "", node).error(str(error)) from None


def rule_value(game: Game, key: str, node: Node) -> object:
    if key == PRESET:
        return values.choice(node, key, game.presets)
    allowed = game.options[key].allowed
    return values.whole(node, key, allowed) if allowed else values.switch(node, key)


def _misplaced(key: str) -> str | None:
    """Return a hint for a top-level key that belongs in another section."""
    if key in BotEntry.__struct_fields__:
        return "Did you mean it under a bot in `bots`?"
    is_rule = any(key in find_game(name).rule_keys for name in BUNDLED)
    return "Did you mean it under `rules`?" if is_rule else None
