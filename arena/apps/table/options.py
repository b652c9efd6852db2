"""The host's choices: the bots and rules on offer, and the limits."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.apps.play.local import explaining, table_name
from arena.apps.webserver.errors import RequestError
from arena.core.errors import ArenaError, InputError
from arena.core.text import quoted, suggestion
from arena.games.registry import find_game, game_names
from arena.games.rules import PRESET, Game, Rules, RulesError
from arena.referee.launch.probe import require_sandbox_for
from arena.referee.setup import Bot, Limits, Setup
from arena.tournament.config import values
from arena.tournament.config.arguments import assignments, named_bot, word
from arena.tournament.config.bots import pinned
from arena.tournament.config.document import Node, Warn
from arena.tournament.config.load import read_rules
from arena.tournament.table_bots import TableBots

USUAL = "usual"


class OfferedGame(NamedTuple):
    """A game with the forms (sets of rules) and the bots that visitors may choose."""

    game: Game
    forms: dict[str, dict[int, Rules]]
    """The rules of each form are keyed by its variant, and then by the value of the game's `table_option`.

    A variant is a preset's name, or USUAL. The first is offered first.
    """
    bots: dict[str, Bot]
    """The bots are keyed by their names at the table. The game's levels come first."""
    unsupported: set[tuple[str, str]]
    """Pairs of a bot's name and a variant that it does not play."""
    champions: tuple[Bot, Bot]
    """These review games and play the worked deal. The first speaks English, the second the game's own language."""
    advisers: tuple[Bot, Bot]
    """These give the hints, in the same two languages. They are the champions unless the host has chosen a bot."""

    def chosen_rules(self, variant: str | None, option: int, bot: str | None = None) -> Rules:
        """Return the rules of a visitor's choice, if it is on offer."""
        variant = variant or next(iter(self.forms))
        if (
            option not in self.forms.get(variant, ())
            or bot not in (None, *self.bots)
            or (bot, variant) in self.unsupported
        ):
            raise RequestError("not_offered")
        return self.forms[variant][option]

    @property
    def stand_in(self) -> str:
        """The name of the bot that plays for an absent person, and for a bot that the host no longer offers."""
        return self.game.hosting.opponents[self.game.hosting.strongest_bot]

    def variant_of(self, rules: Rules) -> str | None:
        """Return the variant that has these rules, for however many deals."""
        for variant, by_option in self.forms.items():
            if any(form | {"max_deals": rules["max_deals"]} == rules for form in by_option.values()):
                return variant
        return None


@dataclass(frozen=True)
class ServerOptions:
    offers: dict[str, OfferedGame]
    limits: Limits
    origins: Sequence[str]
    pace_ms: int
    grace_s: int
    idle_s: int
    max_rooms: int
    data: Path
    tell: Callable[[str], None]


def offers(
    uses: Sequence[str],
    rules: Sequence[str],
    limits: Limits,
    sandbox: bool | None,
    warn: Warn,
    advisers: Sequence[str] = (),
) -> dict[str, OfferedGame]:
    """Return the games on offer. A rule holds for each game that has it, and a bot for each game that it plays."""
    added = [named_bot("--bot", use, None, warn, sandbox=sandbox) for use in uses]
    require_sandbox_for(limits, added)
    games = [game for game in map(find_game, game_names()) if game.hosting.table_option]
    given = assignments("--rule", rules).pairs or []
    known = [option for game in games for option in game.rule_keys]
    for key, _ in given:
        if values.keyword(key.text or "") not in known:
            raise key.error(f"unknown rule {quoted(key.text)}. {suggestion(key.text or '', dict.fromkeys(known))}")
    presets = [name for game in games for name in game.presets]
    chosen = [values.choice(value, PRESET, presets) for key, value in given if values.keyword(key.text or "") == PRESET]
    found = {}
    for game in games:
        own = [(key, value) for key, value in given if values.keyword(key.text or "") in game.options]
        variants = [name for name in chosen if name in game.presets] or [USUAL, *game.presets]
        champions = _in_both_languages(game, named_bot("serve", pinned(game.hosting.adviser), game.name, warn))
        forms = _forms(game, variants, own)
        found[game.name] = OfferedGame(game, forms, _own_bots(game, warn), set(), champions, champions)
    for bot in added:
        _add_bot(found, bot, limits)
    for use in advisers:
        _set_adviser(found, named_bot("--adviser", use, None, warn, sandbox=sandbox), limits)
    return found


def _in_both_languages(game: Game, bot: Bot) -> tuple[Bot, Bot]:
    return explaining(bot), explaining(bot, game.presenter(game.rules({})).language)


def _set_adviser(found: dict[str, OfferedGame], bot: Bot, limits: Limits) -> None:
    """Let a bot give the hints in each game that it names, or in all if it names none."""
    require_sandbox_for(limits, [bot])
    for name, offer in found.items():
        if bot.games and name not in bot.games:
            continue
        advisers = _in_both_languages(offer.game, bot)
        for forms, adviser in product(offer.forms.values(), advisers):
            if reason := _why_unsupported(offer.game, forms, adviser, limits):
                raise ArenaError(f"{reason}\nAn adviser must play every form of the games that its bot.yaml names.")
        found[name] = offer._replace(advisers=advisers)


def _own_bots(game: Game, warn: Warn) -> dict[str, Bot]:
    """Return a game's levels, and its usual opponents."""
    bots = {
        level.name: replace(named_bot("serve", pinned(level.bot), game.name, warn), options=dict(level.options))
        for level in game.hosting.levels
    }
    usual = (named_bot("serve", pinned(name), game.name, warn) for name in game.hosting.opponents)
    return bots | {table_name(game, bot): bot for bot in usual}


def _forms(game: Game, variants: Sequence[str], pairs: list[tuple[Node, Node]]) -> dict[str, dict[int, Rules]]:
    """Return the forms that fit `--rule`. A conflict with the first variant is an error; later ones are left out."""
    first = [] if variants[0] == USUAL else [(word("--rule", PRESET), word("--rule", variants[0]))]
    rules = read_rules(game, Node("--rule", 0, pairs=[*first, *pairs]))
    fixed = {option: rules[option] for option in (values.keyword(key.text or "") for key, _ in pairs)}
    option = game.hosting.table_option or ""
    forms = dict[str, dict[int, Rules]]()
    for variant in variants:
        preset = game.presets.get(variant, {})
        own = {}
        given = preset | fixed
        contradicts_preset = option in preset and preset[option] != given[option]
        if forms and contradicts_preset:
            continue  # Scopone for two is not scopone.
        for value in [given[option]] if option in given else game.hosting.table_values:
            with suppress(RulesError):
                own[value] = game.rules(given | {option: value})
        if own and own not in forms.values():
            forms[variant] = own
    return forms


def _add_bot(found: dict[str, OfferedGame], bot: Bot, limits: Limits) -> None:
    """Offer a bot in each variant whose every form it plays."""
    reasons = []
    playable = [offer for name, offer in found.items() if not bot.games or name in bot.games]
    for offer in playable:
        name = table_name(offer.game, bot)
        if offer.bots.get(name, bot).fingerprint != bot.fingerprint:
            raise InputError(f"--bot: two bots are called {quoted(name)}")
        unsupported = {
            variant: _why_unsupported(offer.game, forms, bot, limits) for variant, forms in offer.forms.items()
        }
        if all(unsupported.values()):
            reasons.append(next(iter(unsupported.values())))
        else:
            offer.bots[name] = bot
            offer.unsupported.update((name, variant) for variant, reason in unsupported.items() if reason)
    if len(reasons) == len(playable):
        raise ArenaError("\n".join([*reasons, "A bot must play every form of some variant; --rule can narrow them."]))


def _why_unsupported(game: Game, forms: dict[int, Rules], bot: Bot, limits: Limits) -> str:
    """Return why a bot does not play one of these forms, or "" if it plays them all."""
    if bot.kind == "bundled":
        return ""
    for rules in forms.values():
        try:
            with closing(TableBots(Setup(game.name, rules, (bot,), limits), [])) as bots:
                bots.try_out([0])
        except ArenaError as error:
            return f"In {game.title(rules)}, {error}"
    return ""
