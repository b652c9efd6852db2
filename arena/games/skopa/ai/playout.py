"""This playout describes Skopa to a network. playout.pxd gives the C types.

Cards are told by value, and by whether they are dinari. The other three suits differ only for the setante, so they are
put in an order that depends on their best cards alone.
"""

from array import array

from arena.games import bits
from arena.games.parts.pen import Pen
from arena.games.parts.playout import Playout
from arena.games.rng import Rng
from arena.games.skopa.ai.policy import Policy, weight_count
from arena.games.skopa.rules import kernel
from arena.games.skopa.rules.kernel import Deal

ALL_CARDS = 0xFFFFFFFFFF
BATE = 0x1111111111
DINARI = 0x2222222222
SEVENS = 0xF000000
SIXES = 0xF00000
LIJEPA = 25
STOCK = 3
"""The stock is this holder."""
POLICY = Policy(array("d", [0.0] * weight_count(True)))
"""This policy has no weights. It is here for its features, which describe a move well."""
SHARED_FEATURES = 16
POLICY_FEATURES = 150


def values_in(cards: int) -> int:
    """Return a mask in which bit v − 1 is set if one of the cards has value v."""
    values = 0
    while cards:
        values |= 1 << (bits.lowest(cards) >> 2)
        cards &= cards - 1
    return values


def rough_worth(card: int, taken: int, table: int) -> float:
    """Return about how many points a capture is worth, going by its cards alone."""
    won = taken | bits.bit(card) if taken else 0
    worth = 0.1 * bits.count(won) + 0.15 * bits.count(won & DINARI) + 0.1 * bits.count(won & SIXES)
    return worth + 0.3 * bits.count(won & SEVENS) + (won >> LIJEPA & 1) + (won != 0 and taken == table)


def best_worth(card: int, table: int, variant: int) -> float:
    """Return the rough worth of a card's best capture, among its first eight."""
    best = 0.0
    taken = kernel.next_capture(table, card, 0, variant)
    for _ in range(8):
        if not taken:
            break
        best = max(best, rough_worth(card, taken, table))
        taken = kernel.next_capture(table, card, taken, variant)
    return best


class SkopaPlayout(Playout):
    def __init__(self, deal: Deal) -> None:
        self.begin(deal.players, 4, 20)
        self.deal = deal
        # These three tell what each seat has shown with its present hand.
        self.laid = [0, 0, 0, 0]
        self.risked = [0, 0, 0, 0]
        """The seat has left a table that these values could sweep."""
        if bits.needs_lists():
            self.foregone = [0.0] * 40
            """With a card of each value, the seat could once have taken so much more than it did."""
        self.suits = [1, 0, 2, 3]

    def copy(self) -> Playout:
        twin = SkopaPlayout(self.deal.copy())
        for seat in range(4):
            twin.laid[seat] = self.laid[seat]
            twin.risked[seat] = self.risked[seat]
        for place in range(40):
            twin.foregone[place] = self.foregone[place]
        return twin

    def take(self, move: int) -> None:
        deal = self.deal
        seat = deal.turn
        stock = deal.stock
        card = move >> 40
        taken = move & ALL_CARDS
        takers = kernel.takers_of(deal.table, deal.variant)
        worth = rough_worth(card, taken, deal.table)
        for value in range(10):
            if takers >> value + 1 & 1:
                better = best_worth(4 * value, deal.table, deal.variant) - worth
                self.foregone[10 * seat + value] = max(self.foregone[10 * seat + value], better)
        self.laid[seat] |= 0 if taken else 1 << (card >> 2)
        deal.play(move)
        self.risked[seat] |= self._sweepers(deal.table)
        if deal.stock != stock:
            for seat in range(4):
                self.laid[seat] = self.risked[seat] = 0
            for value in range(40):
                self.foregone[value] = 0

    def _sweepers(self, table: int) -> int:
        """Return the mask of the value whose sum is the whole table, if there is one."""
        total = kernel.total_of(table)
        value = 15 - total if self.deal.variant & kernel.FIFTEEN else total
        return 1 << value - 1 if table and 0 < value <= 10 else 0

    def look(self) -> None:
        deal = self.deal
        self.turn = deal.turn
        self.over = not deal.moves_left
        self.count = 0
        hand = deal.hands[deal.turn]
        while hand:
            card = bits.lowest(hand)
            hand &= hand - 1
            taken = kernel.next_capture(deal.table, card, 0, deal.variant)
            self.offer(card * bits.bit(40) | taken)
            while taken and self.count < 64:
                taken = kernel.next_capture(deal.table, card, taken, deal.variant)
                if taken:
                    self.offer(card * bits.bit(40) | taken)
        for card in range(40):
            self.place_of[card] = (card >> 2) * 2 + (card & 3 == 1)
        for card in range(3):  # Three exchanges sort three suits.
            first = 1 + (card & 1)
            if self._suit_key(self.suits[first]) < self._suit_key(self.suits[first + 1]):
                self.suits[first], self.suits[first + 1] = self.suits[first + 1], self.suits[first]

    def _suit_key(self, suit: int) -> int:
        deal = self.deal
        own = deal.piles[deal.turn % deal.sides]
        unseen = self._unseen()
        hand = deal.hands[deal.turn]
        key = 0
        for place in range(3):
            card = 4 * (6 - place if place < 2 else 0) + suit
            key = 5 * key + (own >> card & 1) + 2 * (unseen >> card & 1) + 3 * (deal.table >> card & 1)
            key += 4 * (hand >> card & 1)
        return 4 * key + suit

    def _unseen(self) -> int:
        deal = self.deal
        return ALL_CARDS ^ (deal.piles[0] | deal.piles[1] | deal.piles[2] | deal.table | deal.hands[deal.turn])

    def describe(self, pen: Pen) -> None:
        deal = self.deal
        seat = self.turn
        unseen = self._unseen()
        hand = deal.hands[seat]
        for value in range(10):
            pen.put_count(bits.count(hand >> 4 * value & 15), 3)
            pen.put_count(bits.count(deal.table >> 4 * value & 15), 1)
            pen.put_count(bits.count(unseen >> 4 * value & 15), 4)
            pen.put(bits.count((unseen | hand | deal.table) >> 4 * value & 15) & 1)
        pen.put_bits(values_in(hand & DINARI), 10)
        pen.put_bits(values_in(deal.table & DINARI), 10)
        pen.put_bits(values_in(unseen & DINARI), 10)
        pen.put_bits(kernel.takers_of(deal.table, deal.variant) >> 1, 10)
        pen.put_bits(self._sweepers(deal.table), 10)
        for step in range(1, 4):
            self._describe_seat(pen, (seat + step) % deal.players if step < deal.players else -1)
        for step in range(3):
            self._describe_side(pen, (seat + step) % deal.sides if step < deal.sides else -1)
        for step in range(4):
            for place in range(3):
                card = 4 * (6 - place if place < 2 else 0) + self.suits[step]
                pen.put_bits((hand >> card & 1) | (deal.table >> card & 1) << 1 | (unseen >> card & 1) << 2, 3)
        pen.put_one(deal.players - 2, 3)
        pen.put_bits(deal.variant, 8)
        pen.put_count(deal.stock // (deal.players * deal.hand_size), 5)
        pen.put_count(bits.count(hand) - 1, 6)
        pen.put(deal.moves_left / 20.0)
        pen.put(deal.hand_size / 10.0)
        pen.put(bits.count(deal.table) / 4.0)
        POLICY.look(deal)
        self._put_features(pen, 0, SHARED_FEATURES)

    def _describe_seat(self, pen: Pen, seat: int) -> None:
        if seat < 0:
            pen.at += 40
            return
        pen.put_bits(self.deal.declined[seat] >> 1, 10)
        pen.put_bits(self.laid[seat], 10)
        pen.put_bits(self.risked[seat], 10)
        for value in range(10):
            pen.put(self.foregone[10 * seat + value])

    def _describe_side(self, pen: Pen, side: int) -> None:
        deal = self.deal
        end = pen.at + 21
        if side >= 0:
            pile = deal.piles[side]
            left = ALL_CARDS ^ (deal.piles[0] | deal.piles[1] | deal.piles[2])
            self._describe_race(pen, side, ALL_CARDS, 6.0)
            self._describe_race(pen, side, DINARI, 2.0)
            self._describe_race(pen, side, SEVENS, 1.5)
            for step in range(4):
                pen.put(max(kernel.setante(pile & BATE << self.suits[step], False) - 9, 0) / 8.0)
            pen.put(kernel.point_winner(deal.piles[0], deal.piles[1], deal.piles[2], 3, deal.variant) == side)
            pen.put(pile >> LIJEPA & 1)
            pen.put(deal.last_capture == side)
            pen.put(kernel.extra_points(pile, deal.variant) / 2.0)
            pen.put(kernel.extra_points(pile | left, deal.variant) / 4.0)
        pen.at = end

    def _describe_race(self, pen: Pen, side: int, cards: int, unit: float) -> None:
        """Write how a side stands in the race for the most of these cards."""
        piles = [self.deal.piles[0] & cards, self.deal.piles[1] & cards, self.deal.piles[2] & cards]
        lead = bits.count(piles[side]) - max(bits.count(piles[(side + 1) % 3]), bits.count(piles[(side + 2) % 3]))
        left = bits.count(cards ^ (piles[0] | piles[1] | piles[2]))
        pen.put(lead / unit / 2)
        pen.put(max(min(2.0 * lead / (left + 1), 1.5), -1.5))
        pen.put_bits((lead > left) | (lead < -left) << 1, 2)

    def describe_moves(self, pen: Pen) -> None:
        deal = self.deal
        unseen = self._unseen()
        POLICY.look(deal)
        for place in range(self.count):
            card = self.options[place] >> 40
            taken = self.options[place] & ALL_CARDS
            won = taken | bits.bit(card) if taken else 0
            table = deal.table ^ taken if taken else deal.table | bits.bit(card)
            takers = kernel.takers_of(table, deal.variant) >> 1
            rest = deal.hands[self.turn] ^ bits.bit(card)
            POLICY.rate(deal, self.options[place])
            self._put_features(pen, SHARED_FEATURES, POLICY_FEATURES)
            pen.put_bits(values_in(table), 10)
            pen.put_bits(takers & values_in(unseen), 10)
            pen.put_bits(values_in(rest), 10)
            pen.put_bits(self._sweepers(table), 10)
            for step in range(4):
                suit = self.suits[step]
                pen.put(max(kernel.setante((won or bits.bit(card)) & BATE << suit, False) - 9, 0) / 8.0)
            self._describe_race_after(pen, won)

    def _describe_race_after(self, pen: Pen, won: int) -> None:
        """Write which points the mover's side leads after a capture, and which it has then made sure of."""
        deal = self.deal
        side = self.turn % self.deal.sides
        piles = [deal.piles[side] | won, deal.piles[(side + 1) % 3], deal.piles[(side + 2) % 3]]
        left = ALL_CARDS ^ (piles[0] | piles[1] | piles[2])
        for step in range(3):
            point = step if step < 2 else 3
            pen.put(kernel.point_winner(piles[0], piles[1], piles[2], point, deal.variant) == 0)
            pen.put(kernel.point_winner(piles[0], piles[1] | left, piles[2] | left, point, deal.variant) == 0)
            own = kernel.holding(piles[0], point, deal.variant)
            other = piles[1] | left
            pen.put(own >= kernel.holding(other, point, deal.variant))

    def _put_features(self, pen: Pen, first: int, end: int) -> None:
        for place in range(POLICY.count):
            if first <= POLICY.active[place] < end:
                pen.put_at(POLICY.active[place] - first, POLICY.amounts[place])
        pen.at += end - first

    def describe_secrets(self, pen: Pen) -> None:
        """Write for each seat, the mover too, what it could take from this table."""
        deal = self.deal
        takers = kernel.takers_of(self.deal.table, self.deal.variant) >> 1
        for step in range(4):
            hand = deal.hands[(self.turn + step) % deal.players] if step < deal.players else 0
            values = values_in(hand)
            best = 0.0
            pen.put(values & self._sweepers(deal.table) != 0)
            pen.put_count(bits.count(values & takers), 2)
            pen.put(bits.count(values & values_in(deal.hands[self.turn])) / 2.0)
            while hand:
                if takers >> (bits.lowest(hand) >> 2) & 1:
                    best = max(best, best_worth(bits.lowest(hand), deal.table, deal.variant))
                hand &= hand - 1
            pen.put(best)

    def hidden(self, holder: int) -> int:
        deal = self.deal
        if holder == STOCK:
            return self._unseen() & ~(deal.hands[0] | deal.hands[1] | deal.hands[2] | deal.hands[3])
        return deal.hands[(deal.turn + holder + 1) % deal.players] if holder + 1 < deal.players else 0

    def hide(self, holder: int, cards: int, chance: Rng) -> None:
        deal = self.deal
        if holder != STOCK:
            deal.hands[(deal.turn + holder + 1) % deal.players] = cards
            return
        for place in range(40 - deal.stock, 40):
            deal.deck[place] = kernel.any_of(cards, chance)
            cards ^= bits.bit(deal.deck[place])

    def barred(self, holder: int) -> int:
        return 0

    def lead(self, seat: int) -> float:
        deal = self.deal
        lead = 0.0
        for side in range(deal.sides):
            points = deal.sweeps[side] if deal.moves_left else deal.points(side)
            lead += points if side == seat % deal.sides else -points / (deal.sides - 1.0)
        return lead

    def stake(self) -> float:
        return 2.0
