"""The published JSON Schemas, which msgspec makes from the arena's own types for every installed game."""

from collections.abc import Callable
from typing import Any

import msgspec

from arena.core import protocol, records
from arena.games.registry import find_game, game_names
from arena.games.rules import PRESET, Game
from arena.tournament.config.keys import Config, Manifest, TuningConfig

Schema = dict[str, Any]

DIALECT = "https://json-schema.org/draft/2020-12/schema"
REQUESTS = protocol.Hello, protocol.Act, protocol.JudgeRequest, protocol.DealEnd, protocol.MatchEnd


class SoundReply(msgspec.Struct):
    """`act` needs `move`, and `judge` needs `move` and `loss`. `wants` and `error` answer `hello`."""

    id: protocol.Count
    move: str | msgspec.UnsetType = msgspec.UNSET
    note: str | msgspec.UnsetType = msgspec.UNSET
    stats: dict[str, float] | msgspec.UnsetType = msgspec.UNSET
    wants: list[str] | msgspec.UnsetType = msgspec.UNSET
    error: str | msgspec.UnsetType = msgspec.UNSET
    loss: float | msgspec.UnsetType = msgspec.UNSET


def _request() -> Schema:
    messages = {str(kind.__struct_config__.tag): _schema_of(kind) for kind in REQUESTS}
    views = {f"{name}_view": _schema_of(find_game(name).view_type) for name in game_names()}
    for message in messages.values():
        if "view" in message["properties"]:
            message["properties"]["view"] = _reference("view")
    messages["hello"]["properties"]["game"] = {"enum": game_names()}
    return {
        "$schema": DIALECT,
        "title": f"A request to a bot, protocol {protocol.VERSION}",
        "description": "Fields and types may be added. Answer an unknown type with its id alone.",
        "type": "object",
        "required": ["type", "id"],
        "properties": {"type": {"type": "string"}, "id": _schema_of(protocol.Count)},
        "allOf": [_when("type", tag, _reference(tag)) for tag in messages],
        "$defs": {**messages, "view": {"anyOf": list(map(_reference, views))}, **views},
    }


def _config() -> Schema:
    schema = _with_games(_document("A config for arena run", Config), other_rules=False)
    for shape in schema["properties"]["bots"]["items"]["anyOf"]:
        if shape["type"] == "object":
            shape["oneOf"] = [{"required": ["use"]}, {"required": ["run"]}]
    return schema


def _manifest() -> Schema:
    schema = _document("The bot.yaml of a folder bot", Manifest)
    game = {"enum": game_names()}
    schema["properties"]["games"] = {"anyOf": [game, {"type": "array", "items": game}]}
    return schema


def _with_games(schema: Schema, other_rules: bool) -> Schema:
    """Name the installed games, and describe the `rules` of each. `other_rules` allows unknown options in them."""
    schema["properties"]["game"] = {"enum": game_names()}
    rules = {name: _rules(find_game(name)) | {"additionalProperties": other_rules} for name in game_names()}
    return schema | {"allOf": [_when("game", name, {"properties": {"rules": own}}) for name, own in rules.items()]}


def _rules(game: Game) -> Schema:
    properties: Schema = {
        name: {"type": "integer", "minimum": allowed[0], "maximum": allowed[-1]} if allowed else {"type": "boolean"}
        for name, (_, allowed) in game.options.items()
    }
    return {
        "type": "object",
        "properties": properties | ({PRESET: {"enum": list(game.presets)}} if game.presets else {}),
    }


def _document(title: str, shape: object) -> Schema:
    return {"$schema": DIALECT, **_schema_of(shape), "title": title}


def _schema_of(shape: object) -> Schema:
    """Return a self-contained schema, with msgspec's references inlined."""
    (root,), parts = msgspec.json.schema_components([shape], ref_template="{name}")

    def expanded(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(expanded, node))
        if not isinstance(node, dict):
            return node
        own = {key: expanded(value) for key, value in node.items() if key != "$ref"}
        if own.get("additionalProperties") is False:
            own["patternProperties"] = {"^x-": {}}  # A YAML file may define its anchors under such keys.
        return expanded(parts[node["$ref"]]) | own if "$ref" in node else own

    schema: Schema = expanded(root)
    return schema


def _when(field: str, value: str, then: Schema) -> Schema:
    return {"if": {"properties": {field: {"const": value}}}, "then": then}


def _reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


SCHEMAS: dict[str, Callable[[], Schema]] = {
    "request": _request,
    "reply": lambda: _document(f"A bot's reply, protocol {protocol.VERSION}", SoundReply),
    "record": lambda: _with_games(
        _document(f"A match record, format {records.FORMAT}", records.Record), other_rules=True
    ),
    "config": _config,
    "bot": _manifest,
    "tuning": lambda: _with_games(_document("A config for arena tune", TuningConfig), other_rules=False),
}
