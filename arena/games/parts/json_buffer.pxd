cimport cython

from arena.core cimport buffers
from arena.games cimport bits
from arena.games.bits cimport Mask

cdef int CELL

cdef class HistoryJson

@cython.final
cdef class JsonBuffer:
    cdef bytearray text
    cdef readonly Py_ssize_t size

    @cython.locals(text=cython.p_char)
    cpdef bytes between(self, Py_ssize_t start, Py_ssize_t end)

    @cython.locals(text=cython.p_char)
    cdef str as_text(self)

    @cython.locals(text=cython.p_char, offset=Py_ssize_t, index=Py_ssize_t, letter=Py_UCS4)
    cpdef Py_ssize_t index_in_list(self, str string, Py_ssize_t start) except -2

    cdef inline int make_room(self, Py_ssize_t more) except -1
    cdef void _grow(self, Py_ssize_t more)
    cdef inline int put(self, unsigned char byte) except -1
    cdef int add(self, bytes piece) except -1
    cdef inline int close(self) except -1

    cdef inline int number(self, long long number) except -1

    @cython.locals(digits=int, rest=cython.longlong, power=cython.longlong, text=cython.p_char, start=Py_ssize_t, index=int)
    cdef int _digits(self, long long number) except -1

    cdef int seat(self, int seat) except -1

    @cython.locals(letter=Py_UCS4, code=int, text=cython.p_char, offset=Py_ssize_t)
    cdef int string(self, str string) except -1

    cdef int numbers(self, list numbers) except -1

    @cython.locals(text=cython.p_char, source=cython.p_char, offset=Py_ssize_t, start=int)
    cdef int card_items(self, bytes cells, Mask mask) except -1

    cdef int cards(self, bytes cells, Mask mask) except -1

    cdef int name(self, bytes cells, int card) except -1

    @cython.locals(index=Py_ssize_t, entry=tuple)
    cdef int moves(self, list history, Py_ssize_t first) except -1

    cdef int history(self, list history, HistoryJson cache) except -1

@cython.final
cdef class HistoryJson:
    cdef list history
    cdef Py_ssize_t count
    cdef JsonBuffer buffer
