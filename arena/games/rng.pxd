cimport cython

cdef unsigned long long MULTIPLIER, WORD

@cython.final
cdef class Rng:
    cdef unsigned long long state

    cpdef int below(self, int bound) noexcept
    cpdef double fraction(self) noexcept

    @cython.locals(index=int, other=int)
    cdef void shuffle(self, int *items, int first, int stop, int end) noexcept
