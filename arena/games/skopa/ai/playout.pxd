cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.rng cimport Rng
from arena.games.parts.pen cimport Pen
from arena.games.parts.playout cimport Playout
from arena.games.skopa.rules cimport kernel
from arena.games.skopa.rules.kernel cimport Deal
from arena.games.skopa.ai.policy cimport Policy

cdef Mask ALL_CARDS, BATE, DINARI, SEVENS, SIXES
cdef int LIJEPA, STOCK, SHARED_FEATURES, POLICY_FEATURES
cdef Policy POLICY

@cython.locals(values=int)
cdef int values_in(Mask cards) noexcept

@cython.locals(won=Mask, worth=double)
cdef double rough_worth(int card, Mask taken, Mask table) noexcept

@cython.locals(best=double, taken=Mask, _=int)
cdef double best_worth(int card, Mask table, int variant) noexcept

@cython.no_gc
cdef class SkopaPlayout(Playout):
    cdef readonly Deal deal
    cdef int[4] laid, risked, suits
    cdef double[40] foregone

    @cython.locals(twin=SkopaPlayout, seat=int, place=int)
    cpdef Playout copy(self)

    @cython.locals(deal=Deal, seat=int, stock=int, card=int, taken=Mask, takers=int, worth=double, value=int, better=double)
    cpdef void take(self, Mask move)

    @cython.locals(total=int, value=int)
    cdef int _sweepers(self, Mask table) noexcept

    @cython.locals(deal=Deal, hand=Mask, card=int, taken=Mask, first=int)
    cpdef void look(self)

    @cython.locals(deal=Deal, own=Mask, unseen=Mask, hand=Mask, key=int, place=int, card=int)
    cdef int _suit_key(self, int suit) noexcept

    @cython.locals(deal=Deal)
    cdef Mask _unseen(self) noexcept

    @cython.locals(deal=Deal, seat=int, unseen=Mask, hand=Mask, value=int, step=int, place=int, card=int)
    cpdef void describe(self, Pen pen)

    @cython.locals(value=int)
    cdef void _describe_seat(self, Pen pen, int seat) noexcept

    @cython.locals(deal=Deal, end=Py_ssize_t, pile=Mask, left=Mask, step=int)
    cdef void _describe_side(self, Pen pen, int side) noexcept

    @cython.locals(piles=Mask[3], lead=int, left=int)
    cdef void _describe_race(self, Pen pen, int side, Mask cards, double unit) noexcept

    @cython.locals(deal=Deal, unseen=Mask, place=int, card=int, taken=Mask, won=Mask, table=Mask, takers=int, rest=Mask,
                   step=int, suit=int)
    cpdef void describe_moves(self, Pen pen)

    @cython.locals(deal=Deal, side=int, piles=Mask[3], left=Mask, step=int, point=int, own=int, other=Mask)
    cdef void _describe_race_after(self, Pen pen, Mask won) noexcept

    @cython.locals(place=int)
    cdef void _put_features(self, Pen pen, int first, int end) noexcept

    @cython.locals(deal=Deal, takers=int, step=int, hand=Mask, values=int, best=double)
    cdef void describe_secrets(self, Pen pen)

    @cython.locals(deal=Deal)
    cpdef Mask hidden(self, int holder)

    @cython.locals(deal=Deal, place=int)
    cdef void hide(self, int holder, Mask cards, Rng chance)
    cdef Mask barred(self, int holder)

    @cython.locals(deal=Deal, lead=double, side=int, points=int)
    cpdef double lead(self, int seat)
    cpdef double stake(self)
