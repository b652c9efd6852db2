# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""A policy is a small network that rates Skopa moves from what the mover can know. policy.pxd gives the C types.

Each move is described by a few dozen active features, which feed one hidden layer. The features are our own
design and are part of the weights' meaning: after changing them, train again.
"""

from array import array
from math import comb

from arena.games import bits, maths
from arena.games.rng import Rng
from arena.games.skopa.rules import kernel, variants
from arena.games.skopa.rules.kernel import Deal

FEATURES = 131
WEIGHTS = (FEATURES + 1) * 16
"""The weights have a row for each feature and one for the output.

The 16 hidden units are a literal so that C unrolls their loops.
"""
FAMILY_WEIGHTS = 150 * 16
"""A network for the Scopa family has more rows after those, for the features of the napola, re bello and aces."""
SEVENS = kernel.SEVENS
DINARI = kernel.DINARI
LIJEPA = kernel.LIJEPA
RE_BELLO_CARD = kernel.RE_BELLO_CARD
NAPOLA = variants.NAPOLA
RE_BELLO = variants.RE_BELLO
FIFTEEN = variants.FIFTEEN
ACE_TAKES_ALL = variants.ACE_TAKES_ALL
ACE_SWEEPS = variants.ACE_SWEEPS


def value_of(card: int) -> int:
    """Return a card's value. The kernel's function is repeated, as a call into another module cannot be inlined."""
    return (card >> 2) + 1


def values_of(cards: int) -> int:
    """Return a mask in which bit v is set if one of the cards has value v."""
    values = 0
    while cards:
        values |= 1 << value_of(bits.lowest(cards))
        cards &= cards - 1
    return values


def can_take(table: int, value: int, card: int, variant: int) -> bool:
    """Say whether the sum for a card of this value can include one of the table's cards."""
    need = (15 - value if variant & FIFTEEN else value) - value_of(card)
    return 0 <= need <= 10 and kernel.takers_of(table ^ bits.bit(card), 0) >> need & 1 != 0


def napola_hopes(pile: int, others: int) -> float:
    """Estimate the points of a pile's napola, if each card of it that is still out is as likely won as not."""
    hopes = 0.0
    chance = 1.0
    for value in range(1, 11):
        if others >> 4 * value - 3 & 1:
            break
        chance *= 1.0 if pile >> 4 * value - 3 & 1 else 0.5
        hopes += 0 if value < 3 else 3 * chance if value == 3 else chance
    return hopes


class Policy:
    def __init__(self, weights: "array[float]") -> None:
        assert len(weights) in (WEIGHTS, FAMILY_WEIGHTS)
        self.weights = weights
        self.size = len(weights)
        # The chance that a hand holds a value is indexed by unseen cards, hand size and unseen copies of the value.
        self.chances = array(
            "d",
            [
                1 - comb(max(unseen - copies, 0), size) / comb(unseen, size) if size <= unseen else 0
                for unseen in range(41)
                for size in range(21)
                for copies in range(5)
            ],
        )
        self.moves = [0] * 64
        self.ratings = [0.0] * 64
        self.base = [0.0] * 16
        self.sums = [0.0] * 16
        self.held = [0.0] * 11
        self.copies = [0] * 11
        self.active = [0] * 128
        self.amounts = [0.0] * 128
        self.count = self.shared = 0

    def rate_moves(self, deal: Deal) -> int:
        """Fill `moves` and `ratings`, and return their number. A forced move is not rated."""
        count = 0
        hand = deal.hands[deal.turn]
        while hand:
            count = self._list_moves(deal, bits.lowest(hand), count)
            hand &= hand - 1
        self.ratings[0] = 0
        if count > 1:
            self.look(deal)
            for place in range(count):
                self.ratings[place] = self.rate(deal, self.moves[place])
        return count

    def _list_moves(self, deal: Deal, card: int, count: int) -> int:
        played = card * bits.bit(40)
        taken = kernel.next_capture(deal.table, card, 0, deal.variant)
        while count < 64:  # Only a contrived table offers more.
            self.moves[count] = played | taken
            count += 1
            taken = kernel.next_capture(deal.table, card, taken, deal.variant) if taken else 0
            if not taken:
                break
        return count

    def best_move(self, deal: Deal) -> int:
        best = 0
        for place in range(1, self.rate_moves(deal)):
            if self.ratings[place] > self.ratings[best]:
                best = place
        return self.moves[best]

    def best_rating_of(self, deal: Deal, card: int) -> float:
        """Return the best rating among the moves of one card. Call `look` first."""
        best = -1e9
        for place in range(self._list_moves(deal, card, 0)):
            best = max(best, self.rate(deal, self.moves[place]))
        return best

    def look(self, deal: Deal) -> None:
        """Compute the features that all the moves of the seat to move share."""
        seat = deal.turn
        players = deal.players
        self.own = deal.piles[seat % deal.sides]
        taken = deal.piles[0] | deal.piles[1] | deal.piles[2]
        unseen = ~(taken | deal.table | deal.hands[seat]) & (bits.bit(40) - 1)
        to_go = (deal.moves_left - 1) % (players * deal.hand_size)  # So many moves follow in these hands.
        next_hand = (to_go + players - 1) // players if to_go else deal.hand_size if deal.stock else 0
        row = (bits.count(unseen) * 21 + next_hand) * 5
        self.odd = 0
        for value in range(1, 11):
            self.copies[value] = bits.count(unseen >> 4 * (value - 1) & 15)
            self.held[value] = self.chances[row + self.copies[value]]
            self.odd |= (bits.count(taken >> 4 * (value - 1) & 15) & 1) << value
        self.rival = deal.piles[(seat + 1) % deal.sides]
        if deal.sides == 3 and bits.count(deal.piles[(seat + 2) % 3]) > bits.count(self.rival):
            self.rival = deal.piles[(seat + 2) % 3]
        self.own_setante = kernel.setante(self.own, False)
        self.rival_setante = kernel.setante(self.rival, False)
        self.cards_open = self._openness(bits.count(self.own) - bits.count(self.rival), 40 - bits.count(taken))
        lead = bits.count(self.own & DINARI) - bits.count(self.rival & DINARI)
        self.dinari_open = self._openness(lead, 10 - bits.count(taken & DINARI))
        lead = bits.count(self.own & SEVENS) - bits.count(self.rival & SEVENS)
        self.sevens_open = self._openness(lead, 5 - bits.count(taken & SEVENS))
        self.late = 3.0 / (2 + (deal.moves_left + players - 1) // players)
        self.from_last = (deal.moves_left - 1) % players

        self.count = 0
        self._add(self.from_last, 1)
        self._add(4 + min(to_go // players, 4), 1)
        self._add(9, self.late)
        self._add(10, deal.stock == 0)
        self._add(11, deal.last_capture == seat % deal.sides)
        self._add(12, self.cards_open)
        self._add(13, self.dinari_open)
        self._add(14, self.sevens_open)
        self.shared = self.count
        for unit in range(16):
            self.sums[unit] = 0
        self._sum_from(0)
        for unit in range(16):
            self.base[unit] = self.sums[unit]

    def _openness(self, lead: int, left: int) -> float:
        """Return nearly 1 while the race for a point is close, and 0 once it is decided."""
        return 0 if abs(lead) > left else 1 / (1 + lead * lead / (left + 1.0))

    def rate(self, deal: Deal, move: int) -> float:
        """Return the network's rating of a move. Call `look` first."""
        card = move >> 40
        taken = move & (bits.bit(40) - 1)
        self.count = self.shared
        value = value_of(card)
        rest = deal.hands[deal.turn] & ~bits.bit(card)
        twins = min(bits.count(rest >> 4 * (value - 1) & 15), 2)
        self._add(16 + (12 if taken else 0) + 4 * twins + min(self.copies[value], 3), 1)
        if taken:
            self._describe_capture(deal, card, taken)
        else:
            self._add(39 + value, 1)
            self._add(50, self.dinari_open * ((card & 3) == 1))
            self._add(51, card == LIJEPA)
        table = deal.table ^ taken if taken else deal.table | bits.bit(card)
        self._describe_table(deal, table, rest)
        if self.size > WEIGHTS:
            self._describe_family(deal, card, taken, table, rest)
        for unit in range(16):
            self.sums[unit] = self.base[unit]
        self._sum_from(self.shared)
        rating = 0.0
        for unit in range(16):
            rating += max(self.sums[unit], 0.0) * self.weights[FEATURES * 16 + unit]
        return rating

    def _describe_capture(self, deal: Deal, card: int, taken: int) -> None:
        won = taken | bits.bit(card)
        self._add(51 + value_of(card), 1)
        self._add(62, 0.5 * bits.count(won) * self.cards_open)
        self._add(63, bits.count(won & DINARI) * self.dinari_open)
        self._add(64, won >> LIJEPA & 1)
        self._add(65, bits.count(won & SEVENS) * self.sevens_open)
        self._add(66, bits.count(won & (SEVENS >> 4)) * self.sevens_open)
        self._add(67, bits.count(won & 15) * self.sevens_open)
        if self.late > 0.25:  # Earlier, better cards of the same suits are still likely to come.
            self._add(68, 0.2 * (kernel.setante(self.own | won, False) - self.own_setante) * self.sevens_open)
            self._add(69, 0.2 * (kernel.setante(self.rival | won, False) - self.rival_setante) * self.sevens_open)
        self._add(
            70,
            taken == deal.table and deal.moves_left > 1 and kernel.may_sweep(card * bits.bit(40) | taken, deal.variant),
        )
        if taken & (taken - 1):
            # A capture by sum unpairs values, and the dealer's side gains when they stay paired.
            odd = self.odd
            while won:
                odd ^= 1 << value_of(bits.lowest(won))
                won &= won - 1
            self._add(71 + (self.from_last & 1), 0.5 * (bits.count(odd) - bits.count(self.odd)))
            self._add(73, (odd >> 7 & 1) - (self.odd >> 7 & 1))
            self._add(74, 1)

    def _describe_table(self, deal: Deal, table: int, rest: int) -> None:
        """Add the features of what the move leaves to the others, and to the rest of the mover's own hand."""
        following = (deal.turn + 1) % deal.players
        declined = deal.declined[following]
        mine = values_of(rest)
        self._add(75, rest >> LIJEPA & 1)
        self._add(76, 0.5 * bits.count(rest & DINARI) * self.dinari_open)
        self._add(77, bits.count(rest & SEVENS) * self.sevens_open)
        self._add(78, bits.count(rest & (SEVENS >> 4)) * self.sevens_open)
        self._add(79, 0.5 * bits.count(mine))
        self._add(80 + min(bits.count(table), 6), 1)
        if not table:
            return
        total = kernel.total_of(table)
        sums = kernel.takers_of(table, deal.variant)
        singles = values_of(table)
        self._add(87 + (min(total, 14) if total < 18 else 15), 1)
        sweeper = 15 - total if deal.variant & FIFTEEN else total  # A card of this value would take the whole table.
        if 0 < sweeper <= 10:
            self._add(103 + (declined >> sweeper & 1), self.held[sweeper])
            self._add(105, mine >> sweeper & 1)
            self._add(106, self.copies[sweeper] == 0)
            self._add(107, deal.declined[(following + 1) % deal.players] >> sweeper & 1)
        stuck = 1.0
        dinari = by_sum = 0.0
        for value in range(1, 11):
            if sums >> value & 1:
                chance = self.held[value] * (0.25 if declined >> value & 1 else 1.0)
                stuck *= 1 - chance
                dinari += chance * (table >> 4 * value - 3 & 1)
                by_sum += 0 if singles >> value & 1 else chance
                if value == 7 or value == 6:
                    self._add(108 + 2 * (value - 6) + (singles >> value & 1), chance * self.sevens_open)
                if table >> LIJEPA & 1:
                    self._add(112, chance * can_take(table, value, LIJEPA, deal.variant))
        self._add(113, 1 - stuck)
        self._add(114, dinari * self.dinari_open)
        self._add(115, by_sum)
        self._add(116, bits.count(table & DINARI) * self.dinari_open)
        self._add(117, bits.count(table & SEVENS) * self.sevens_open)
        self._add(118, table >> LIJEPA & 1)
        self._add(119 + min(bits.count(sums & mine), 3), 1)
        self._add(123, sums >> 7 & rest >> LIJEPA & 1)
        self._add(124, sums >> 7 & mine >> 7 & 1)
        self._add(125, bits.count(values_of(table & DINARI) & mine) * self.dinari_open)
        self._add(126, bits.count(values_of(rest & DINARI) & sums) * self.dinari_open)
        self._add(127, stuck * bits.count(mine >> min(total, 11) >> 1))  # His discard may leave me a sweep.
        if deal.players > 2:
            self._add(128, 0.5 * bits.count(sums & ~deal.declined[(following + 1) % deal.players] & ~1))
            self._add(129, 0.5 * bits.count(singles & ~deal.declined[(deal.turn + deal.players - 1) % deal.players]))
        self._add(130, bits.count(singles & self.odd))

    def _describe_family(self, deal: Deal, card: int, taken: int, table: int, rest: int) -> None:
        """Add the features of the options that make some cards worth more: the napola, the re bello and the aces."""
        won = taken | bits.bit(card) if taken else 0
        variant = deal.variant
        declined = deal.declined[(deal.turn + 1) % deal.players]
        mine = values_of(rest)
        by_ace = self.held[1] * (0.25 if declined & 2 else 1.0) if variant & ACE_TAKES_ALL and not table & 15 else 0
        others = (deal.piles[0] | deal.piles[1] | deal.piles[2]) ^ self.own
        if variant & NAPOLA and won & DINARI:
            self._add(132, napola_hopes(self.own | won, others) - napola_hopes(self.own, others))
            self._add(133, napola_hopes(self.rival, self.own) - napola_hopes(self.rival, self.own | won))
        self._add(134, won >> RE_BELLO_CARD & 1 if variant & RE_BELLO else 0)

        # A dinar that is still in play is at stake for what it would add to one napola and take from the other.
        shown = in_reach = held = exposed = 0.0
        dinari = (table | rest) & DINARI
        while dinari:
            dinar = bits.lowest(dinari)
            dinari &= dinari - 1
            stake = 1.0 * (dinar == LIJEPA) + (dinar == RE_BELLO_CARD and variant & RE_BELLO != 0)
            if variant & NAPOLA:
                stake += 0.5 * napola_hopes(self.own | won | bits.bit(dinar), others)
                stake -= 0.5 * napola_hopes(self.own | won, others | bits.bit(dinar))
                stake += 0.5 * napola_hopes(self.rival | bits.bit(dinar), self.own | won)
                stake -= 0.5 * napola_hopes(self.rival, self.own | won | bits.bit(dinar))
            if rest >> dinar & 1:
                held += stake
                in_reach += stake * (kernel.takers_of(table, variant) >> value_of(dinar) & 1)
            elif stake:
                safe = 1 - by_ace
                is_mine = 0
                for value in range(1, 11):
                    if can_take(table, value, dinar, variant):
                        safe *= 1 - self.held[value] * (0.25 if declined >> value & 1 else 1.0)
                        is_mine |= mine >> value & 1
                shown += stake
                exposed += stake * (1 - safe)
                in_reach += stake * safe * is_mine
        self._add(135, shown)
        self._add(136, exposed)
        self._add(137, held)
        self._add(138, in_reach)

        if variant & ACE_TAKES_ALL:
            self._add(139, by_ace * (table != 0))
            self._add(140, by_ace * 0.5 * bits.count(table) * self.cards_open)
            self._add(141, by_ace * bits.count(table & DINARI) * self.dinari_open)
            self._add(142, by_ace * bits.count(table & SEVENS) * self.sevens_open)
            self._add(143, by_ace * (table != 0 and variant & ACE_SWEEPS != 0))
            self._add(144, bits.count(rest & 15))
            self._add(145, (rest & 15 != 0) * (1 - by_ace) * 0.5 * bits.count(table))
            self._add(146, table & 15 != 0)
        if variant & FIFTEEN and table and kernel.total_of(table) < 5:
            # The next player cannot take, and what he lays down may leave a skopa.
            self._add(147, 1)
            self._add(148, 0.5 * bits.count(mine))
            self._add(149, deal.moves_left > deal.stock + deal.players)

    def _add(self, feature: int, amount: float) -> None:
        self.active[self.count] = feature
        self.amounts[self.count] = amount
        self.count += amount != 0

    def _sum_from(self, first: int) -> None:
        # The C compiler can keep these local sums in registers.
        sums = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
        for place in range(first, self.count):
            row = self.active[place] * 16
            amount = self.amounts[place]
            for unit in range(16):
                sums[unit] += amount * self.weights[row + unit]
        for unit in range(16):
            self.sums[unit] += sums[unit]

    def explore(self, deal: Deal, chance: Rng, slopes: "array[float]", sides: int, softness: float) -> None:
        """Play the deal out for training, choosing each move with a chance in proportion to e^rating.

        `slopes` has a part as long as the weights for each side, which gains the gradient of the log-chance of its
        moves, and one more for that of the entropy times `softness`. The policy gradient is from Williams, "Simple
        Statistical Gradient-Following Algorithms for Connectionist Reinforcement Learning" (1992).
        """
        shares = [0.0] * 64
        while deal.moves_left:
            count = self.rate_moves(deal)
            top = -1e9
            total = 0.0
            mean = 0.0
            for place in range(count):
                top = max(top, self.ratings[place])
            for place in range(count):
                shares[place] = maths.exp(self.ratings[place] - top)
                total += shares[place]
            chosen = count - 1
            left = chance.fraction()
            for place in range(count):
                shares[place] /= total
                mean += shares[place] * self.ratings[place]
                chosen = place if 0 <= left < shares[place] else chosen
                left -= shares[place]
            for place in range(count if count > 1 else 0):
                if place == chosen or shares[place] > 0.002:
                    entropy = softness * shares[place] * (mean - self.rate(deal, self.moves[place]))
                    self._add_slope(slopes, deal.turn % sides * self.size, (place == chosen) - shares[place])
                    self._add_slope(slopes, sides * self.size, entropy)
            deal.play(self.moves[chosen])

    def _add_slope(self, slopes: "array[float]", start: int, scale: float) -> None:
        """Add `scale` times the gradient of the last rating to `slopes`, from `start` on."""
        for unit in range(16):
            if self.sums[unit] > 0:
                slopes[start + FEATURES * 16 + unit] += scale * self.sums[unit]
                through = scale * self.weights[FEATURES * 16 + unit]
                for place in range(self.count):
                    slopes[start + self.active[place] * 16 + unit] += through * self.amounts[place]


def weight_count(for_family: bool) -> int:
    return FAMILY_WEIGHTS if for_family else WEIGHTS
