cimport cython

cdef unsigned long long MULTIPLIER, WORD

@cython.final
cdef class Rng:
    cdef unsigned long long state

    cpdef int below(self, int bound) noexcept
    cpdef double fraction(self) noexcept
