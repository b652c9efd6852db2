"""A Preferans view limits where the unseen cards can be, and deals are drawn within those limits."""

from collections import defaultdict
from functools import cache
from itertools import accumulate
from math import comb
from random import Random

from arena.games.preferans.rules.cards import NO_TRUMP, NUMBERS, PACK, trump_of
from arena.games.preferans.rules.kernel import cards_of_suits
from arena.games.preferans.rules.view import PreferansView

ASIDE = 3
"""The index, after the seats 0 to 2, of the cards that nobody holds: the talon until it is taken, then the discard."""

Counts = tuple[int, int, int]


class HiddenCards:
    """Deals the cards that `seat` cannot see, so that every arrangement that fits the view is equally likely."""

    def __init__(self, view: PreferansView, seat: int) -> None:
        self.trump = trump_of(NUMBERS[view.contract]) if view.contract else NO_TRUMP
        self.played = [0, 0, 0]
        """By seat, the mask of the cards that it has played."""
        self.barred = [0, 0, 0, 0]
        """By seat, and at the index `ASIDE`, the mask of the cards that cannot be there."""
        for player, name in view.cards_played():
            self.played[player] |= 1 << PACK.numbers[name]
        self.barred[:3] = map(cards_of_suits, view.void_masks(self.trump))
        sizes = [10 - played.bit_count() for played in self.played] + [2]
        if view.declarer is not None:
            for other in {0, 1, 2} - {view.declarer}:
                self.barred[other] |= PACK.mask(view.talon or ())
            if view.phase == "discard":
                sizes[view.declarer] = 12
                sizes[ASIDE] = 0
        self._known = [0, 0, 0, PACK.mask(view.discard or ())]
        self._known[seat] = PACK.mask(view.hand)
        sizes[ASIDE] -= len(view.discard or ())

        self._holders = [holder for holder in range(4) if holder != seat]
        seen = sum(self.played) | sum(self._known)
        groups: defaultdict[tuple[bool, ...], list[int]] = defaultdict(list)
        for card in range(len(PACK.names)):
            if not seen >> card & 1:
                groups[tuple(not self.barred[holder] >> card & 1 for holder in self._holders)].append(1 << card)
        self._groups = sorted(groups.items(), key=lambda group: len(group[1]))
        first, second, third = (sizes[holder] for holder in self._holders)
        self._sizes = first, second, third
        self._splits = cache(self._find_splits)
        if not self._ways(0, self._sizes):
            raise ValueError("no deal agrees with this view")

    def deal(self, rng: Random) -> list[int]:
        """Return a random deal as four masks: those of the three seats, then that of `ASIDE`."""
        hands = self._known.copy()
        room = self._sizes
        for group, (_, cards) in enumerate(self._groups):
            splits, ways = self._splits(group, room)
            split = rng.choices(splits, cum_weights=ways)[0]
            order = sorted(cards, key=lambda _: rng.random())
            for holder, count in zip(self._holders, split, strict=True):
                hands[holder] |= sum(order[:count])
                del order[:count]
            room = _room_after(room, split)
        return hands

    def _ways(self, group: int, room: Counts) -> int:
        """Count the ways to place this group and the later ones. `room` is how many cards each holder can take."""
        if group == len(self._groups):
            return not any(room)
        ways = self._splits(group, room)[1]
        return ways[-1] if ways else 0

    def _find_splits(self, group: int, room: Counts) -> tuple[list[Counts], list[int]]:
        """Return each possible split of a group's cards among the holders, and the running total of their ways."""
        allowed, cards = self._groups[group]
        most = [free if may else 0 for free, may in zip(room, allowed, strict=True)]
        found = {}
        for third in range(min(most[2], len(cards)) + 1):
            for first in range(max(len(cards) - third - most[1], 0), min(most[0], len(cards) - third) + 1):
                split = first, len(cards) - first - third, third
                if later := self._ways(group + 1, _room_after(room, split)):
                    found[split] = comb(len(cards), third) * comb(len(cards) - third, first) * later
        return list(found), list(accumulate(found.values()))


def _room_after(room: Counts, split: Counts) -> Counts:
    return room[0] - split[0], room[1] - split[1], room[2] - split[2]
