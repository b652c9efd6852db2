cimport cython

from arena.games cimport bits, maths
from arena.games.bits cimport Mask
from arena.games.rng cimport Rng
from arena.games.skopa.rules cimport kernel
from arena.games.skopa.rules.kernel cimport Deal
from arena.games.skopa.ai.policy cimport Policy

cdef int MOST_EXACT_MOVES, MOST_EXACT_NODES, STOCK

@cython.final
cdef class Guesser:
    cdef Rng chance
    cdef double[200] likelihood
    cdef int[40] holders, cards
    cdef int seat, count, in_hands
    cdef bint even

    @cython.locals(seat=int, hand=Mask, place=int, card=int, regret=double, kept=double)
    cpdef void watch(self, Deal deal, Mask move, Policy policy, double sharpness, double doubt)
    @cython.locals(place=int, step=int, in_hands=int, _=int)
    cpdef void settle(self, Deal deal)
    @cython.locals(seat=int, place=int)
    cpdef void guess(self, Deal deal) noexcept
    @cython.locals(_=int, one=int, other=int, first=int, second=int, now=double, then=double)
    cdef void _mix(self, int swaps) noexcept

@cython.final
cdef class Search:
    cdef Deal root, world
    cdef Guesser guesser
    cdef list line
    cdef double[39] outcomes
    cdef int[3] score
    cdef int variant, target, nodes
    cdef double stake

    @cython.locals(total=double, deal=Deal, chance=Rng, _=int)
    cpdef double random_playouts(self, Mask move, int count)
    @cython.locals(deal=Deal, _=int, place=int)
    cpdef list playouts(self, list moves, int count, Policy policy, int exact_from)
    @cython.locals(deal=Deal)
    cpdef double solved(self, Mask move) except? -1
    @cython.locals(here=int, side=int, after=Deal, hand=Mask, card=int, taken=Mask, each=int)
    cdef void _solve(self, Deal deal, int depth) noexcept
    @cython.locals(points=int[3], total=int, top=int, side=int, point=int, swing=double, ahead=double, other=int, lead=int)
    cdef void _judge(self, Deal deal, int here) noexcept
    cdef double _swing(self, int top) noexcept
