cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.rng cimport Rng

cdef int MAX_CARDS, MAX_HOLDERS

@cython.final
cdef class CardSampler:
    cdef Rng rng
    cdef int[64] cards, holders
    cdef double[320] weights
    cdef int count

    cdef void reset(self, Mask cards, Rng rng) noexcept
    cdef double weight(self, int holder, int card) noexcept
    cdef void set_weight(self, int holder, int card, double weight) noexcept
    cdef void shuffle(self, int first) noexcept

    @cython.locals(drawn=Mask, index=int)
    cdef Mask draw(self, int first, int size) noexcept

    @cython.locals(_=int, one=int, other=int, first=int, second=int, current=double, proposed=double)
    cdef void mix(self, int steps, int prefix_size) noexcept

    @cython.locals(cards=Mask, index=int)
    cdef Mask held_by(self, int holder) noexcept
