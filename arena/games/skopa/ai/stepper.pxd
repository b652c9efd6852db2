cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.parts.stepper cimport Stepper
from arena.games.skopa.rules cimport kernel
from arena.games.skopa.rules.kernel cimport Deal

cdef class SkopaStepper(Stepper):
    cdef Deal deal
    cdef int hand_size, table_cards, target, variant, dealer, card
    cdef int[3] totals
    cdef Mask[4] played
    cdef Mask taken, allowed

    cdef void begin_match(self)
    cdef void advance(self)
    cdef void take(self, int action)

    @cython.locals(deal=Deal, count=int, last=Mask, capture=Mask)
    cdef bint _narrow_captures(self) noexcept

    @cython.locals(deal=Deal, seat=int, hand=Mask, takers=Mask, values=int, step=int)
    cdef void describe(self)
    cdef void _next_deal(self)

    @cython.locals(deal=Deal, scores=list, side=int)
    cdef void _score(self)
