"""A position with all hands open is given by card names, checked, and handed to the solver."""

import threading
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from arena.core.arguments import items, switch, texts, unboxed
from arena.core.text import quoted, suggestion
from arena.games.preferans.ai.solver import Solver
from arena.games.preferans.rules.cards import CONTRACTS, NO_TRUMP, PACK, trump_of
from arena.games.preferans.rules.kernel import playable
from arena.games.preferans.rules.view import ALL_SEATS

_TRUMPS = {letter.lower(): suit for suit, letter in enumerate("SDHC")}
_TRUMPS |= {name: trump_of(number) for number, name in CONTRACTS.items() if name != "betl"} | {"none": NO_TRUMP}
_per_thread = threading.local()


class Solution(NamedTuple):
    """How many tricks the declarer takes if everyone plays perfectly with open cards."""

    declarer_tricks: int
    """The declarer's share of the remaining tricks, including the one on the table. Betl is also counted to the end."""
    values: dict[str, int]
    """For each legal card of the seat to play, the same count after that card is played."""


def solve(
    hands: Sequence[Sequence[str]],
    declarer: int,
    leader: int,
    trump: str | None = None,
    betl: bool = False,
    trick: Sequence[str] = (),
    playing: Sequence[int] = ALL_SEATS,
) -> Solution:
    """Solve a Preferans position exactly, with all hands open.

    - `hands` lists each seat's cards, without those already in the trick.
    - `leader` is the seat that leads this trick, and `trick` holds up to two cards already played to it.
    - `trump` is `"S"`, `"D"`, `"H"`, `"C"` or None.
    - `betl=True` makes the declarer take as few tricks as possible.
    - `playing` names the other two seats if a defender sits out. That defender's hand is ignored, and may be empty.

    An impossible position raises `ValueError`, with the reason.
    """
    betl = switch("betl", betl)
    suit = _trump(trump, betl)
    declarer = _seat("the declarer", declarer)
    leader = _seat("the leader", leader)
    playing = [_seat("each of `playing`", seat) for seat in items("playing", playing)]
    hands = [texts("a hand", hand) for hand in items("hands", hands)]
    trick = texts("trick", trick)
    if len(hands) != 3:
        raise ValueError(f"there must be three hands, not {len(hands)}")
    seats = [seat for step in range(3) if (seat := (leader + step) % 3) in playing]
    if len(seats) != len(playing) or len(seats) < 2 or declarer not in seats or leader not in seats:
        raise ValueError("`playing` must name two or three seats, once each, and the declarer and leader among them")
    if len(trick) >= len(seats):
        raise ValueError(
            f"the trick can hold {'two cards' if len(seats) == 3 else 'one card'} at most, not {len(trick)}"
        )
    *held, table = ([_card(name) for name in cards] for cards in (*hands, trick))
    for card, count in Counter(card for cards in (*held, table) for card in cards).items():
        if count > 1:
            raise ValueError(f"{PACK.names[card]} is there {count} times")
    masks = [sum(1 << card for card in cards) for cards in held]
    _check_sizes([len(cards) for cards in held], seats, len(table))
    follower = (leader + 1) % 3
    if len(table) == 2 and not playable(masks[follower] | 1 << table[1], table[0], suit) >> table[1] & 1:
        raise ValueError(f"seat {follower} cannot have played {PACK.names[table[1]]}: it must follow suit, or trump")

    if not hasattr(_per_thread, "solver"):
        _per_thread.solver = Solver()
    solver: Solver = _per_thread.solver
    solver.place(masks, declarer, leader, suit, betl, table, seats)
    return Solution(solver.tricks(), {PACK.names[card]: tricks for card, tricks in sorted(solver.values().items())})


def _seat(role: str, seat: object) -> int:
    if type(number := unboxed(seat)) is not int or number not in ALL_SEATS:
        raise ValueError(f"{role} must be seat 0, 1 or 2, not {quoted(seat)}")
    return number


def _card(name: str) -> int:
    normalised = name.strip().upper().replace("10", "T")
    if normalised not in PACK.numbers:
        raise ValueError(f"{quoted(name)} is not a card; write a rank from 789TJQKA and a suit from SDHC")
    return PACK.numbers[normalised]


def _trump(trump: str | None, betl: bool) -> int:
    word = str(unboxed(trump) or "none").strip().lower()
    if word not in _TRUMPS:
        raise ValueError(f"{quoted(trump)} cannot be trumps. {suggestion(word, _TRUMPS)}")
    if betl and _TRUMPS[word] != NO_TRUMP:
        raise ValueError("betl has no trumps")
    return _TRUMPS[word]


def _check_sizes(sizes: list[int], seats: list[int], played: int) -> None:
    """Check the hands of the seats that play, which are listed from the leader on."""
    if len({sizes[seat] + (index < played) for index, seat in enumerate(seats)}) > 1:
        shorter = f", less one for each of the {played} that played from seat {seats[0]} on" if played else ""
        if len(seats) == 3 and 0 in sizes:
            shorter += ". If a defender sits out, name the other two seats as `playing`"
        raise ValueError(f"the hands hold {sizes[0]}, {sizes[1]} and {sizes[2]} cards, but must be equal{shorter}")
