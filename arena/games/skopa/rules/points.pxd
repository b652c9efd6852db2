cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.skopa.rules cimport kernel

cdef int KIND_COUNT, CONTESTED_KINDS, SKOPE, NAPOLE, RE_BELLO, _HAS_EXTRAS

@cython.final
cdef class DealPoints:
    cdef readonly int[3] totals
    cdef readonly int[21] by_kind

    @cython.locals(side=int, row=int, kind=int)
    cdef void count(self, Mask *piles, int *sweeps, int variant) noexcept

@cython.locals(three_piles=Mask[3], three_sweeps=int[3], points=DealPoints)
cpdef list deal_points(list piles, list sweeps, int variant)

cpdef bint is_won(list totals, target)
