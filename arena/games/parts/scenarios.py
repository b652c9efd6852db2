"""A game's scenarios name the forms (sets of options) and the situations in which `arena check` tries a bot.

The rule test vectors cover those situations too, and the events that a move can bring about.
"""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, Generic

from arena.core.protocol import ViewT
from arena.games.rules import MoveT, Rules
from arena.games.state import State


class Scenarios(Generic[ViewT, MoveT]):
    """By default a bot is tried in whole matches under the default rules."""

    forms: tuple[Rules, ...] = ({},)
    """A form is a set of options under which the game is commonly played."""
    variants: tuple[str, ...] = ()
    """These presets are tried too. A bot need not know them, so a failure in one is only a warning."""

    def situations(self, rules: Rules) -> tuple[str, ...]:
        """Return the situations to look for under these rules."""
        return ()

    def situations_of(self, view: ViewT, seat: int, legal: Sequence[MoveT]) -> Iterable[str]:
        """Return the situations that the seat to move is in."""
        return ()

    def events(self, rules: Rules) -> tuple[str, ...]:
        """Return the effects of a move, such as the ways to score, that vectors should show under these rules."""
        return ()

    def events_of(self, rules: Rules, move: MoveT, before: ViewT, after: ViewT) -> Iterable[str]:
        """Return what a move has brought about. Both views are those of the seat that made it."""
        return ()

    def hidden(self, state: State) -> dict[str, Any]:
        """Return the fields that turn a view into an open position. They replace any of the same name."""
        return {"views": [state.view(seat) for seat in range(state.seats)]}

    def late_standing(self, rules: Rules, start: dict[str, Any], rng: Random) -> dict[str, Any]:
        """Return a standing from which one deal may end the match. `start` is that of a new match."""
        return start
