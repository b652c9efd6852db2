"""Read a config's `vary`, and make from it the settings of each of a study's runs."""

import re
from collections.abc import Iterator, Mapping
from itertools import count, product
from math import prod
from typing import Any, NamedTuple

from msgspec.structs import replace

from arena.core.text import quoted, suggestion, typed
from arena.games.rules import Game
from arena.referee.setup import Bot
from arena.tournament.config import values
from arena.tournament.config.bots import BotReader
from arena.tournament.config.document import Node, Warn
from arena.tournament.config.keys import MAX_BOTS, MAX_CELLS, MAX_RULE_SETS, RANGES
from arena.tournament.config.load import ConfigSource, rule_value, settings_from, settings_without_bots
from arena.tournament.labels import family_of
from arena.tournament.settings import Settings
from arena.tournament.store.folders import safe_names
from arena.tournament.study.plan import Axis, Plan, StudyRun, Variant, combinations_of, identity

_BOT_KEY = re.compile(r"bots\.(?P<bot>.+?)\.(?:options\.(?P<option>.+)|(?P<clock>(?:time|bank)[-_]ms))", re.IGNORECASE)
_FORMS = "rules.RULE, bots.NAME.options.OPTION, bots.NAME.time_ms or bots.NAME.bank_ms"


class _Written(NamedTuple):
    """An axis as it was written."""

    name: str
    key: Node
    items: list[Node]


class _BotAxis(NamedTuple):
    axis: Axis
    bot: str
    option: str | None
    """None if it varies the clock of the name in `field`."""
    field: str = "options"


def read_study(
    source: ConfigSource, fields: Mapping[str, Node], fixed: Node | None, warn: Warn
) -> tuple[Plan, list[Settings]]:
    """Return a study's plan, and the settings of each of its runs for the config's number of matches.

    A rule that is `fixed` by an argument keeps that one value, even if the config varies it.
    """
    vary = fields["vary"]
    if clash := next((key for key in ("stop", "against") if key in fields), None):
        raise fields[clash].error(f"`{clash}` is for a test between two bots, and cannot be combined with `vary`")
    overrides = {f"rules_{key}": [node] for key, (_, node) in fixed.entries(values.keyword).items()} if fixed else {}
    written = [
        each._replace(items=overrides.get(values.keyword(each.name.replace(".", "_")), each.items))
        for each in _written_axes(vary, "")
    ]
    if not written:
        raise vary.error("`vary` must map keys to lists of values, as in `rules.players: [2, 3, 4]`")
    if (cells := prod(len(each.items) for each in written)) > MAX_CELLS:
        raise vary.error(f"`vary` makes {cells:,} combinations, and the limit is {MAX_CELLS:,}")

    game = values.game(fields["game"])
    of_rules = [each for each in written if each.name.lower().startswith("rules.")]
    rule_axes = [_rule_axis(each, game) for each in of_rules]
    if (rule_sets := prod(len(axis.values) for axis in rule_axes)) > MAX_RULE_SETS:
        raise vary.error(f"`vary` makes {rule_sets:,} sets of rules, and the limit is {MAX_RULE_SETS}")
    fields_by_run = list(_with_each_set_of_rules(fields, of_rules))
    first = settings_from(source, fields_by_run[0], warn)
    reader = BotReader(source.folder, source.path, game.name, None, warn)
    bot_axes = [_bot_axis(each, first, reader) for each in written if each not in of_rules]

    axes = {each.name: axis for each, axis in zip(of_rules, rule_axes, strict=True)}
    others = iter(each.axis for each in bot_axes)
    ordered = [axes.get(each.name) or next(others) for each in written]
    for place, axis in enumerate(ordered):
        _require_distinct(axis, written[place], ordered[:place])
    variants = list(_variants(first.bots, bot_axes))
    if len(variants) > MAX_BOTS:
        raise vary.error(f"`vary` makes {len(variants):,} bots in all, and the limit is {MAX_BOTS}")

    combinations = list(combinations_of(rule_axes))
    runs = list(map(StudyRun, safe_names(map(_folder_name, combinations)), combinations))
    plan = Plan(name=first.name, axes=ordered, runs=runs, variants=[variant for variant, _ in variants])
    shared: dict[str, Any] = {"bots": tuple(bot for _, bot in variants), "seed": first.seed, "left_out": first.left_out}
    return plan, [replace(settings_without_bots(own, source.name), **shared) for own in fields_by_run]


def _folder_name(rules: Mapping[str, Any]) -> str:
    return "-".join(f"{key.removeprefix('rules.')}-{typed(value)}" for key, value in rules.items()) or "all"


def _written_axes(node: Node, prefix: str) -> Iterator[_Written]:
    """Yield the axes of a mapping. A key may be written with dots, or as mappings within mappings."""
    for name, (key, value) in node.entries(str.strip).items():
        if value.pairs is not None:
            yield from _written_axes(value, f"{prefix}{name}.")
        elif value.items:
            yield _Written(prefix + name, key, value.items)
        else:
            raise value.error(f"{quoted(prefix + name)} needs a list of the values to try, such as [2, 3, 4]")


def _rule_axis(written: _Written, game: Game) -> Axis:
    rule = values.keyword(written.name.partition(".")[2])
    if rule not in game.rule_keys:
        raise written.key.error(f"{game.name} has no rule {quoted(rule)}. {suggestion(rule, game.rule_keys)}")
    return Axis(f"rules.{rule}", [rule_value(game, rule, item) for item in written.items])


def _with_each_set_of_rules(fields: Mapping[str, Node], axes: list[_Written]) -> Iterator[dict[str, Node]]:
    keys = [Node(each.key.path, each.key.line, each.name.partition(".")[2]) for each in axes]
    vary = fields["vary"]
    for items in product(*(each.items for each in axes)):
        varied = Node(vary.path, vary.line, pairs=list(zip(keys, items, strict=True)))
        yield {**fields, "rules": values.overridden(fields.get("rules"), varied)}


def _bot_axis(written: _Written, settings: Settings, reader: BotReader) -> _BotAxis:
    parts = _BOT_KEY.fullmatch(written.name)
    if not parts:
        raise written.key.error(f"cannot vary {quoted(written.name)}. A key of `vary` is {_FORMS}")
    name = parts["bot"]
    if name not in settings.names:
        raise written.key.error(f"the config has no bot {quoted(name)}. {suggestion(name, settings.names)}")
    if settings.schedule == "gauntlet" and name == settings.names[0]:
        raise written.key.error("a gauntlet has one first bot, so that one cannot vary. Put its benchmark first")
    if option := parts["option"]:
        reader.check_option(settings.bots[settings.names.index(name)], option, written.key)
        return _BotAxis(Axis(f"bots.{name}.options.{option}", list(map(values.free, written.items))), name, option)
    clock = values.keyword(parts["clock"])
    numbers = [values.whole(item, clock, RANGES[clock]) for item in written.items]
    return _BotAxis(Axis(f"bots.{name}.{clock}", numbers), name, None, clock)


def _require_distinct(axis: Axis, written: _Written, earlier: list[Axis]) -> None:
    if any(other.name == axis.name for other in earlier):
        raise written.key.error(f"{quoted(axis.name)} is varied twice")
    identities = list(map(identity, axis.values))
    for place, item in enumerate(written.items):
        if identities[place] in identities[:place]:
            raise item.error(f"{quoted(axis.name)} has the value {typed(axis.values[place])} twice")


def _variants(bots: tuple[Bot, ...], axes: list[_BotAxis]) -> Iterator[tuple[Variant, Bot]]:
    """Yield each bot with each combination of its own values. The later ones are numbered, as repeated bots are."""
    taken = {bot.name for bot in bots}
    for bot in bots:
        own = [each for each in axes if each.bot == bot.name]
        family = family_of(bot.name)
        free_names = (name for number in count(2) if (name := f"{family}#{number}") not in taken)
        for place, combination in enumerate(combinations_of([each.axis for each in own])):
            variant = replace(bot, name=next(free_names) if place else bot.name)
            taken.add(variant.name)
            for each in own:
                value = combination[each.axis.name]
                if each.option:
                    value = variant.options | {each.option: value}
                variant = replace(variant, **{each.field: value})
            yield Variant(variant.name, bot.name, combination), variant
