"""Skopa's card play on bit masks; kernel.pxd gives the C types.

Card 4 × (value − 1) + suit is that bit of a mask. A move is its card, shifted above the mask of
the cards that it takes.
"""

from arena.games import bits, pack

CARDS = 40
ALL_CARDS = 0xFFFFFFFFFF
BATE = 0x1111111111
DINARI = 0x2222222222
LIJEPA = 25
SETANTE_BY_VALUE = (0, 16, 12, 13, 14, 15, 18, 21, 10, 10, 10)


def value_of(card: int) -> int:
    return (card >> 2) + 1


def next_capture(table: int, card: int, taken: int) -> int:
    """The capture that follows `taken` in sort order: the first for 0, and 0 after the last."""
    equal = table & (bits.bit(card & ~3) * 15)
    if equal:
        if taken:
            equal &= ~(2 * taken - 1)
        return bits.bit(bits.lowest(equal)) if equal else 0

    # A depth-first walk over the table's subsets. `taken` is its whole stack, so it needs no buffer.
    need = 0 if taken else value_of(card)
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


def setante(pile: int, needs_all_suits: bool) -> int:
    """The sum of the best card in each suit; 0 for a pile that cannot win it."""
    total = 0
    for suit in range(4):
        cards = pile & (BATE << suit)
        if needs_all_suits and not cards:
            return 0
        best = 0
        while cards:
            worth = SETANTE_BY_VALUE[value_of(bits.lowest(cards))]
            best = max(best, worth)
            cards &= cards - 1
        total += best
    return total


def point_winners(piles: list[int], needs_all_suits: bool) -> list[int]:
    """The side that wins cards, dinari, lijepa and setante; -1 where there is no sole leader."""
    winners = [-1, -1, -1, -1]
    best = [0, 0, 0, 0]
    for side in range(len(piles)):
        pile = piles[side]
        held = [bits.count(pile), bits.count(pile & DINARI), pile >> LIJEPA & 1, setante(pile, needs_all_suits)]
        for point in range(4):
            if held[point] >= best[point]:
                winners[point] = side if held[point] > best[point] else -1
                best[point] = held[point]
    return [winners[0], winners[1], winners[2], winners[3]]


class Deal:
    """One deal, from the first packets to the last card."""

    def __init__(self, deck: bytes, players: int, hand_size: int, table_cards: int, dealer: int) -> None:
        self.deck = deck
        self.players = players
        self.sides = 2 if players == 4 else players
        self.hand_size = hand_size
        self.turn = (dealer + 1) % players
        self.hands = [0, 0, 0, 0]
        self.piles = [0, 0, 0, 0]
        self.sweeps = [0, 0, 0, 0]
        self.last_capture = -1
        self.stock = CARDS
        self.moves_left = CARDS - table_cards
        self._deal_hands()
        self.table = pack.packet(deck, CARDS - self.stock, table_cards)
        self.stock -= table_cards

    def _deal_hands(self) -> None:
        for place in range(self.players):
            seat = (self.turn + place) % self.players
            self.hands[seat] = pack.packet(self.deck, CARDS - self.stock, self.hand_size)
            self.stock -= self.hand_size

    def moves(self) -> list[int]:
        """The legal moves, in the protocol's order."""
        moves = []
        hand = self.hands[self.turn]
        while hand:
            card = bits.lowest(hand)
            hand &= hand - 1
            played = card * bits.bit(CARDS)
            taken = next_capture(self.table, card, 0)
            if not taken:
                moves.append(played)
            while taken:
                moves.append(played | taken)
                taken = next_capture(self.table, card, taken)
        return moves

    def play(self, move: int) -> bool:
        """Returns whether the piles changed."""
        card = bits.bit(move >> CARDS)
        taken = move & ALL_CARDS
        self.hands[self.turn] ^= card
        self.moves_left -= 1
        if taken:
            side = self.turn % self.sides
            self.table ^= taken
            self.piles[side] |= taken | card
            self.last_capture = side
            if not self.table and self.moves_left:
                self.sweeps[side] += 1
        else:
            self.table |= card

        self.turn = (self.turn + 1) % self.players
        if not self.moves_left:
            # Somebody has taken: if nobody had, the last card would have found its equal on the table.
            self.piles[self.last_capture] |= self.table
            self.table = 0
        elif not self.hands[self.turn]:
            self._deal_hands()
        return taken != 0 or not self.moves_left

    def copy(self) -> "Deal":
        twin = Deal.__new__(Deal)
        twin.deck, twin.players, twin.sides = self.deck, self.players, self.sides
        twin.hand_size, twin.stock, twin.moves_left = self.hand_size, self.stock, self.moves_left
        twin.turn, twin.table, twin.last_capture = self.turn, self.table, self.last_capture
        twin.hands = [self.hands[0], self.hands[1], self.hands[2], self.hands[3]]
        twin.piles = [self.piles[0], self.piles[1], self.piles[2], self.piles[3]]
        twin.sweeps = [self.sweeps[0], self.sweeps[1], self.sweeps[2], self.sweeps[3]]
        return twin
