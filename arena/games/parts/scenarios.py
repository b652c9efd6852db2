"""A game's scenarios name the forms (sets of options) and the situations in which `arena check` tries a bot."""

from collections.abc import Iterable, Sequence
from typing import Generic

from arena.core.protocol import ViewT
from arena.games.rules import MoveT, Rules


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
