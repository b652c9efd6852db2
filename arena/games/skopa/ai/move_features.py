# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""The sparse features by which `expert` describes a Skopa move. move_features.pxd gives the C types.

They are our own design, and part of the meaning of its weights: after changing them, train again. Here a set of values
is a mask in which bit v stands for the value v.
"""

from array import array
from math import comb

from arena.games import bits
from arena.games.skopa.rules import kernel, variants
from arena.games.skopa.rules.kernel import Deal

# These are copied so that compiled code has them as C numbers of this module.
SEVENS = kernel.SEVENS
SIXES = kernel.SEVENS >> 4
ACES = kernel.ACES
DINARI = kernel.DINARI
LIJEPA = kernel.LIJEPA
RE_BELLO_CARD = kernel.RE_BELLO_CARD
NAPOLA = variants.NAPOLA
RE_BELLO = variants.RE_BELLO
FIFTEEN = variants.FIFTEEN
ACE_TAKES_ALL = variants.ACE_TAKES_ALL
ACE_SWEEPS = variants.ACE_SWEEPS

_block_sizes: list[int] = []


def _block(size: int = 1) -> int:
    """Reserve the next `size` features, and return the index of the first."""
    _block_sizes.append(size)
    return sum(_block_sizes) - size


# The position, which all its moves share. A race is open while either side can still win its point.
SEATS_FROM_LAST = _block(4)
TURNS_LEFT_IN_HAND = _block(5)
LATENESS = _block()
STOCK_IS_EMPTY = _block()
TOOK_LAST = _block()
CARDS_OPEN = _block()
DINARI_OPEN = _block()
SEVENS_OPEN = _block()
_block()  # The weights have a row here that no feature uses.
SHARED_COUNT = _block(0)

# The card played: whether it takes (2), its copies in the rest of the hand (3), and its unseen copies (4).
COPIES = _block(2 * 3 * 4)
TRAILS_VALUE = _block(10)
TRAILS_DINAR = _block()
TRAILS_LIJEPA = _block()
TAKES_WITH_VALUE = _block(10)

# The capture. A value is unpaired while an odd number of its cards has been taken.
WINS_CARDS = _block()
WINS_DINARI = _block()
WINS_LIJEPA = _block()
WINS_SEVENS = _block()
WINS_SIXES = _block()
WINS_ACES = _block()
SETANTE_GAINED = _block()
SETANTE_DENIED = _block()
SWEEPS = _block()
UNPAIRS_VALUES = _block(2)
UNPAIRS_SEVENS = _block()
TAKES_BY_SUM = _block()

# The rest of the hand.
KEEPS_LIJEPA = _block()
KEEPS_DINARI = _block()
KEEPS_SEVENS = _block()
KEEPS_SIXES = _block()
KEEPS_VALUES = _block()

# The table that is left. A risk is the probability that the next seat can take something.
TABLE_SIZE = _block(7)
TABLE_TOTAL = _block(16)
SWEEP_RISK = _block(2)
HOLDS_SWEEPER = _block()
SWEEPER_IS_SEEN = _block()
SWEEPER_DECLINED_BY_THIRD = _block()
SIX_AND_SEVEN_RISK = _block(4)
LIJEPA_RISK = _block()
CAPTURE_RISK = _block()
DINARI_RISK = _block()
SUM_RISK = _block()
TABLE_DINARI = _block()
TABLE_SEVENS = _block()
TABLE_LIJEPA = _block()
OWN_VALUES_THAT_TAKE = _block(4)
OWN_LIJEPA_TAKES = _block()
OWN_SEVEN_TAKES = _block()
OWN_MATCHES_OF_DINARI = _block()
OWN_DINARI_THAT_TAKE = _block()
SWEEP_AFTER_NEXT_TRAIL = _block()
OPEN_TO_THIRD_SEAT = _block()
OPEN_TO_PREVIOUS_SEAT = _block()
TABLE_UNPAIRED = _block()

OUTPUT_ROW = _block()
"""This is no feature: a policy keeps the weights of its output in this row."""
USUAL_COUNT = _block(0)

# The options of the Scopa family. A dinar's stake is the points that hang on it.
NAPOLA_GAINED = _block()
NAPOLA_DENIED = _block()
WINS_RE_BELLO = _block()
STAKE_ON_TABLE = _block()
STAKE_AT_RISK = _block()
STAKE_IN_HAND = _block()
STAKE_IN_REACH = _block()
ACE_RISK = _block()
ACE_RISK_CARDS = _block()
ACE_RISK_DINARI = _block()
ACE_RISK_SEVENS = _block()
ACE_RISK_SWEEP = _block()
KEEPS_ACES = _block()
OWN_ACE_PROSPECT = _block()
TABLE_ACE = _block()
LOW_TABLE = _block()
LOW_TABLE_OWN_VALUES = _block()
LOW_TABLE_OWN_TURN_COMES = _block()
FAMILY_COUNT = _block(0)

DECLINED_FACTOR = 0.25
"""If a seat trailed although a value could have taken, its probability of holding that value is scaled by this."""
HAND_SIZES = 21
COPY_COUNTS = 5
_HOLDING_PROBABILITY = array(
    "d",
    [
        1 - comb(max(unseen - copies, 0), size) / comb(unseen, size) if size <= unseen else 0
        for unseen in range(41)
        for size in range(HAND_SIZES)
        for copies in range(COPY_COUNTS)
    ],
)
"""The probability that a hand holds a value, by unseen cards, the hand's size, and unseen copies of the value."""


def value_of(card: int) -> int:
    """Return a card's value. The kernel's function is repeated, as a call into another module cannot be inlined."""
    return (card >> 2) + 1


def values_of(cards: int) -> int:
    values = 0
    while cards:
        values |= 1 << value_of(bits.lowest(cards))
        cards &= cards - 1
    return values


def can_take(table: int, value: int, card: int, variant: int) -> bool:
    """Say whether the sum for a card of this value can include one of the table's cards."""
    need = (15 - value if variant & FIFTEEN else value) - value_of(card)
    return 0 <= need <= 10 and kernel.takers_of(table ^ bits.bit(card), 0) >> need & 1 != 0


def expected_napola(pile: int, others: int) -> float:
    """Return the expected points of a pile's napola, if each card of it that is still out is as likely won as not."""
    points = 0.0
    probability = 1.0
    for value in range(1, 11):
        if others >> 4 * value - 3 & 1:
            break
        probability *= 1.0 if pile >> 4 * value - 3 & 1 else 0.5
        points += 0 if value < 3 else 3 * probability if value == 3 else probability
    return points


def openness(lead: int, left: int) -> float:
    """Return nearly 1 while the race for a point is close, and 0 once it is decided."""
    return 0 if abs(lead) > left else 1 / (1 + lead * lead / (left + 1.0))


class MoveFeatures:
    """The features that are not zero: the first `count` of `indices`, with their `values`.

    The first `shared_count` of them describe the position, and the others the last move that was described.
    """

    def __init__(self, with_family: bool) -> None:
        self.with_family = with_family
        self.count = self.shared_count = 0
        if not bits.COMPILED:
            self.indices = [0] * 128
            self.values = [0.0] * 128
            self.held = [0.0] * 11
            """The next seat holds each value with this probability."""
            self.copies = [0] * 11
            """Each value has this number of unseen cards."""

    def describe_position(self, deal: Deal) -> None:
        """Compute the features that all the moves of the seat to move share."""
        seat = deal.turn
        players = deal.players
        self.own = deal.piles[seat % deal.sides]
        taken = deal.piles[0] | deal.piles[1] | deal.piles[2]
        unseen = ~(taken | deal.table | deal.hands[seat]) & kernel.ALL_CARDS
        later_moves = (deal.moves_left - 1) % (players * deal.hand_size)  # Only those from the present hands count.
        next_hand = (later_moves + players - 1) // players if later_moves else deal.hand_size if deal.stock else 0
        row = (bits.count(unseen) * HAND_SIZES + next_hand) * COPY_COUNTS
        self.unpaired = 0
        for value in range(1, 11):
            self.copies[value] = bits.count(unseen >> 4 * (value - 1) & 15)
            self.held[value] = _HOLDING_PROBABILITY[row + self.copies[value]]
            self.unpaired |= (bits.count(taken >> 4 * (value - 1) & 15) & 1) << value
        self.rival = deal.piles[(seat + 1) % deal.sides]
        if deal.sides == 3 and bits.count(deal.piles[(seat + 2) % 3]) > bits.count(self.rival):
            self.rival = deal.piles[(seat + 2) % 3]
        self.own_setante = kernel.setante(self.own, False)
        self.rival_setante = kernel.setante(self.rival, False)
        self.cards_open = openness(bits.count(self.own) - bits.count(self.rival), 40 - bits.count(taken))
        lead = bits.count(self.own & DINARI) - bits.count(self.rival & DINARI)
        self.dinari_open = openness(lead, 10 - bits.count(taken & DINARI))
        lead = bits.count(self.own & SEVENS) - bits.count(self.rival & SEVENS)
        self.sevens_open = openness(lead, 5 - bits.count(taken & SEVENS))
        self.lateness = 3.0 / (2 + (deal.moves_left + players - 1) // players)
        self.seats_from_last = (deal.moves_left - 1) % players

        self.count = 0
        self._add(SEATS_FROM_LAST + self.seats_from_last, 1)
        self._add(TURNS_LEFT_IN_HAND + min(later_moves // players, 4), 1)
        self._add(LATENESS, self.lateness)
        self._add(STOCK_IS_EMPTY, deal.stock == 0)
        self._add(TOOK_LAST, deal.last_capture == seat % deal.sides)
        self._add(CARDS_OPEN, self.cards_open)
        self._add(DINARI_OPEN, self.dinari_open)
        self._add(SEVENS_OPEN, self.sevens_open)
        self.shared_count = self.count

    def describe_move(self, deal: Deal, move: int) -> None:
        """Replace the last move's features by this one's. Call `describe_position` first."""
        card = move >> kernel.CARDS
        taken = move & kernel.ALL_CARDS
        self.count = self.shared_count
        value = value_of(card)
        rest = deal.hands[deal.turn] & ~bits.bit(card)
        own_copies = min(bits.count(rest >> 4 * (value - 1) & 15), 2)
        self._add(COPIES + (12 if taken else 0) + 4 * own_copies + min(self.copies[value], 3), 1)
        if taken:
            self._describe_capture(deal, card, taken)
        else:
            self._add(TRAILS_VALUE + value - 1, 1)
            self._add(TRAILS_DINAR, self.dinari_open * (DINARI >> card & 1))
            self._add(TRAILS_LIJEPA, card == LIJEPA)
        table = deal.table ^ taken if taken else deal.table | bits.bit(card)
        self._describe_table(deal, table, rest)
        if self.with_family:
            self._describe_family(deal, taken | bits.bit(card) if taken else 0, table, rest)

    def _describe_capture(self, deal: Deal, card: int, taken: int) -> None:
        won = taken | bits.bit(card)
        self._add(TAKES_WITH_VALUE + value_of(card) - 1, 1)
        self._add(WINS_CARDS, 0.5 * bits.count(won) * self.cards_open)
        self._add(WINS_DINARI, bits.count(won & DINARI) * self.dinari_open)
        self._add(WINS_LIJEPA, won >> LIJEPA & 1)
        self._add(WINS_SEVENS, bits.count(won & SEVENS) * self.sevens_open)
        self._add(WINS_SIXES, bits.count(won & SIXES) * self.sevens_open)
        self._add(WINS_ACES, bits.count(won & ACES) * self.sevens_open)
        if self.lateness > 0.25:  # Earlier, better cards of the same suits are still likely to come.
            gained = kernel.setante(self.own | won, False) - self.own_setante
            denied = kernel.setante(self.rival | won, False) - self.rival_setante
            self._add(SETANTE_GAINED, 0.2 * gained * self.sevens_open)
            self._add(SETANTE_DENIED, 0.2 * denied * self.sevens_open)
        clears_table = taken == deal.table and deal.moves_left > 1
        self._add(SWEEPS, clears_table and kernel.may_sweep(card * bits.bit(kernel.CARDS) | taken, deal.variant))
        if taken & (taken - 1):
            # A capture by sum unpairs values, and the dealer's side gains when they stay paired.
            unpaired = self.unpaired
            while won:
                unpaired ^= 1 << value_of(bits.lowest(won))
                won &= won - 1
            change = bits.count(unpaired) - bits.count(self.unpaired)
            self._add(UNPAIRS_VALUES + (self.seats_from_last & 1), 0.5 * change)
            self._add(UNPAIRS_SEVENS, (unpaired >> 7 & 1) - (self.unpaired >> 7 & 1))
            self._add(TAKES_BY_SUM, 1)

    def _describe_table(self, deal: Deal, table: int, rest: int) -> None:
        """Add the features of what the move leaves to the others, and to the `rest` of the mover's own hand."""
        declined = deal.declined[(deal.turn + 1) % deal.players]
        declined_by_third = deal.declined[(deal.turn + 2) % deal.players]
        mine = values_of(rest)
        self._add(KEEPS_LIJEPA, rest >> LIJEPA & 1)
        self._add(KEEPS_DINARI, 0.5 * bits.count(rest & DINARI) * self.dinari_open)
        self._add(KEEPS_SEVENS, bits.count(rest & SEVENS) * self.sevens_open)
        self._add(KEEPS_SIXES, bits.count(rest & SIXES) * self.sevens_open)
        self._add(KEEPS_VALUES, 0.5 * bits.count(mine))
        self._add(TABLE_SIZE + min(bits.count(table), 6), 1)
        if not table:
            return
        total = kernel.total_of(table)
        takers = kernel.takers_of(table, deal.variant)
        on_table = values_of(table)
        self._add(TABLE_TOTAL + (min(total, 14) if total < 18 else 15), 1)
        sweeper = 15 - total if deal.variant & FIFTEEN else total  # A card of this value would take the whole table.
        if 0 < sweeper <= 10:
            self._add(SWEEP_RISK + (declined >> sweeper & 1), self.held[sweeper])
            self._add(HOLDS_SWEEPER, mine >> sweeper & 1)
            self._add(SWEEPER_IS_SEEN, self.copies[sweeper] == 0)
            self._add(SWEEPER_DECLINED_BY_THIRD, declined_by_third >> sweeper & 1)
        no_capture = 1.0
        dinari_risk = sum_risk = 0.0
        for value in range(1, 11):
            if takers >> value & 1:
                risk = self.held[value] * (DECLINED_FACTOR if declined >> value & 1 else 1.0)
                no_capture *= 1 - risk
                dinari_risk += risk * (table >> 4 * value - 3 & 1)
                sum_risk += 0 if on_table >> value & 1 else risk
                if value == 7 or value == 6:
                    self._add(SIX_AND_SEVEN_RISK + 2 * (value - 6) + (on_table >> value & 1), risk * self.sevens_open)
                if table >> LIJEPA & 1:
                    self._add(LIJEPA_RISK, risk * can_take(table, value, LIJEPA, deal.variant))
        self._add(CAPTURE_RISK, 1 - no_capture)
        self._add(DINARI_RISK, dinari_risk * self.dinari_open)
        self._add(SUM_RISK, sum_risk)
        self._add(TABLE_DINARI, bits.count(table & DINARI) * self.dinari_open)
        self._add(TABLE_SEVENS, bits.count(table & SEVENS) * self.sevens_open)
        self._add(TABLE_LIJEPA, table >> LIJEPA & 1)
        self._add(OWN_VALUES_THAT_TAKE + min(bits.count(takers & mine), 3), 1)
        self._add(OWN_LIJEPA_TAKES, takers >> 7 & rest >> LIJEPA & 1)
        self._add(OWN_SEVEN_TAKES, takers >> 7 & mine >> 7 & 1)
        self._add(OWN_MATCHES_OF_DINARI, bits.count(values_of(table & DINARI) & mine) * self.dinari_open)
        self._add(OWN_DINARI_THAT_TAKE, bits.count(values_of(rest & DINARI) & takers) * self.dinari_open)
        # If the next seat must trail, a value of the mover's above the table's total may then sweep it.
        self._add(SWEEP_AFTER_NEXT_TRAIL, no_capture * bits.count(mine >> min(total, 11) >> 1))
        if deal.players > 2:
            declined_by_previous = deal.declined[(deal.turn + deal.players - 1) % deal.players]
            self._add(OPEN_TO_THIRD_SEAT, 0.5 * bits.count(takers & ~declined_by_third & ~1))
            self._add(OPEN_TO_PREVIOUS_SEAT, 0.5 * bits.count(on_table & ~declined_by_previous))
        self._add(TABLE_UNPAIRED, bits.count(on_table & self.unpaired))

    def _describe_family(self, deal: Deal, won: int, table: int, rest: int) -> None:
        """Add the features of the options that make some cards worth more: the napola, the re bello and the aces."""
        variant = deal.variant
        declined = deal.declined[(deal.turn + 1) % deal.players]
        mine = values_of(rest)
        ace_risk = 0.0
        if variant & ACE_TAKES_ALL and not table & ACES:
            ace_risk = self.held[1] * (DECLINED_FACTOR if declined & 2 else 1.0)
        others = (deal.piles[0] | deal.piles[1] | deal.piles[2]) ^ self.own
        own = self.own | won
        if variant & NAPOLA and won & DINARI:
            self._add(NAPOLA_GAINED, expected_napola(own, others) - expected_napola(self.own, others))
            self._add(NAPOLA_DENIED, expected_napola(self.rival, self.own) - expected_napola(self.rival, own))
        self._add(WINS_RE_BELLO, won >> RE_BELLO_CARD & 1 if variant & RE_BELLO else 0)

        # A dinar that is still in play is at stake for what it would add to one napola and take from the other.
        on_table = in_reach = in_hand = at_risk = 0.0
        dinari = (table | rest) & DINARI
        while dinari:
            dinar = bits.lowest(dinari)
            dinari &= dinari - 1
            stake = 1.0 * (dinar == LIJEPA) + (dinar == RE_BELLO_CARD and variant & RE_BELLO != 0)
            if variant & NAPOLA:
                stake += 0.5 * expected_napola(own | bits.bit(dinar), others)
                stake -= 0.5 * expected_napola(own, others | bits.bit(dinar))
                stake += 0.5 * expected_napola(self.rival | bits.bit(dinar), own)
                stake -= 0.5 * expected_napola(self.rival, own | bits.bit(dinar))
            if rest >> dinar & 1:
                in_hand += stake
                in_reach += stake * (kernel.takers_of(table, variant) >> value_of(dinar) & 1)
            elif stake:
                stays = 1 - ace_risk
                can_reach = 0
                for value in range(1, 11):
                    if can_take(table, value, dinar, variant):
                        stays *= 1 - self.held[value] * (DECLINED_FACTOR if declined >> value & 1 else 1.0)
                        can_reach |= mine >> value & 1
                on_table += stake
                at_risk += stake * (1 - stays)
                in_reach += stake * stays * can_reach
        self._add(STAKE_ON_TABLE, on_table)
        self._add(STAKE_AT_RISK, at_risk)
        self._add(STAKE_IN_HAND, in_hand)
        self._add(STAKE_IN_REACH, in_reach)

        if variant & ACE_TAKES_ALL:
            self._add(ACE_RISK, ace_risk * (table != 0))
            self._add(ACE_RISK_CARDS, ace_risk * 0.5 * bits.count(table) * self.cards_open)
            self._add(ACE_RISK_DINARI, ace_risk * bits.count(table & DINARI) * self.dinari_open)
            self._add(ACE_RISK_SEVENS, ace_risk * bits.count(table & SEVENS) * self.sevens_open)
            self._add(ACE_RISK_SWEEP, ace_risk * (table != 0 and variant & ACE_SWEEPS != 0))
            self._add(KEEPS_ACES, bits.count(rest & ACES))
            self._add(OWN_ACE_PROSPECT, (rest & ACES != 0) * (1 - ace_risk) * 0.5 * bits.count(table))
            self._add(TABLE_ACE, table & ACES != 0)
        if variant & FIFTEEN and table and kernel.total_of(table) < 5:
            # The next seat cannot take, and the card that it trails may leave a skopa.
            self._add(LOW_TABLE, 1)
            self._add(LOW_TABLE_OWN_VALUES, 0.5 * bits.count(mine))
            self._add(LOW_TABLE_OWN_TURN_COMES, deal.moves_left > deal.stock + deal.players)

    def _add(self, index: int, value: float) -> None:
        """Append a feature unless it is zero. No move has as many as 100, so the arrays cannot fill up."""
        self.indices[self.count] = index
        self.values[self.count] = value
        self.count += value != 0
