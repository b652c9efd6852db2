cimport cython

from arena.core cimport buffers
from arena.games cimport bits

ctypedef long long Number

@cython.final
cdef class Scanner:
    cdef bytes _text
    cdef object _make, _read_view
    cdef Py_ssize_t _offset, _end

    @cython.locals(request=Number, match=Number, deal=Number, seat=Number, seed=Number, time_ms=Number)
    cpdef ask(self, Py_ssize_t start, Py_ssize_t end, rules, options, game)

    cdef inline bint _skip(self, bytes piece) noexcept
    cdef inline bint _skip_back(self, bytes piece) noexcept

    @cython.locals(text=cython.p_char, offset=Py_ssize_t, last=Py_ssize_t, number=Number, found=bint)
    cdef Number _number(self, bytes label) noexcept

    @cython.locals(text=cython.p_char, legal=list, offset=Py_ssize_t, found=bint)
    cdef list _legal(self)
