cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.skopa.rules cimport kernel
from arena.games.skopa.rules.kernel cimport Deal

cdef Mask SIXES
cdef int CAPTURES_TRIED

@cython.locals(values=int)
cdef int values_in(Mask cards) noexcept

@cython.locals(total=int, value=int)
cdef int sweeping_values(Mask table, int variant) noexcept

@cython.locals(won=Mask, points=double)
cdef double capture_points(int card, Mask taken, Mask table) noexcept

@cython.locals(best=double, taken=Mask, _=int)
cdef double best_capture_points(int card, Mask table, int variant) noexcept

cdef int setante_card(int rank, int suit) noexcept

@cython.final
@cython.no_gc
cdef class SkopaTracker:
    cdef Deal deal
    cdef int dealer, _pending
    cdef bint _has_inferred
    cdef int[3] score
    cdef Mask[4] played
    cdef Mask[80] _backlog
    cdef int[4] trailed, risked, suits
    cdef double[40] regrets

    @cython.locals(side=int, seat=int)
    cdef void start(self, Deal deal, int dealer, list score)

    @cython.locals(other=SkopaTracker, side=int, seat=int, index=int)
    cdef SkopaTracker copy(self)

    @cython.locals(deal=Deal, stock=int)
    cdef void play(self, Mask move) noexcept

    @cython.locals(index=int, seat=int)
    cdef void update(self) noexcept

    @cython.locals(variant=int, card=int, taken=Mask, takers=int, points=double, value=int, regret=double)
    cdef void _infer(self, int seat, Mask move, Mask table) noexcept

    @cython.locals(seat=int, index=int)
    cdef void _forget_hands(self) noexcept

    @cython.locals(deal=Deal)
    cdef Mask unseen(self) noexcept

    @cython.locals(keys=int[3], index=int, ahead=int)
    cdef void order_suits(self) noexcept

    @cython.locals(deal=Deal, pile=Mask, unseen=Mask, key=int, rank=int, card=int)
    cdef int _suit_key(self, int suit) noexcept
