"""A Skopa bot's style is how readily it captures, and what it leaves on the table."""

from collections.abc import Sequence
from functools import lru_cache

from arena.games.parts.style import Counts, Measure, Style
from arena.games.skopa.rules.cards import PACK
from arena.games.skopa.rules.kernel import may_sweep, next_capture, total_of
from arena.games.skopa.rules.state import SkopaState
from arena.games.state import State

CARDS = len(PACK.names)
ALL_CARDS = (1 << CARDS) - 1
HIGHEST_SUM = 15


@lru_cache(1 << 14)
def sweepers(table: int, variant: int) -> int:
    """Return the cards that would make a skopa of this table."""
    # Only an ace can take a table that is worth more than any sum.
    candidates = range(CARDS if total_of(table) <= HIGHEST_SUM else 4) if table else ()
    return sum(
        1 << card
        for card in candidates
        if next_capture(table, card, 0, variant) == table and may_sweep(card << CARDS | table, variant)
    )


class SkopaStyle(Style):
    """Only moves that a bot chose are counted, and none that was the only legal one."""

    measures = (
        Measure("Style", "captures", "could_capture", "Captures when it can"),
        Measure("Style", "offers_sweep", "decisions", "Offers a sweep"),
        Measure("Style", "trails_seven", "trails", "Sevens among its trails"),
        Measure("Style", "trails_dinar", "trails", "Dinari among its trails"),
    )

    def count(self, start: State, choices: Sequence[int], end: State, counts: Sequence[Counts]) -> None:
        assert isinstance(start, SkopaState) and start.position
        deal = start.position
        gone = sum(deal.piles)
        for choice in choices:
            moves = deal.moves()
            move = moves[choice]
            card = move >> CARDS
            taken = move & ALL_CARDS
            if len(moves) > 1:
                own = counts[deal.turn % len(counts)]
                seen = gone | deal.table | deal.hands[deal.turn]
                own["decisions"] += 1
                if sweepers(deal.table ^ (taken or 1 << card), deal.variant) & ~seen:
                    own["offers_sweep"] += 1
                if taken:
                    own["could_capture"] += 1
                    own["captures"] += 1
                else:
                    name = PACK.names[card]
                    own["could_capture"] += any(other & ALL_CARDS for other in moves)
                    own["trails"] += 1
                    own["trails_seven"] += name[0] == "7"
                    own["trails_dinar"] += name[-1] == "D"
            gone |= taken | 1 << card
            deal.play(move)
