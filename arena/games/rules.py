"""A game is a `Game`, which holds its options, and a `State`, which holds one match under them."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypeVar

import msgspec

from arena.core.errors import InputError
from arena.core.text import quoted, shorten, suggestion
from arena.games.moves import Move
from arena.games.pack import Pack
from arena.games.parts.hosting import Hosting

if TYPE_CHECKING:
    from arena.games.parts.encoding import Encoding
    from arena.games.parts.judging import Judging
    from arena.games.parts.presenter import Presenter
    from arena.games.parts.scenarios import Scenarios
    from arena.games.parts.scoring import Scoring

MoveT = TypeVar("MoveT", bound=Move)

Rules = dict[str, int | bool]
"""The rules of a match give every option its value."""

NOBODY = -1
"""It is nobody's turn between deals and after the match."""

PRESET = "preset"
"""A user names a preset by this key among the rules."""


class RulesError(InputError, ValueError):
    """The game or an option is unknown, or a value is impossible."""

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


class State(ABC, Generic[MoveT]):
    """A state is one match under the rules. It holds no randomness and knows nothing of bots or faults."""

    def __init__(self, rules: Rules, seats: int) -> None:
        self.rules = rules
        self.seats = seats
        self.turn = NOBODY
        self.over = False
        self.deals = 0
        self.dealer = self.next_dealer = seats - 1
        self.legal: Sequence[MoveT] = ()
        """Stored matches hold places in the list of legal moves, so its order must never change."""
        self.history: list[tuple[int, str]] = []
        """The history holds each move of this deal with its seat, as views and records show it."""

    @abstractmethod
    def deal(self, deck: bytes) -> None:
        """Begin the next deal, by `_begin_deal`. The deck holds every card of the pack, top first."""

    @abstractmethod
    def play(self, move: MoveT) -> None:
        """Make a legal move, and add it to `history`. The last move of a deal calls `_end_deal`."""

    def play_stored(self, choices: list[int], start: int) -> None:
        """Play to the end of the deal by the places in `legal` from `start` on. Raise IndexError if they do not fit."""
        while self.legal:
            self.play(self.legal[choices[start]])
            start += 1

    @abstractmethod
    def view(self, seat: int) -> msgspec.Struct:
        """Return all that the seat may know. It shares lists with the state, so encode it before the next move."""

    def view_json(self, seat: int) -> bytes:
        """Return the view as a request has it. A game overrides this if it can write the same bytes faster."""
        return msgspec.json.encode(self.view(seat))

    @abstractmethod
    def scores(self) -> list[int]:
        """Return each side's score as the match stands."""

    def standing(self) -> list[int]:
        """Return the number by which each side is ranked, which may be finer than its score."""
        return self.scores()

    def counters(self) -> list[list[int]]:
        """Return each side's values of what `Scoring.counters` names."""
        return [[] for _ in self.scores()]

    def phase(self) -> int:
        """Return the place of the deal's present phase among the game's `phases`."""
        return 0

    def carried(self) -> dict[str, Any]:
        """Return what the match carries from deal to deal, as lists under the names that the view gives them."""
        return {}

    def carry(self, standing: Mapping[str, Any]) -> None:
        """Start from a standing in the shape of `carried`. Raise RulesError if no match can go on from it."""

    def enter(self, view: Any, seat: int, hands: list[int], aside: list[int]) -> None:
        """Begin a deal in the middle, as a seat saw it. Raise ValueError unless the other cards can lie like this."""
        raise RulesError("this game cannot be played on from a view")

    def misdeal(self) -> None:
        raise RulesError("this game has no misdeal")

    def voids_deal(self, deck: bytes) -> str:
        """Return why the rules would have this deck dealt again, or nothing if it stands."""
        return ""

    def variation(self) -> str:
        """Say which rule makes the present decision unlike those of the default game, to explain a bot's fault."""
        return ""

    def copy(self) -> Self:
        """Return an independent copy. Subclasses copy whatever they change in place."""
        twin = copy.copy(self)
        twin.history = self.history.copy()
        return twin

    def _begin_deal(self) -> None:
        self.dealer, self.next_dealer = self.next_dealer, (self.next_dealer + 1) % self.seats
        self.deals += 1
        self.history = []

    def _end_deal(self, decided: bool) -> None:
        self.turn = NOBODY
        self.legal = ()
        self.over = decided or self.deals >= self.rules["max_deals"]


class Game(ABC):
    """A game must give the five attributes without a value here, `sides` and `start`. All else is optional."""

    name: str
    pack: Pack
    options: Mapping[str, Option]
    move_type: type[Move]
    view_type: type[msgspec.Struct]
    presets: Mapping[str, Rules] = MappingProxyType({})
    phases: tuple[str, ...] = ("play",)
    """A deal goes through these in order, and may skip some. Stored plans hold their places, so none may be added."""
    rules_version = 1
    """An arena refuses matches of a later version than its own, and plays every earlier one as it was."""

    @abstractmethod
    def sides(self, rules: Rules) -> tuple[int, ...]:
        """Return the side of each seat. There are two sides or three."""

    @abstractmethod
    def start(self, rules: Rules) -> State[Any]:
        """Return a match before its first deal."""

    def complete(self, given: Rules) -> Rules:
        """Fill in the other options. A game overrides this to refuse values that do not go together."""
        return {name: option.default for name, option in self.options.items()} | given

    def stand_in(self, legal: Sequence[Any]) -> int:
        """Return the place in `legal` of the move that is made for a seat that has forfeited."""
        return 0

    @property
    def rule_keys(self) -> list[str]:
        """The keys that a user may give as rules are the options, and `preset` if the game has any."""
        return [*self.options, PRESET] if self.presets else [*self.options]

    def rules(self, given: Mapping[str, object]) -> Rules:
        """Return every option with its value, from a preset and the options given. Raise RulesError for a wrong one."""
        checked = {name: self._checked(name, value) for name, value in given.items() if name != PRESET}
        try:
            return self.complete((self._preset(given[PRESET]) if PRESET in given else {}) | checked)
        except Conflict as conflict:
            if conflict.option in given:
                raise
            # The user has not written the option anywhere, so say where it came from, and point at what he did write.
            cure = f"{conflict}. It comes with the preset: set {conflict.option} to false too"
            raise RulesError(cure, conflict.other) from None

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
    optimiser, tuning_budget = "cma", 15_000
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

    def encoding(self, rules: Rules) -> "Encoding[Any, Any]":
        raise RulesError(f"{self.name} has no encoding as numbers, so it has no environment")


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
    stated, named = dict(rules), {PRESET: preset} if preset else {}
    for option in reversed(rules):
        others = {key: value for key, value in stated.items() if key != option}
        with suppress(RulesError):
            stated = others if game.rules({**named, **others}) == rules else stated
    return tuple(f"{key}={str(value).lower()}" for key, value in {**named, **stated}.items())
