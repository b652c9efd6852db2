cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.skopa.rules cimport kernel
from arena.games.skopa.rules.kernel cimport Deal

cdef Mask SEVENS, SIXES, ACES, DINARI
cdef int LIJEPA, RE_BELLO_CARD, NAPOLA, RE_BELLO, FIFTEEN, ACE_TAKES_ALL, ACE_SWEEPS, HAND_SIZES, COPY_COUNTS
cdef double DECLINED_FACTOR
cdef double[::1] _HOLDING_PROBABILITY

cdef int SEATS_FROM_LAST, TURNS_LEFT_IN_HAND, LATENESS, STOCK_IS_EMPTY, TOOK_LAST, CARDS_OPEN, DINARI_OPEN
cdef int SEVENS_OPEN, SHARED_COUNT, COPIES, TRAILS_VALUE, TRAILS_DINAR, TRAILS_LIJEPA, TAKES_WITH_VALUE, WINS_CARDS
cdef int WINS_DINARI, WINS_LIJEPA, WINS_SEVENS, WINS_SIXES, WINS_ACES, SETANTE_GAINED, SETANTE_DENIED, SWEEPS
cdef int UNPAIRS_VALUES, UNPAIRS_SEVENS, TAKES_BY_SUM, KEEPS_LIJEPA, KEEPS_DINARI, KEEPS_SEVENS, KEEPS_SIXES
cdef int KEEPS_VALUES, TABLE_SIZE, TABLE_TOTAL, SWEEP_RISK, HOLDS_SWEEPER, SWEEPER_IS_SEEN
cdef int SWEEPER_DECLINED_BY_THIRD, SIX_AND_SEVEN_RISK, LIJEPA_RISK, CAPTURE_RISK, DINARI_RISK, SUM_RISK
cdef int TABLE_DINARI, TABLE_SEVENS, TABLE_LIJEPA, OWN_VALUES_THAT_TAKE, OWN_LIJEPA_TAKES, OWN_SEVEN_TAKES
cdef int OWN_MATCHES_OF_DINARI, OWN_DINARI_THAT_TAKE, SWEEP_AFTER_NEXT_TRAIL, OPEN_TO_THIRD_SEAT
cdef int OPEN_TO_PREVIOUS_SEAT, TABLE_UNPAIRED, OUTPUT_ROW, USUAL_COUNT, NAPOLA_GAINED, NAPOLA_DENIED, WINS_RE_BELLO
cdef int STAKE_ON_TABLE, STAKE_AT_RISK, STAKE_IN_HAND, STAKE_IN_REACH, ACE_RISK, ACE_RISK_CARDS, ACE_RISK_DINARI
cdef int ACE_RISK_SEVENS, ACE_RISK_SWEEP, KEEPS_ACES, OWN_ACE_PROSPECT, TABLE_ACE, LOW_TABLE, LOW_TABLE_OWN_VALUES
cdef int LOW_TABLE_OWN_TURN_COMES, FAMILY_COUNT

cdef int value_of(int card) noexcept

@cython.locals(values=int)
cdef int values_of(Mask cards) noexcept

@cython.locals(need=int)
cdef bint can_take(Mask table, int value, int card, int variant) noexcept

@cython.locals(points=double, probability=double, value=int)
cdef double expected_napola(Mask pile, Mask others) noexcept

cdef double openness(int lead, int left) noexcept

@cython.final
cdef class MoveFeatures:
    cdef bint with_family
    cdef int[128] indices
    cdef double[128] values
    cdef double[11] held
    cdef int[11] copies
    cdef int count, shared_count, unpaired, own_setante, rival_setante, seats_from_last
    cdef Mask own, rival
    cdef double cards_open, dinari_open, sevens_open, lateness

    @cython.locals(seat=int, players=int, taken=Mask, unseen=Mask, later_moves=int, next_hand=int, row=int, value=int,
                   lead=int)
    cdef void describe_position(self, Deal deal) noexcept

    @cython.locals(card=int, taken=Mask, value=int, rest=Mask, table=Mask, own_copies=int)
    cdef void describe_move(self, Deal deal, Mask move) noexcept

    @cython.locals(won=Mask, gained=int, denied=int, clears_table=bint, unpaired=int, change=int)
    cdef void _describe_capture(self, Deal deal, int card, Mask taken) noexcept

    @cython.locals(declined=int, declined_by_third=int, declined_by_previous=int, mine=int, total=int, takers=int,
                   on_table=int, sweeper=int, no_capture=double, dinari_risk=double, sum_risk=double, value=int,
                   risk=double)
    cdef void _describe_table(self, Deal deal, Mask table, Mask rest) noexcept

    @cython.locals(variant=int, declined=int, mine=int, ace_risk=double, others=Mask, own=Mask, on_table=double,
                   in_reach=double, in_hand=double, at_risk=double, dinari=Mask, dinar=int, stake=double, stays=double,
                   can_reach=int, value=int)
    cdef void _describe_family(self, Deal deal, Mask won, Mask table, Mask rest) noexcept

    cdef inline void _add(self, int index, double value) noexcept
