cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask

cdef int _BYTE_SCALE

@cython.final
cdef class FeatureWriter:
    cdef readonly list blocks
    cdef readonly bint muted
    cdef bint _is_quantised
    cdef str _prefix
    cdef signed char[::1] _bytes
    cdef float[::1] _floats
    cdef Py_ssize_t _end, _row_end, _limit, _open_start, _open_size, _rows, _width

    @cython.locals(start=Py_ssize_t, end=Py_ssize_t)
    cpdef void start_row(self, Py_ssize_t row)
    cpdef void finish_row(self)
    cpdef void group(self, str name, int index) noexcept
    cpdef void end_group(self) noexcept
    cpdef void mute(self, bint muted) noexcept

    @cython.locals(start=Py_ssize_t)
    cdef inline Py_ssize_t _reserve(self, str name, int size) noexcept
    cdef void _record(self, str name, int size) noexcept
    cdef void _set_prefix(self, str name, int index) noexcept
    cdef inline void _write(self, Py_ssize_t offset, double value) noexcept
    cpdef void block(self, str name, int size) noexcept
    cpdef void set(self, int index, double value) noexcept
    cpdef void increment(self, int index) noexcept

    @cython.locals(offset=Py_ssize_t)
    cpdef void scalar(self, str name, double value) noexcept

    @cython.locals(start=Py_ssize_t)
    cpdef void flags(self, str name, Mask mask, int size) noexcept

    @cython.locals(start=Py_ssize_t)
    cpdef void one_hot(self, str name, int index, int size) noexcept
    cpdef void thermometer(self, str name, int count, int size) noexcept

@cython.locals(index=Py_ssize_t)
cdef void _clear_bytes(signed char[::1] values, Py_ssize_t start, Py_ssize_t end) noexcept

@cython.locals(index=Py_ssize_t)
cdef void _clear_floats(float[::1] values, Py_ssize_t start, Py_ssize_t end) noexcept
