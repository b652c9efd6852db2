"""`Match` is the public Python API of the rules engine, the same engine that referees every tournament.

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
    """A scored deal has its `number`, and the `points` that it gave each seat."""

    def __init__(self, end: State, points: list[int]) -> None:
        self._end = end
        self.number = end.deals - 1
        self.points = points

    def view(self, seat: int) -> dict[str, Any]:
        """Return what the protocol's `deal_end` would show this seat."""
        return _view(self._end, seat)

    def __repr__(self) -> str:
        return f"<Deal {self.number}: points {self.points}>"


class Match:
    """A match of any game is played move by move. Each deal begins by itself when the one before is scored.

    `rules` holds a `preset` or the options that differ from the defaults. `decks` fixes the first deals, top card
    first; the others are shuffled from `seed`, or at random without one. The match may begin at a `standing`, with
    any seat as its first `dealer`.
    """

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
        """Return the match that a seat sees in a `view`, with the other cards lying as in a `sample` of `arena.search`.

        The view does not say which `deal` it is, which matters only for `max_deals`. `seed` shuffles the later decks.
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
        self.last_deal: ScoredDeal | None = None
        """This is the deal that was scored last, if one has been."""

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
        """The rules give every option with its value."""
        return self._driver.state.rules.copy()

    @property
    def seats(self) -> int:
        return self._driver.state.seats

    @property
    def deal(self) -> int:
        """The present deal has this number, counted from 0."""
        return self._driver.state.deals - 1

    @property
    def turn(self) -> int | None:
        """The turn is the seat to move, or None once the match is over."""
        state = self._driver.state
        return None if state.over else state.turn

    @property
    def over(self) -> bool:
        return self._driver.state.over

    @property
    def scores(self) -> list[int]:
        """The scores are listed by seat, and count the deals scored so far."""
        return self._driver.scores()

    @property
    def ranks(self) -> list[int]:
        """The ranks are listed by seat, and count the deals scored so far. The best rank is 1."""
        return self._driver.ranks()

    @property
    def dealer(self) -> int:
        return self._driver.state.dealer

    @property
    def standing(self) -> dict[str, Any]:
        """The standing is all that the deals scored so far have left, under the view's names."""
        return copy.deepcopy(self._driver.state.standing())

    def legal(self) -> list[str]:
        """Return the moves of the seat whose turn it is, in the protocol's order."""
        return [move.text for move in self._driver.state.legal]

    def apply(self, move: str) -> None:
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
        """Return what the protocol would show this seat now."""
        return _view(self._driver.state, seat)

    def copy(self) -> Self:
        """Return a match that goes on by itself from here, with the same decks to come."""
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
