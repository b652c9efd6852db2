"""Žika's quick hand evaluation, by heuristics of our own. A hand is a bit mask with one byte for each suit.

The estimates pick what is worth solving, and say what others probably hold.
"""

from functools import cache
from itertools import combinations, combinations_with_replacement

from arena.search.preferans import BETL, HIGHEST_BID, trump_of

TRUMPS, SIDE, IN_BETL, IN_SANS = range(4)
IMPOSSIBLE_LOSS = 99.0
"""The loss, in tricks, that stands for a discard for which a suit has too few cards."""


def _role(suit: int, contract: int) -> int:
    if contract == BETL:
        return IN_BETL
    if contract > BETL:
        return IN_SANS
    return TRUMPS if suit == trump_of(contract) else SIDE


_ROLES = {contract: tuple(_role(suit, contract) for suit in range(4)) for contract in range(2, HIGHEST_BID + 1)}
"""By contract, the role of each suit."""


@cache
def suit_worth(holding: int, role: int) -> float:
    """Return a suit's worth in tricks, where six make a contract. Betl is put on the same scale."""
    ranks = [rank for rank in range(8) if holding >> rank & 1]
    length = len(ranks)
    if role == IN_BETL:
        return 1.75 - sum(
            min(0.25 + 0.3 * (rank - 2 * place), 1.6) for place, rank in enumerate(ranks) if rank > 2 * place
        )
    tricks = 0.0
    for place, rank in enumerate(reversed(ranks)):
        missing = 7 - rank - place
        # A card wins by rank if enough small ones can wait out the missing honours, or else by length.
        by_rank = 0.62**missing if length - place > missing else 0.04 * (missing == 1)
        by_length = min(max(0.4 * (place + 1) - 0.27 * (8 - length) + 0.1 * (length - 5), 0), 1) if length > 3 else 0
        # The later rounds of a side suit are more likely to be trumped.
        discount = 1.0
        if role == SIDE and place > 0:
            discount = 0.9 if place == 1 else 0.75
        tricks += max(by_rank, by_length) * discount
    tricks += 0.002 * sum(ranks)
    if role == TRUMPS:
        return tricks + (0.3 if length > 3 else 0.7 * (length - 4))
    return tricks - (max(0.9 - tricks, 0) if role == IN_SANS else 0.04 * min(length, 2))


def worth(hand: int, contract: int) -> float:
    """Return a hand's estimated tricks as declarer of a contract."""
    one, two, three, four = _ROLES[contract]
    return (
        suit_worth(hand & 255, one)
        + suit_worth(hand >> 8 & 255, two)
        + suit_worth(hand >> 16 & 255, three)
        + suit_worth(hand >> 24, four)
    )


def contracts_by_worth(hand: int, bid: int) -> list[tuple[float, int]]:
    """Return the worth and number of each contract that this bid allows, the likeliest first."""
    return sorted(((worth(hand, contract), contract) for contract in range(bid, HIGHEST_BID + 1)), reverse=True)


def best_worth(hand: int, bid: int) -> float:
    """Return the hand's worth in the likeliest contract that this bid allows."""
    return max(worth(hand, contract) for contract in range(bid, HIGHEST_BID + 1))


@cache
def _cheapest_drops(holding: int, free: int, role: int) -> tuple[tuple[float, int], ...]:
    """Return the least loss from dropping one of a suit's `free` cards, and from dropping two, each with its cards."""
    cards = [1 << rank for rank in range(8) if free >> rank & 1]
    whole = suit_worth(holding, role)
    return tuple(
        min(
            ((whole - suit_worth(holding ^ sum(drop), role), sum(drop)) for drop in combinations(cards, count)),
            default=(IMPOSSIBLE_LOSS, 0),
        )
        for count in (1, 2)
    )


_SUIT_PAIRS = list(combinations_with_replacement(range(4), 2))


def discards(twelve: int, contract: int, free: int = -1) -> list[tuple[float, int]]:
    """Return the lost tricks and the mask of the best discard of `free` cards from each pair of suits, best first."""
    drops = [
        _cheapest_drops(twelve >> 8 * suit & 255, (twelve & free) >> 8 * suit & 255, role)
        for suit, role in enumerate(_ROLES[contract])
    ]
    singles, pairs = zip(*drops, strict=True)
    found = []
    for one, other in _SUIT_PAIRS:
        if one == other:
            loss, ranks = pairs[one]
            cards = ranks << 8 * one
        else:
            one_loss, one_rank = singles[one]
            other_loss, other_rank = singles[other]
            loss = one_loss + other_loss
            cards = one_rank << 8 * one | other_rank << 8 * other
        if loss < IMPOSSIBLE_LOSS / 2:
            found.append((loss, cards))
    return sorted(found)


def best_ten(twelve: int, contract: int) -> int:
    """Return the cards that are left after the best discard for a contract."""
    _, cards = discards(twelve, contract)[0]
    return twelve ^ cards


def best_plan(twelve: int, bid: int) -> tuple[float, int, int]:
    """Return the worth, the contract and the ten cards kept, for a declarer who goes by these estimates."""
    plans = []
    likeliest = [contract for _, contract in contracts_by_worth(twelve, bid)[:2]]
    # Two cards fewer change a betl hand more than any other.
    if bid <= BETL and BETL not in likeliest and worth(twelve, BETL) > 2.5:
        likeliest.append(BETL)
    for contract in likeliest:
        kept = best_ten(twelve, contract)
        tricks = worth(kept, contract)
        plans.append((min(tricks, 7) + 0.04 * contract, tricks, contract, kept))
    _, tricks, contract, kept = max(plans)
    return tricks, contract, kept
