"""A Preferans view limits where the unseen cards can be, and deals are drawn within those limits."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import accumulate
from math import comb
from random import Random

from arena.games.preferans.ai.playout import PreferansPlayout, switches_of
from arena.games.preferans.rules.cards import NO_TRUMP, NUMBERS, PACK, SUITS, trump_of
from arena.games.preferans.rules.codes import ACTIONS
from arena.games.preferans.rules.deal import PreferansDeal
from arena.games.preferans.rules.ledger import Ledger
from arena.games.preferans.rules.moves import PreferansMove
from arena.games.preferans.rules.sheet import Sheet
from arena.games.preferans.rules.view import PreferansView

ASIDE = 3
"""A holder of cards is a seat or ASIDE, which is the talon until a declarer takes it, and then the discard."""

Counts = tuple[int, int, int]


class HiddenCards:
    """The cards that a seat cannot see are dealt so that every arrangement it cannot rule out is equally likely.

    Cards that the same holders may have form a group, and each split of a group is weighted by its number of deals.
    """

    def __init__(self, view: PreferansView, seat: int) -> None:
        self.trump = trump_of(NUMBERS[view.contract]) if view.contract else NO_TRUMP
        self.played = [0, 0, 0]
        self.barred = [0, 0, 0, 0]
        """Each holder has a mask of the cards that it cannot have."""
        for player, name in view.cards_played():
            self.played[player] |= 1 << PACK.numbers[name]
        for player, suits in enumerate(view.voids(SUITS[self.trump] if self.trump != NO_TRUMP else None)):
            self.barred[player] = sum(255 << 8 * SUITS.index(suit) for suit in suits)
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

    def deal(self, chance: Random) -> list[int]:
        """Return a random deal as a mask for each holder: the three seats, then ASIDE."""
        hands = self._known.copy()
        room = self._sizes
        for group, (_, cards) in enumerate(self._groups):
            splits, ways = self._splits(group, room)
            split = chance.choices(splits, cum_weights=ways)[0]
            order = sorted(cards, key=lambda _: chance.random())
            for holder, count in zip(self._holders, split, strict=True):
                hands[holder] |= sum(order[:count])
                del order[:count]
            room = _room_after(room, split)
        return hands

    def _ways(self, group: int, room: Counts) -> int:
        """Count the ways to place this group and the later ones, when each holder has `room` for so many cards."""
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


def playout_of(view: PreferansView, seat: int, rules: Mapping[str, int]) -> PreferansPlayout:
    """Return the position of the seat to move, with the unseen cards placed anyhow."""
    # The history can be replayed on any cards, with the talon as the discard.
    talon = [PACK.numbers[name] for name in view.talon or PACK.names[:2]]
    deck = bytes([card for card in range(len(PACK.names)) if card not in talon] + talon)
    sheet = Sheet(view.bula, view.refas, view.supe, view.refas_left)
    playout = PreferansPlayout(PreferansDeal(deck, view.dealer, rules), sheet, Ledger(*sheet), switches_of(rules))
    for _, text in view.history:
        for action in [ACTIONS[text]] if text in ACTIONS else talon:
            playout.take(action)
    played = view.cards_played()
    seen = {*view.hand, *(view.discard or ()), *(name for _, name in played)}
    unseen = [1 << card for card, name in enumerate(PACK.names) if name not in seen]
    for each in range(3):
        size = 10 - sum(player == each for player, _ in played)
        playout.give(each, PACK.mask(view.hand) if each == seat else sum(unseen.pop() for _ in range(size)))
    playout.give(-1, PACK.mask(view.discard or ()) | sum(unseen))
    playout.look()
    return playout


def actions_of(text: str) -> tuple[int, ...]:
    """Return the moves of a playout that make up a move of the protocol."""
    return (ACTIONS[text],) if text in ACTIONS else tuple(ACTIONS[name] for name in PreferansMove.parse(text).cards)
