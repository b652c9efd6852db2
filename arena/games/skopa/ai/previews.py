# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""A preview counts what an action would take and leave. It is made from the observation alone.

A network is slow to learn the sums of captures, and quick to learn what these counts are worth. previews.pxd gives the
C types.
"""

from typing import Any

from arena.games import bits
from arena.games.skopa.rules import kernel

KINDS = "cards", "dinari", "sevens", "sixes and aces", "the lijepa", "a skopa"
NAMES = [f"{verb} {kind}" for verb in ("takes", "offers") for kind in KINDS]
SIXES_AND_ACES = 0xF0000F
MAX_CAPTURES = 16
"""A card's further captures are not looked at."""


def cards_at(observations: Any, row: int, first: int) -> int:
    cards = 0
    for card in range(40):
        if observations[row, first + card] > 0:
            cards |= bits.bit(card)
    return cards


def best_capture(table: int, card: int, including: int, variant: int) -> int:
    """Return the richest capture that includes certain cards. Sevens count most, and the lijepa most of all."""
    best = 0
    best_rank = 0
    taken = 0
    for _ in range(MAX_CAPTURES):
        taken = kernel.next_capture(table, card, taken, variant)
        if not taken:
            break
        rank = 2 * (taken >> kernel.LIJEPA & 1) + bits.count(taken & kernel.SEVENS)
        rank = 3 * rank + 2 * bits.count(taken & kernel.DINARI) + bits.count(taken)
        if rank > best_rank and taken & including == including:
            best = taken
            best_rank = rank
    return best or including


def count_capture(
    counts: Any, row: int, action: int, first: int, table: int, card: int, taken: int, variant: int
) -> None:
    won = taken | bits.bit(card)
    counts[row, action, first] += bits.count(won)
    counts[row, action, first + 1] += bits.count(won & kernel.DINARI)
    counts[row, action, first + 2] += bits.count(won & kernel.SEVENS)
    counts[row, action, first + 3] += bits.count(won & SIXES_AND_ACES)
    counts[row, action, first + 4] += won >> kernel.LIJEPA & 1
    counts[row, action, first + 5] += taken == table and kernel.may_sweep(card * bits.bit(40) | taken, variant)


def add(observations: Any, masks: Any, counts: Any, offsets: dict[str, int], sides: int, variant: int) -> None:
    """Add to `counts`, for each allowed action of each row, what `NAMES` says. An offer is summed over unseen cards.

    `offsets` says where each named block begins in an observation.
    """
    hand_offset = offsets["hand"]
    table_offset = offsets["table"]
    piles_offset = offsets["side[0].pile"]
    card_offset = offsets["picked_card"]
    picks_offset = offsets["picked_from_table"]
    for row in range(observations.shape[0]):
        table = cards_at(observations, row, table_offset)
        chosen = cards_at(observations, row, card_offset)
        including = cards_at(observations, row, picks_offset) if chosen else 0
        unseen = kernel.ALL_CARDS & ~(table | cards_at(observations, row, hand_offset))
        for side in range(sides):
            unseen &= ~cards_at(observations, row, piles_offset + 40 * side)
        for action in range(80):
            if not masks[row, action]:
                continue
            card = bits.lowest(chosen) if chosen else action % 40
            taken = best_capture(table, card, including | bits.bit(action % 40) if chosen else 0, variant)
            if taken:
                count_capture(counts, row, action, 0, table, card, taken, variant)
            left = table ^ (taken or bits.bit(card))
            rest = unseen
            takers = kernel.takers_of(left, variant)
            while rest:
                card = bits.lowest(rest)
                rest &= rest - 1
                if takers >> kernel.value_of(card) & 1:
                    count_capture(counts, row, action, 6, left, card, best_capture(left, card, 0, variant), variant)
