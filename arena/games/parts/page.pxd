cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask

cdef int ROOM

@cython.final
cdef class Transcript:
    cdef list history
    cdef Py_ssize_t count
    cdef bytes text

@cython.final
cdef class Page:
    cdef unsigned char[4096] text
    cdef int size

    cdef bytes finished(self)
    cdef bytes since(self, int start)
    cdef void put(self, unsigned char byte) noexcept

    @cython.locals(at=Py_ssize_t, place=Py_ssize_t, into=cython.p_uchar, source=cython.p_char)
    cdef void add(self, bytes piece) noexcept

    cdef void close(self) noexcept
    cdef void number(self, long long number) noexcept
    cdef void seat(self, int seat) noexcept

    @cython.locals(letter=Py_UCS4)
    cdef void string(self, str string) noexcept

    cdef void numbers(self, list numbers)
    cdef void cards(self, tuple names, Mask mask)

    @cython.locals(place=Py_ssize_t, entry=tuple)
    cdef void moves(self, list history, Py_ssize_t first)

    @cython.locals(start=int)
    cdef void history(self, list history, Transcript known)
