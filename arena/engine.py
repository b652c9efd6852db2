"""Play either game move by move, with the same rules engine that referees every tournament.

>>> match = Match("skopa", {"players": 2}, seed=7)
>>> while not match.over:
...     match.apply(match.legal()[0])
>>> sorted(match.ranks)
[1, 2]
"""

import copy
import secrets
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import msgspec

from arena.core.arguments import items, plain, texts, unboxed, whole_number
from arena.core.text import listed, quoted, suggestion
from arena.games.dealer import Dealer
from arena.games.driver import Driver
from arena.games.pack import Pack
from arena.games.registry import COMPILED, find_game
from arena.games.rules import RulesError
from arena.games.state import State
from arena.games.views import ViewInGame, typed_view

__all__ = ["COMPILED", "IllegalMove", "Match", "RulesError", "ScoredDeal"]


class IllegalMove(ValueError):
    """The move is not among the legal ones. The match is left as it was."""


class ScoredDeal:
    """A finished deal, as `Match.last_deal` holds it."""

    def __init__(self, end: State, points: list[int]) -> None:
        self._end = end
        self.number = end.deals - 1
        """The deal's number, counted from 0."""
        self.points = points
        """The change in each seat's score."""

    def view(self, seat: int) -> dict[str, Any]:
        """Return what the protocol's `deal_end` would show this seat."""
        return _view(self._end, seat)

    def __repr__(self) -> str:
        return f"<Deal {self.number}: points {self.points}>"


class Match:
    """A match that you play move by move, for all the seats.

    - `game` is `"skopa"` or `"preferans"`.
    - `rules` holds a `preset`, or the options that differ from the defaults. Wrong ones raise `RulesError`.
    - `seed` decides the shuffles. Without it they are random.
    - `decks` fixes the cards of the first deals. Each deck lists every card, top card first. The rule `redeal_kings`
      can still void such a deal.
    - `standing` starts the match from a given score. It is all or part of another match's `standing`, or a whole view.
    - `dealer` is the seat that deals first.
    """

    last_deal: ScoredDeal | None
    """The deal that was finished last, if there is one."""

    def __init__(
        self,
        game: str,
        rules: Mapping[str, object] | None = None,
        *,
        seed: int | None = None,
        decks: Iterable[Iterable[str]] = (),
        standing: object = None,
        dealer: int | None = None,
    ) -> None:
        self._prepare(game, rules, seed, decks)
        if standing is not None:
            self._driver.state.set_standing(self._whole_standing(standing))
        if dealer is not None:
            self._driver.state.next_dealer = _seat(self._driver.state, dealer)
        self._next_deal()

    @classmethod
    def from_view(
        cls,
        game: str,
        rules: Mapping[str, object] | None,
        view: object,
        seat: int,
        sample: tuple[Sequence[Sequence[str]], Sequence[str]],
        *,
        deal: int = 0,
        seed: int | None = None,
    ) -> Self:
        """Return a match that goes on from a seat's `view`, with the hidden cards placed as in `sample`.

        Get the sample from `sample_skopa` or `sample_preferans`. One that does not fit the view raises `ValueError`.
        The match keeps the view's standing. `deal` is the number of the present deal, which matters only for the rule
        `max_deals`. `seed` shuffles the later deals.
        """
        match = object.__new__(cls)
        match._prepare(game, rules, seed, ())
        driver = match._driver
        state = driver.state
        seat = _seat(state, seat)
        seen = typed_view(driver.game, view)
        hands, aside = _cards_of(driver.game.pack, sample)
        deal = whole_number("deal", deal, range(state.rules["max_deals"]))
        ViewInGame(driver.game, state.rules, seen).position(seat)  # This checks the view.
        if len(hands) != state.seats or hands[seat] != driver.game.pack.mask(seen.hand):
            raise ValueError(f"the sample must have {state.seats} hands, and that of seat {seat} must be the view's")
        state.deals = deal
        state.next_dealer = seen.dealer
        state.set_standing({name: getattr(seen, name) for name in state.standing()})
        match._before = driver.scores()
        driver.enter_deal(seen, seat, hands, aside)
        return match

    def _prepare(
        self, game: str, rules: Mapping[str, object] | None, seed: int | None, decks: Iterable[Iterable[str]]
    ) -> None:
        chosen = find_game(game)
        first_decks = [chosen.pack.deck(texts("a deck", names)) for names in items("decks", decks)]
        seed = secrets.randbits(128) if seed is None else whole_number("seed", seed)
        dealer = Dealer(chosen.pack, seed, 0, first_decks)
        self._driver = Driver(chosen, chosen.rules(rules or {}), dealer.deck)
        self.last_deal = None

    def _whole_standing(self, standing: object) -> dict[str, Any]:
        """Fill in a standing and check its shape. It may be a whole view."""
        given = plain(standing)
        if not isinstance(given, dict):
            raise RulesError(f"a standing is a mapping or a view, not a {type(standing).__name__}")
        blank = self._driver.state.standing()
        view_fields = self._driver.game.view_type.__struct_fields__
        for name, value in given.items():
            if name not in blank and name not in view_fields:
                raise RulesError(f"a standing has no {quoted(name)}. {suggestion(str(name), blank)}")
            if name in blank and not _same_shape(value, blank[name]):
                raise RulesError(f"the standing's {name} must be whole numbers in the shape of {blank[name]}")
        return {name: given.get(name, value) for name, value in blank.items()}

    def _next_deal(self) -> None:
        self._before = self._driver.scores()
        self._driver.next_deal()

    @property
    def rules(self) -> dict[str, int]:
        """The value of every rule option."""
        return self._driver.state.rules.copy()

    @property
    def seats(self) -> int:
        """The number of seats."""
        return self._driver.state.seats

    @property
    def deal(self) -> int:
        """The number of the present deal, counted from 0."""
        return self._driver.state.deals - 1

    @property
    def turn(self) -> int | None:
        """The seat to move, or None once the match is over."""
        state = self._driver.state
        return None if state.over else state.turn

    @property
    def over(self) -> bool:
        """Whether the match has ended."""
        return self._driver.state.over

    @property
    def scores(self) -> list[int]:
        """Each seat's score after the deals finished so far."""
        return self._driver.scores()

    @property
    def ranks(self) -> list[int]:
        """Each seat's rank after the deals finished so far. The best is 1."""
        return self._driver.ranks()

    @property
    def dealer(self) -> int:
        """The seat that dealt the present deal."""
        return self._driver.state.dealer

    @property
    def standing(self) -> dict[str, Any]:
        """What carries over from deal to deal, under the names that a view uses.

        That is `score` in Skopa. In Preferans it is `bula`, `supe` and `refas`, and under the rule `limited_refe` also
        `refas_left`.
        """
        return copy.deepcopy(self._driver.state.standing())

    def legal(self) -> list[str]:
        """Return the moves of the seat to move, in the protocol's order. A forced move is listed too, and must be
        applied.
        """
        return [move.text for move in self._driver.state.legal]

    def apply(self, move: str) -> None:
        """Make a move for the seat to move. If it ends a deal, the next deal begins.

        Raise `IllegalMove`, and change nothing, if the move is not legal.
        """
        driver = self._driver
        state = driver.state
        if state.over:
            raise IllegalMove("the match is over")
        if (choice := driver.find(str(move))) is None:
            raise IllegalMove(f"seat {state.turn} cannot play {quoted(move)}, only {listed(self.legal())}")
        driver.play(choice)
        if not state.legal:
            points = [after - before for after, before in zip(driver.scores(), self._before, strict=True)]
            self.last_deal = ScoredDeal(state.copy(), points)
            if not state.over:
                self._next_deal()

    def view(self, seat: int) -> dict[str, Any]:
        """Return what this seat can see, as a dictionary with the [fields of a view](docs/protocol.md#views)."""
        return _view(self._driver.state, seat)

    def copy(self) -> Self:
        """Return an independent copy of the match. Its later deals have the same cards as this one's."""
        duplicate = object.__new__(type(self))
        vars(duplicate).update(vars(self), _driver=self._driver.copy())
        return duplicate

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        stage = "over" if self.over else f"deal {self.deal}, seat {self.turn} to move"
        return f"<Match of {self._driver.game.name}: {stage}, scores {self.scores}>"


def _seat(state: State, seat: object) -> int:
    if type(number := unboxed(seat)) is not int or number not in range(state.seats):
        raise ValueError(f"the seats are 0 to {state.seats - 1}, not {seat!r:.60}")
    return number


def _cards_of(pack: Pack, sample: object) -> tuple[list[int], list[int]]:
    """Return a sample's hands as masks, and its cards aside as numbers."""
    try:
        hands, aside = items("a sample", sample)
        masks = [pack.mask(texts("a hand", hand)) for hand in items("hands", hands)]
        return masks, [pack.numbers[name] for name in texts("aside", aside)]
    except KeyError as error:
        raise ValueError(f"the sample holds {quoted(error.args[0])}, which is not a card of this game") from None
    except ValueError:
        raise ValueError("a sample is one deal: the hands by seat, and the cards aside") from None


def _view(state: State, seat: int) -> dict[str, Any]:
    view: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(state.view(_seat(state, seat))))
    return view


def _same_shape(value: object, model: object) -> bool:
    if not isinstance(model, list):
        return type(value) is int
    return isinstance(value, list | tuple) and len(value) == len(model) and all(map(_same_shape, value, model))
