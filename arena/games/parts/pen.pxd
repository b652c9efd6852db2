cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask

cdef int _ONE

@cython.final
cdef class Pen:
    cdef signed char[::1] page
    cdef readonly Py_ssize_t at

    cdef void put(self, double value) noexcept
    cdef void put_at(self, int place, double value) noexcept
    cdef void add_one(self, int place) noexcept
    cdef void put_bits(self, Mask mask, int size) noexcept
    cdef void put_one(self, int place, int size) noexcept
    cdef void put_count(self, int count, int size) noexcept
