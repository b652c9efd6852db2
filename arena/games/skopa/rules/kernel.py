# cython: auto_pickle=True
"""The kernel plays Skopa on bit masks. kernel.pxd gives the C types.

Card 4 × (value − 1) + suit is that bit of a mask. A move is its card, shifted above the mask of
the cards that it takes. The rule options come as one number, the variant; see variants.py.
"""

from typing import Any

from arena.games import bits, pack
from arena.games.rng import Rng
from arena.games.skopa.rules import variants

CARDS = 40
ALL_CARDS = 0xFFFFFFFFFF
BATE = 0x1111111111
DINARI = 0x2222222222
ACES = 0xF
SEVENS = 0xF000000
VALUE_ONES = 0xF0F0F0F0F0
VALUE_TWOS = 0xFF00FF00
VALUE_FOURS = 0xFFFF0000
LIJEPA = 25
RE_BELLO_CARD = 37
SETANTE_BY_VALUE = (0, 16, 12, 13, 14, 15, 18, 21, 10, 10, 10)
# The bits are copied here so that compiled code has them as C numbers.
ANY_SUITS = variants.ANY_SUITS
MOST_SEVENS = variants.MOST_SEVENS
NAPOLA = variants.NAPOLA
RE_BELLO = variants.RE_BELLO
LAST_CARD_SWEEPS = variants.LAST_CARD_SWEEPS
ACE_TAKES_ALL = variants.ACE_TAKES_ALL
ACE_SWEEPS = variants.ACE_SWEEPS
FIFTEEN = variants.FIFTEEN
OPENING_SWEEP = variants.OPENING_SWEEP


def value_of(card: int) -> int:
    return (card >> 2) + 1


def total_of(cards: int) -> int:
    # Each mask has the cards whose value less one has that bit. A loop over the cards would be far slower.
    low = bits.count(cards & VALUE_ONES) + 2 * bits.count(cards & VALUE_TWOS)
    return bits.count(cards) + low + 4 * bits.count(cards & VALUE_FOURS) + 8 * bits.count(cards >> 32)


def next_capture(table: int, card: int, taken: int, variant: int) -> int:
    """Return the card's capture that follows `taken` in sort order: the first for 0, and 0 after the last."""
    if variant & FIFTEEN:
        return next_sum(table, 15 - value_of(card), taken)
    equal = table & (bits.bit(card & ~3) * 15)
    if equal:
        if taken:
            equal &= ~(2 * taken - 1)
        return bits.bit(bits.lowest(equal)) if equal else 0
    if variant & ACE_TAKES_ALL and card < 4:
        return 0 if taken else table
    low = table & (bits.bit(card & ~3) - 1)
    return next_sum(low, value_of(card), taken) if total_of(low) >= value_of(card) else 0


def next_sum(table: int, total: int, taken: int) -> int:
    """Return the set of cards with this total that follows `taken`, as `next_capture` does."""
    # The table's subsets are walked depth first. `taken` is the whole stack, so no buffer is needed.
    need = 0 if taken else total
    rest = 0 if taken else table
    while True:
        if rest and value_of(bits.lowest(rest)) <= need:
            step = bits.lowest(rest)
            taken |= bits.bit(step)
            rest &= rest - 1
            need -= value_of(step)
            if need == 0:
                return taken
        elif taken:
            step = bits.highest(taken)
            taken ^= bits.bit(step)
            need += value_of(step)
            rest = table >> (step + 1) << (step + 1)
        else:
            return 0


def random_card(cards: int, rng: Rng) -> int:
    """Return a random card of a mask."""
    if not cards & (cards - 1):
        return bits.lowest(cards)
    skips = rng.below(bits.count(cards))
    # The first two steps are without a branch, which the processor could only guess at.
    cards &= cards - (skips > 0)
    cards &= cards - (skips > 1)
    for _ in range(skips - 2):
        cards &= cards - 1
    return bits.lowest(cards)


def takers_of(table: int, variant: int) -> int:
    """Return a mask in which bit v, from 1 to 10, is set if a card of value v could take something from the table."""
    if variant & FIFTEEN:
        takers = 1 << 15
        while table:
            takers |= takers >> value_of(bits.lowest(table))
            table &= table - 1
        return takers & 0x7FE
    takers = 1
    while table:
        takers |= takers << value_of(bits.lowest(table)) & 0x7FF
        table &= table - 1
    return takers | 2 if variant & ACE_TAKES_ALL and takers > 1 else takers


def may_sweep(move: int, variant: int) -> bool:
    """Say whether a capture is a skopa if it clears the table. An ace that takes all by its privilege may not be."""
    return variant & (ACE_TAKES_ALL | ACE_SWEEPS) != ACE_TAKES_ALL or move >> CARDS >= 4 or move & ACES != 0


def opening_sweeps(table: int, variant: int) -> int:
    """Return how many skope the dealer's side makes by taking this opening table, or 0 if it stays."""
    if not variant & OPENING_SWEEP:
        return 0
    return 1 if total_of(table) == 15 else 2 if total_of(table) == 30 and next_sum(table, 15, 0) else 0


def setante(pile: int, needs_all_suits: bool) -> int:
    """Return the summed worth of a pile's best card in each suit, or 0 if the pile cannot win the setante."""
    total = 0
    for suit in range(4):
        cards = pile & (BATE << suit)
        if not cards:
            if needs_all_suits:
                return 0
            continue
        # The order of worth is 7, 6, ace, then 5 down to 2, then the court cards.
        best = cards & 0xFF00000 or cards & 0xF or cards & 0xFFFF0 or cards
        total += SETANTE_BY_VALUE[value_of(bits.highest(best))]
    return total


def run_of_dinari(pile: int) -> int:
    """Return the length of a pile's unbroken run of dinari from the ace."""
    return bits.lowest(~pile & DINARI | bits.bit(CARDS)) >> 2


def extra_points(pile: int, variant: int) -> int:
    """Return what a pile scores for the napola and the re bello, as far as the variant has them."""
    run = run_of_dinari(pile) if variant & NAPOLA else 0
    return (run if run >= 3 else 0) + (pile >> RE_BELLO_CARD & 1 if variant & RE_BELLO else 0)


def holding(pile: int, point: int, variant: int) -> int:
    """Return what a pile has towards cards, dinari, lijepa or setante, which are points 0 to 3."""
    if point == 3:
        return bits.count(pile & SEVENS) if variant & MOST_SEVENS else setante(pile, not variant & ANY_SUITS)
    return pile >> LIJEPA & 1 if point == 2 else bits.count(pile & DINARI if point else pile)


def point_winner(first: int, second: int, third: int, point: int, variant: int) -> int:
    """Return the side whose pile leads alone for a point, or -1. The third pile is empty where there are two sides."""
    one = holding(first, point, variant)
    two = holding(second, point, variant)
    three = holding(third, point, variant) if third else 0
    return 0 if one > max(two, three) else 1 if two > max(one, three) else 2 if three > max(one, two) else -1


class Deal:
    """A Skopa position: where every card is, from the first hands dealt to the last card played."""

    def __init__(self, deck: bytes, players: int, hand_size: int, table_cards: int, dealer: int, variant: int) -> None:
        self.deck = list(deck)
        self.variant = variant
        self.players = players
        """The number of seats."""
        self.sides = 2 if players == 4 else players
        self.hand_size = hand_size
        self.turn = (dealer + 1) % players
        """The seat to move."""
        self.hands = [0, 0, 0, 0]
        self.piles = [0, 0, 0, 0]
        self.sweeps = [0, 0, 0, 0]
        self.declined = [0, 0, 0, 0]
        """For search, each seat has a bit for each value that could have taken when it laid a card from this hand."""
        self.last_capture = -1
        self.stock = CARDS
        """The number of cards still to be dealt."""
        self.moves_left = CARDS - table_cards
        """The number of cards still to be played in this deal, by all seats."""
        self._deal_hands()
        self.table = pack.packet(deck, CARDS - self.stock, table_cards)
        self.stock -= table_cards
        if opening_sweeps(self.table, variant):
            self.last_capture = dealer % self.sides
            self.sweeps[self.last_capture] = opening_sweeps(self.table, variant)
            self.piles[self.last_capture] = self.table
            self.table = 0

    def _deal_hands(self) -> None:
        for index in range(self.turn, self.turn + self.players):
            seat = index if index < self.players else index - self.players
            hand = 0
            for top in range(CARDS - self.stock, CARDS - self.stock + self.hand_size):
                hand |= bits.bit(self.deck[top])
            self.hands[seat] = hand
            self.declined[seat] = 0
            self.stock -= self.hand_size

    def moves(self) -> list[int]:
        """Return the legal moves, in the protocol's order."""
        moves = []
        move = -1
        while (move := self.move_after(move)) >= 0:
            moves.append(move)
        return moves

    def list_moves(self, moves: Any, room: int) -> int:
        """Write up to `room` legal moves into an array, and return their number."""
        count = 0
        move = self.move_after(-1)
        while move >= 0 and count < room:
            moves[count] = move
            count += 1
            move = self.move_after(move)
        return count

    def move_after(self, move: int) -> int:
        """Return the legal move that follows this one in the protocol's order: the first for -1, and -1 at the end."""
        hand = self.hands[self.turn]
        if move >= 0:
            if (following := self.next_move_of_card(move)) >= 0:
                return following
            hand &= ~(2 * bits.bit(move >> CARDS) - 1)
        return self.first_move_of(bits.lowest(hand)) if hand else -1

    def first_move_of(self, card: int) -> int:
        """Return a card's first capture, or its trail if it can take nothing."""
        return card * bits.bit(CARDS) | next_capture(self.table, card, 0, self.variant)

    def next_move_of_card(self, move: int) -> int:
        """Return the next capture by this move's card, or -1 after its last move."""
        card = move >> CARDS
        taken = move & ALL_CARDS
        if taken and (taken := next_capture(self.table, card, taken, self.variant)):
            return card * bits.bit(CARDS) | taken
        return -1

    def allows(self, move: int) -> bool:
        card = move >> CARDS
        legal = self.first_move_of(card) if self.hands[self.turn] >> card & 1 else -1
        while legal >= 0 and legal != move:
            legal = self.next_move_of_card(legal)
        return legal >= 0

    def has_choice(self) -> bool:
        return bits.count(self.hands[self.turn]) > 1 or self.move_at(1) >= 0

    def move_at(self, index: int) -> int:
        """Return the legal move at this index, or -1 if there is none."""
        move = self.move_after(-1)
        while index and move >= 0:
            move = self.move_after(move)
            index -= 1
        return move

    def play(self, move: int) -> None:
        if not move & ALL_CARDS:
            self.declined[self.turn] |= takers_of(self.table, self.variant)
        self._move(move)

    def _move(self, move: int) -> None:
        card = bits.bit(move >> CARDS)
        taken = move & ALL_CARDS
        self.hands[self.turn] ^= card
        self.moves_left -= 1
        if taken:
            side = self.turn if self.turn < self.sides else self.turn - 2
            self.table ^= taken
            self.piles[side] |= taken | card
            self.last_capture = side
            if not self.table and (self.moves_left or self.variant & LAST_CARD_SWEEPS):
                self.sweeps[side] += may_sweep(move, self.variant)
        else:
            self.table |= card

        self.turn = self.turn + 1 if self.turn + 1 < self.players else 0
        if not self.moves_left:
            # Somebody has taken: if nobody had, the last card would have found all the others on the table.
            self.piles[self.last_capture] |= self.table
            self.table = 0
        elif self.moves_left == self.stock:
            self._deal_hands()

    def play_out(self, rng: Rng) -> None:
        """Play to the end of the deal, each seat playing a random card and taking a random one of its captures."""
        variant = self.variant
        while self.moves_left:
            card = random_card(self.hands[self.turn], rng)
            # This is `next_capture` written out, so that the usual cases need no search.
            chosen = 0 if variant & FIFTEEN else self.table & (bits.bit(card & ~3) * 15)
            if chosen:
                chosen = bits.bit(random_card(chosen, rng))
            elif variant & ACE_TAKES_ALL and card < 4:
                chosen = self.table
            else:
                total = 15 - value_of(card) if variant & FIFTEEN else value_of(card)
                low = self.table if variant & FIFTEEN else self.table & (bits.bit(card & ~3) - 1)
                if total_of(low) >= total:
                    self._sums_found = self._sum_drawn = 0
                    self._draw_sum(low, total, 0, rng)
                    chosen = self._sum_drawn
            self._move(card * bits.bit(CARDS) | chosen)

    def _draw_sum(self, rest: int, need: int, taken: int, rng: Rng) -> None:
        """Walk the sums in the order of `next_sum`, and keep one of them, each as likely as any other."""
        # The cards of a sum rise in value, so any but its last is at most half of what is needed.
        early = rest & (bits.bit(4 * (need >> 1)) - 1)
        last = rest & (bits.bit(4 * need - 4) * 15)
        while early:
            step = bits.lowest(early)
            early = early & (early - 1)
            rest = rest & (rest - 1)
            self._draw_sum(rest, need - value_of(step), taken | bits.bit(step), rng)
        while last:
            self._sums_found += 1
            if self._sums_found == 1 or not rng.below(self._sums_found):
                self._sum_drawn = taken | bits.bit(bits.lowest(last))
            last &= last - 1

    def load(self, other: "Deal") -> None:
        """Become a copy of another deal under the same rules."""
        self.stock = other.stock
        self.moves_left = other.moves_left
        self.turn = other.turn
        self.table = other.table
        self.last_capture = other.last_capture
        for index in range(4):
            self.hands[index] = other.hands[index]
            self.piles[index] = other.piles[index]
            self.sweeps[index] = other.sweeps[index]
            self.declined[index] = other.declined[index]
        for index in range(CARDS - other.stock, CARDS):
            self.deck[index] = other.deck[index]

    def copy(self) -> "Deal":
        duplicate = Deal.__new__(Deal)
        duplicate.variant = self.variant
        duplicate.players = self.players
        duplicate.sides = self.sides
        duplicate.hand_size = self.hand_size
        if not bits.COMPILED:
            duplicate.deck = [0] * 40
            duplicate.hands = [0] * 4
            duplicate.piles = [0] * 4
            duplicate.sweeps = [0] * 4
            duplicate.declined = [0] * 4
        duplicate.load(self)
        return duplicate
