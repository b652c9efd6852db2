cimport cython

from arena.games cimport bits
from arena.games.preferans.rules.terms cimport Terms

cdef int MAX_REFAS

@cython.final
cdef class Ledger:
    cdef long long[3] bula
    cdef int[3] refas
    cdef long long[9] supe
    cdef int refas_left

    @cython.locals(supe=list)
    cpdef tuple figures(self)
    cdef long long lowest_bula(self) noexcept
    cdef long long all_bule(self) noexcept
    cpdef bint ends_match(self, bint sum_to_zero) noexcept

    @cython.locals(is_allowed=bint)
    cpdef bint gives_refa(self, Terms terms)

    @cython.locals(ledger=Ledger, seat=int, index=int)
    cpdef Ledger after(self, Terms terms)

    @cython.locals(seat=int)
    cdef void _write(self, Terms terms)

    @cython.locals(declarer=int, made=bint, value=cython.longlong, defenders_value=cython.longlong, seat=int)
    cdef void _write_contract(self, Terms terms)

    @cython.locals(thirds=cython.longlong, other=int)
    cpdef long long thirds(self, int seat) noexcept

    @cython.locals(scores=list, missing=int, seat=int, own=cython.longlong, ahead=int, other=int)
    cpdef list scores(self)
