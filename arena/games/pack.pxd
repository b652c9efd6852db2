cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask

@cython.final
cdef class Pack:
    cdef readonly tuple names
    cdef readonly dict numbers
    cdef bytes _sorted

    cpdef list named(self, Mask mask)

    @cython.locals(deck=bytearray, last=int, stop=int, other=int, ways=Mask, digits=Mask)
    cpdef bytes shuffled(self, bytes entropy)

@cython.locals(items=list)
cpdef list select(tuple by_card, Mask mask)

@cython.locals(mask=Mask, index=int)
cpdef Mask packet(bytes deck, int start, int size)
