cimport cython

from arena.games cimport bits, maths
from arena.games.bits cimport Mask
from arena.games.rng cimport Rng
from arena.games.skopa.ai cimport move_features
from arena.games.skopa.ai.move_features cimport MoveFeatures
from arena.games.skopa.rules.kernel cimport Deal

cdef int MAX_MOVES
cdef double NEGLIGIBLE_PROBABILITY

@cython.final
cdef class Policy:
    cdef double[::1] weights
    cdef MoveFeatures features
    cdef Mask[64] moves
    cdef double[64] logits
    cdef double[16] shared_sums, sums
    cdef int size, output_row

    @cython.locals(unit=int)
    cpdef void look(self, Deal deal) noexcept

    @cython.locals(unit=int, logit=double)
    cpdef double rate(self, Deal deal, Mask move) noexcept

    @cython.locals(sums=double[16], index=int, row=Py_ssize_t, value=double, unit=Py_ssize_t)
    cdef void _add_features_from(self, int first) noexcept

    @cython.locals(count=int, index=int)
    cdef int rate_moves(self, Deal deal) noexcept

    @cython.locals(best=int, index=int)
    cpdef Mask best_move(self, Deal deal) noexcept

    @cython.locals(best=double, move=cython.longlong, _=int)
    cdef double best_logit_of(self, Deal deal, int card) noexcept

    @cython.locals(probs=double[64], count=int, top=double, total=double, mean_logit=double, index=int, chosen=int,
                   uniform=double, logit=double)
    cpdef void explore(self, Deal deal, Rng rng, double[::1] gradients, int sides, double entropy_weight)

    @cython.locals(features=MoveFeatures, unit=int, upstream=double, index=int)
    cdef void _add_gradient(self, double[::1] gradients, int start, double scale) noexcept
