cimport cython

from arena.games cimport bits
from arena.games.preferans.rules cimport actions

cdef int DECLARER_NEEDS, EACH_DEFENDER_NEEDS, DEFENDERS_NEED, DOUBLER_NEEDS, IGRA_ADDS, NO_TRUMP, BETL_SUPE

@cython.final
@cython.no_gc
cdef class Terms:
    cdef readonly object rules
    cdef public int declarer, doubler, caller, contract, defending, kontra
    cdef public bint igra
    cdef public int[3] won

    cpdef int value(self) noexcept
    cdef int trump(self) noexcept

    @cython.locals(is_plain_spades=bint)
    cpdef bint lacks_kontra(self)
    cpdef bint is_played(self)

    @cython.locals(is_alone=bint)
    cpdef int absent(self) except -2
    cpdef int leader(self, int dealer)

    @cython.locals(taken=int)
    cpdef bint made(self)
    cpdef bint answers_for(self, int seat)
    cpdef bint came(self, int seat) noexcept
    cpdef int counted(self, int seat)
    cpdef int duty(self, int seat)

    @cython.locals(are_saved=bint)
    cpdef bint falls_short(self, int seat)

    @cython.locals(duplicate=Terms)
    cdef Terms copy(self)
    cdef int _together(self) noexcept
