"""Track what each Skopa seat has shown by its play. tracker.pxd gives the C types.

A set of values is a mask in which bit v − 1 stands for the value v.
"""

from arena.games import bits
from arena.games.skopa.rules import kernel
from arena.games.skopa.rules.kernel import Deal

SIXES = 0xF00000
CAPTURES_TRIED = 8


def values_in(cards: int) -> int:
    values = 0
    while cards:
        values |= 1 << (bits.lowest(cards) >> 2)
        cards &= cards - 1
    return values


def sweeping_values(table: int, variant: int) -> int:
    """Return the set that holds the value whose sum is the whole table, if there is one."""
    total = kernel.total_of(table)
    value = 15 - total if variant & kernel.FIFTEEN else total
    return 1 << value - 1 if table and 0 < value <= 10 else 0


def capture_points(card: int, taken: int, table: int) -> float:
    """Estimate the points that a capture is worth, going by its cards alone."""
    won = taken | bits.bit(card) if taken else 0
    points = 0.1 * bits.count(won) + 0.15 * bits.count(won & kernel.DINARI) + 0.1 * bits.count(won & SIXES)
    return points + 0.3 * bits.count(won & kernel.SEVENS) + (won >> kernel.LIJEPA & 1) + (won != 0 and taken == table)


def best_capture_points(card: int, table: int, variant: int) -> float:
    best = 0.0
    taken = 0
    for _ in range(CAPTURES_TRIED):
        taken = kernel.next_capture(table, card, taken, variant)
        if not taken:
            break
        best = max(best, capture_points(card, taken, table))
    return best


class SkopaTracker:
    """A deal with what is publicly known of it beyond the cards that lie open."""

    def __init__(self) -> None:
        self._pending = 0
        self._has_inferred = False
        if not bits.COMPILED:
            self.score = [0] * 3
            self.played = [0] * 4
            self.trailed = [0] * 4
            """From its present hand, each seat has laid these values down."""
            self.risked = [0] * 4
            """With its present hand, each seat has left a table that these values could sweep."""
            self.regrets = [0.0] * 40
            """At `10 * seat + value - 1` is the most that this value would have gained on a move from the hand."""
            self.suits = [0] * 4
            self._backlog = [0] * 80
            """The `_pending` latest moves wait here for `update`, each followed by the table that it was made on."""

    def start(self, deal: Deal, dealer: int, score: list[int]) -> None:
        self.deal = deal
        self.dealer = dealer
        for side in range(deal.sides):
            self.score[side] = score[side]
        for seat in range(4):
            self.played[seat] = 0
        self._forget_hands()

    def copy(self) -> "SkopaTracker":
        self.update()
        other = SkopaTracker.__new__(SkopaTracker) if bits.COMPILED else SkopaTracker()
        other.deal = self.deal.copy()
        other.dealer = self.dealer
        other._has_inferred = self._has_inferred
        for side in range(3):
            other.score[side] = self.score[side]
        for seat in range(4):
            other.played[seat] = self.played[seat]
            other.trailed[seat] = self.trailed[seat]
            other.risked[seat] = self.risked[seat]
        for index in range(40):
            other.regrets[index] = self.regrets[index]
        return other

    def play(self, move: int) -> None:
        """Make a move. What it shows of a hand is slow to work out and only a champion asks, so that waits."""
        deal = self.deal
        stock = deal.stock
        self.played[deal.turn] |= bits.bit(move >> kernel.CARDS)
        self._backlog[2 * self._pending] = move
        self._backlog[2 * self._pending + 1] = deal.table
        self._pending += 1
        deal.play(move)
        if deal.stock != stock:
            self._forget_hands()

    def update(self) -> None:
        """Bring `trailed`, `risked` and `regrets` up to date."""
        for index in range(self._pending):
            seat = (self.deal.turn + (self._pending - index) * (self.deal.players - 1)) % self.deal.players
            self._infer(seat, self._backlog[2 * index], self._backlog[2 * index + 1])
            self._has_inferred = True
        self._pending = 0

    def _infer(self, seat: int, move: int, table: int) -> None:
        variant = self.deal.variant
        card = move >> kernel.CARDS
        taken = move & kernel.ALL_CARDS
        takers = kernel.takers_of(table, variant) >> 1
        points = capture_points(card, taken, table)
        for value in range(10):
            if takers >> value & 1:
                regret = best_capture_points(4 * value, table, variant) - points
                self.regrets[10 * seat + value] = max(self.regrets[10 * seat + value], regret)
        if not taken:
            self.trailed[seat] |= 1 << (card >> 2)
        self.risked[seat] |= sweeping_values(table ^ (taken or bits.bit(card)), variant)

    def _forget_hands(self) -> None:
        self._pending = 0
        if not self._has_inferred:
            return
        self._has_inferred = False
        for seat in range(4):
            self.trailed[seat] = self.risked[seat] = 0
        for index in range(40):
            self.regrets[index] = 0

    def unseen(self) -> int:
        """Return the cards that the seat to move has not seen."""
        deal = self.deal
        return kernel.ALL_CARDS ^ (deal.piles[0] | deal.piles[1] | deal.piles[2] | deal.table | deal.hands[deal.turn])

    def order_suits(self) -> None:
        """Put `suits` in a canonical order: dinari, and then the others by where their best cards are.

        Those three differ only for the setante, so one lesson serves all their permutations.
        """
        keys = [self._suit_key(0), self._suit_key(2), self._suit_key(3)]
        self.suits[0] = 1
        for index in range(3):
            ahead = (keys[0] > keys[index]) + (keys[1] > keys[index]) + (keys[2] > keys[index])
            self.suits[1 + ahead] = keys[index] & 3

    def _suit_key(self, suit: int) -> int:
        deal = self.deal
        pile = deal.piles[deal.turn % deal.sides]
        unseen = self.unseen()
        key = 0
        for rank in range(3):
            card = setante_card(rank, suit)
            key = 5 * key + (pile >> card & 1) + 2 * (unseen >> card & 1) + 3 * (deal.table >> card & 1)
            key += 4 * (deal.hands[deal.turn] >> card & 1)
        return 4 * key + suit


def setante_card(rank: int, suit: int) -> int:
    """Return a suit's best, second or third card for the setante: its seven, six or ace."""
    return 4 * (6 - rank if rank < 2 else 0) + suit
