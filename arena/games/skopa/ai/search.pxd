cimport cython

from arena.games cimport bits, maths
from arena.games.bits cimport Mask
from arena.games.parts.sampler cimport CardSampler
from arena.games.rng cimport Rng
from arena.games.skopa.ai.policy cimport Policy
from arena.games.skopa.ai.standing cimport Standing
from arena.games.skopa.rules cimport kernel
from arena.games.skopa.rules.kernel cimport Deal
from arena.games.skopa.rules.points cimport DealPoints

cdef int MAX_EXACT_MOVES, MAX_EXACT_NODES, STOCK, BURN_IN_STEPS, THINNING_STEPS

@cython.locals(deal=Deal, moves=list, earlier=int, move=Mask, played=Mask, other=int)
cpdef Deal deal_of(view, int seat, rules, watch=*)

@cython.final
cdef class Guesser:
    cdef CardSampler sampler
    cdef int seat, in_hands
    cdef bint is_uniform

    @cython.locals(sampler=CardSampler, seat=int, hand=Mask, index=int, card=int, regret=double, likelihood=double)
    cpdef void watch(self, Deal deal, Mask move, Policy policy, double sharpness, double doubt)

    @cython.locals(sampler=CardSampler, step=int, index=int, _=int)
    cpdef void burn_in(self, Deal deal)

    @cython.locals(sampler=CardSampler, seat=int, index=int, first=int)
    cpdef void guess(self, Deal deal) noexcept

@cython.final
cdef class Search:
    cdef Deal root, world
    cdef Guesser guesser
    cdef DealPoints points
    cdef list stack
    cdef double[39] values
    cdef Standing standing
    cdef int variant, nodes

    @cython.locals(total=double, deal=Deal, rng=Rng, _=int)
    cpdef double random_playouts(self, Mask move, int count)

    @cython.locals(deal=Deal, _=int, index=int)
    cpdef list playouts(self, list moves, int count, Policy policy, int exact_from)

    @cython.locals(deal=Deal)
    cpdef double solved(self, Mask move) except? -1

    @cython.locals(root=Deal, deal=Deal, cards=Mask, total=double, count=int, hand=Mask)
    cpdef double _solved_over_hands(self, int seat)
    cdef double _solve(self, Deal deal) noexcept

    @cython.locals(here=int, side=int, child=Deal, move=cython.longlong, each=int)
    cdef void _max_n(self, Deal deal, int depth) noexcept

    @cython.locals(side=int)
    cdef void _evaluate(self, Deal deal, int here) noexcept
