cimport cython

from arena.games cimport bits, pack
from arena.games.bits cimport Mask
from arena.games.rng cimport Rng

cdef int CARDS, LIJEPA, RE_BELLO_CARD
cdef int ANY_SUITS, MOST_SEVENS, NAPOLA, RE_BELLO, LAST_CARD_SWEEPS, ACE_TAKES_ALL, ACE_SWEEPS, FIFTEEN, OPENING_SWEEP
cdef Mask ALL_CARDS, BATE, DINARI, ACES, SEVENS, VALUE_ONES, VALUE_TWOS, VALUE_FOURS
cdef int[11] SETANTE_BY_VALUE

cdef int value_of(int card) noexcept

@cython.locals(low=int)
cpdef int total_of(Mask cards) noexcept

@cython.locals(equal=Mask, low=Mask)
cpdef Mask next_capture(Mask table, int card, Mask taken, int variant) noexcept

@cython.locals(rest=Mask, need=int, step=int)
cdef Mask next_sum(Mask table, int total, Mask taken) noexcept

@cython.locals(skips=int, _=int)
cdef int random_card(Mask cards, Rng rng) noexcept

@cython.locals(takers=int)
cdef int takers_of(Mask table, int variant) noexcept

cpdef bint may_sweep(Mask move, int variant) noexcept
cpdef int opening_sweeps(Mask table, int variant) noexcept

@cython.locals(total=int, suit=int, cards=Mask, best=Mask)
cpdef int setante(Mask pile, bint needs_all_suits) noexcept

cdef int run_of_dinari(Mask pile) noexcept

@cython.locals(run=int)
cpdef int extra_points(Mask pile, int variant) noexcept

cpdef int holding(Mask pile, int point, int variant) noexcept

@cython.locals(one=int, two=int, three=int)
cpdef int point_winner(Mask first, Mask second, Mask third, int point, int variant) noexcept

@cython.final
cdef class Deal:
    cdef readonly int[40] deck
    cdef readonly int variant, players, sides, hand_size, turn, last_capture, stock, moves_left
    cdef readonly Mask table
    cdef readonly Mask[4] hands, piles
    cdef readonly int[4] sweeps, declined
    cdef int _sums_found
    cdef Mask _sum_drawn

    @cython.locals(index=int, seat=int, hand=Mask, top=int)
    cdef void _deal_hands(self) noexcept

    @cython.locals(moves=list, move=cython.longlong)
    cpdef list moves(self)

    @cython.locals(count=int, move=cython.longlong)
    cdef int list_moves(self, Mask *moves, int room) noexcept

    @cython.locals(hand=Mask, following=cython.longlong)
    cdef long long move_after(self, long long move) noexcept
    cdef long long first_move_of(self, int card) noexcept

    @cython.locals(taken=Mask, card=int)
    cdef long long next_move_of_card(self, long long move) noexcept

    @cython.locals(card=int, legal=cython.longlong)
    cdef bint allows(self, long long move) noexcept

    cdef bint has_choice(self) noexcept

    @cython.locals(move=cython.longlong)
    cdef long long move_at(self, long long index) noexcept

    cpdef void play(self, Mask move) noexcept

    @cython.locals(card=Mask, taken=Mask, side=int)
    cdef inline void _move(self, Mask move) noexcept

    @cython.locals(card=int, chosen=Mask, low=Mask, total=int, variant=int)
    cpdef void play_out(self, Rng rng) noexcept

    @cython.locals(step=int, early=Mask, last=Mask)
    cdef void _draw_sum(self, Mask rest, int need, Mask taken, Rng rng) noexcept

    @cython.locals(index=int)
    cdef void load(self, Deal other) noexcept

    @cython.locals(duplicate=Deal)
    cpdef Deal copy(self)
