"""A `Game` holds its options, and starts a `State` for each match under them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import msgspec

from arena.core.arguments import unboxed
from arena.core.errors import InputError
from arena.core.text import quoted, shorten, suggestion
from arena.games.moves import Move
from arena.games.pack import Pack
from arena.games.parts.hosting import Hosting

if TYPE_CHECKING:
    from arena.games.parts.curriculum import Curriculum
    from arena.games.parts.judging import Judging
    from arena.games.parts.position import Position
    from arena.games.parts.presenter import Presenter
    from arena.games.parts.scenarios import Scenarios
    from arena.games.parts.scoring import Scoring
    from arena.games.state import State

MoveT = TypeVar("MoveT", bound=Move)

Rules = dict[str, int | bool]
"""The rules of a match give every option its value."""

PRESET = "preset"
"""A user names a preset by this key among the rules."""


class RulesError(InputError, ValueError):
    """The game or a rule option is unknown, or a value is impossible."""

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option


class Conflict(RulesError):
    """An option that is on makes no sense with the value of another."""

    def __init__(self, option: str, other: str, problem: str) -> None:
        super().__init__(f"{option} {problem}", option)
        self.other = other


def _described(value: object) -> str:
    """Show a wrong value with its kind, as `"2"` and `2.0` look like values that would be right."""
    if isinstance(value, str):
        return f"the text {quoted(value)}. Write it without quotes"
    if isinstance(value, float):
        return f"the decimal {value}"
    return shorten(str(value)) if isinstance(value, int) else f"the {type(value).__name__} {quoted(value)}"


class Option(NamedTuple):
    """A new option's default must give the game as it was, because older stored matches are read with it."""

    default: int | bool
    allowed: range | None = None
    """A whole number has a range, and a switch has none."""


MAX_DEALS = Option(100, range(1, 10_001))
"""Every game has the option `max_deals`, which ends a match after that many deals."""


class Game(ABC):
    """A game must give the five attributes without a value here, `sides` and `start`. All else is optional."""

    name: str
    pack: Pack
    options: Mapping[str, Option]
    move_type: type[Move]
    view_type: type[msgspec.Struct]
    presets: Mapping[str, Rules] = MappingProxyType({})
    phases: tuple[str, ...] = ("play",)
    """A deal goes through these in order, and may skip some. Stored plans hold their indices, so none may be added."""
    rules_version = 1
    """An arena refuses matches of a later version than its own, and plays every earlier one as it was."""

    @abstractmethod
    def sides(self, rules: Rules) -> tuple[int, ...]:
        """Return the side of each seat. There are two sides or three."""

    @abstractmethod
    def start(self, rules: Rules) -> "State":
        """Return a match before its first deal."""

    def complete(self, given: Rules) -> Rules:
        """Fill in the other options. A game overrides this to refuse values that do not go together."""
        return {name: option.default for name, option in self.options.items()} | given

    def stand_in(self, legal: Sequence[Any]) -> int:
        """Return the index in `legal` of the move that is made for a seat that has forfeited."""
        return 0

    @property
    def rule_keys(self) -> list[str]:
        """The keys that a user may give as rules are the options, and `preset` if the game has any."""
        return [*self.options, PRESET] if self.presets else [*self.options]

    def rules(self, given: Mapping[str, object]) -> Rules:
        """Return every option with its value, from a preset and the options given. Raise RulesError for a wrong one."""
        if not isinstance(given, Mapping):
            raise RulesError(f"rules are a mapping of options to values, not {_described(given)}")
        checked = {str(name): self._checked(name, unboxed(value)) for name, value in given.items() if name != PRESET}
        try:
            rules = self.complete((self._preset(given[PRESET]) if PRESET in given else {}) | checked)
        except Conflict as conflict:
            if conflict.option in given:
                raise
            # The user has not written the option anywhere, so say where it came from, and point at what they did write.
            cure = f"{conflict}. It comes with the preset: set {conflict.option} to false too"
            raise RulesError(cure, conflict.other) from None
        sides = self.sides(rules)
        if set(sides) not in ({0, 1}, {0, 1, 2}):
            raise RulesError(f"{self.name} has the sides {sides}, but a game must have two or three, numbered from 0")
        return rules

    def stored_rules(self, stored: Mapping[str, object], version: int) -> Rules:
        """Return the rules of something stored, with the defaults of the options that have been added since."""
        if version not in range(1, self.rules_version + 1):
            advice = ". Upgrade arena to open it." if version > self.rules_version else ""
            raise RulesError(f"this arena does not know rules version {quoted(version)} of {self.name}{advice}")
        return self.rules(stored)

    def title(self, rules: Rules) -> str:
        """Return the name with the preset and the options that are not its own, such as `Skopa (escoba, players 3)`."""
        words = [rule.removeprefix(f"{PRESET}=").replace("=", " ") for rule in self.stated(rules)]
        return self.name.capitalize() + (f" ({', '.join(words)})" if words else "")

    def stated(self, rules: Rules) -> tuple[str, ...]:
        """Return the fewest arguments of `--rule` that give these rules, such as `preset=escoba` and `players=3`."""
        return _fewest_words(self, tuple(rules.items()))

    def _checked(self, name: str, value: object) -> int | bool:
        if name not in self.options:
            raise RulesError(f"{self.name} has no rule {quoted(name)}. {suggestion(str(name), self.options)}", name)
        allowed = self.options[name].allowed
        if allowed is None and type(value) is bool:
            return value
        if allowed is not None and type(value) is int and value in allowed:
            return value
        wanted = "true or false" if allowed is None else f"a whole number from {allowed[0]} to {allowed[-1]:,}"
        raise RulesError(f"{name} must be {wanted}, not {_described(value)}", name)

    def _preset(self, name: object) -> Rules:
        if not isinstance(name, str) or name not in self.presets:
            hint = suggestion(str(name), self.presets) if self.presets else "It has none."
            raise RulesError(f"{self.name} has no preset {quoted(name)}. {hint}", PRESET)
        return self.presets[name]

    # The optional parts follow. Each is imported when it is asked for, so that a bot or a worker loads only the rules.

    hosting = Hosting()
    optimiser = "cma"
    tuning_budget = 15_000
    """A tuning has these by default. The budget is in matches, and is what a quick bot plays in a few minutes."""

    def scoring(self, rules: Rules) -> "Scoring":
        from arena.games.parts.scoring import Scoring

        return Scoring(rules)

    def presenter(self, rules: Rules, translated: bool = False) -> "Presenter[Any, Any]":
        from arena.games.parts.presenter import Presenter

        return Presenter(self.pack, rules)

    def scenarios(self) -> "Scenarios[Any, Any]":
        from arena.games.parts.scenarios import Scenarios

        return Scenarios()

    def judging(self, rules: Rules) -> "Judging[Any, Any]":
        from arena.games.parts.judging import Judging

        return Judging(rules)

    def rules_shown(self, view: Any) -> Rules:
        """Return the options that a view reveals, for a caller who has not said which rules it came from."""
        return {}

    def position(self, rules: Rules) -> "Position":
        """Return a position for search and learning, which is empty until it follows a state or loads a view."""
        raise RulesError(f"{self.name} has no encoding as numbers, so it has no environment")

    def curriculum(self) -> "Curriculum":
        from arena.games.parts.curriculum import Curriculum

        return Curriculum()


@lru_cache(256)
def _fewest_words(game: Game, options: tuple[tuple[str, int], ...]) -> tuple[str, ...]:
    rules = dict(options)
    # A preset lends its name only while the switches that make it what it is are on.
    fitting = [
        name for name, preset in game.presets.items() if all(rules[key] for key in preset if preset[key] is True)
    ]
    return min((_stated(game, rules, preset) for preset in (*fitting, None)), key=len)


def _stated(game: Game, rules: Rules, preset: str | None) -> tuple[str, ...]:
    """Return the words that give these rules. An option is left out if the rest imply it, as defaults may follow."""
    stated = dict(rules)
    named = {PRESET: preset} if preset else {}
    for option in reversed(rules):
        others = {key: value for key, value in stated.items() if key != option}
        with suppress(RulesError):
            stated = others if game.rules({**named, **others}) == rules else stated
    return tuple(f"{key}={str(value).lower()}" for key, value in {**named, **stated}.items())
