cimport cython

from arena.games cimport bits, pack
from arena.games.bits cimport Mask
from arena.games.preferans.rules cimport actions
from arena.games.preferans.rules.auction cimport Auction
from arena.games.preferans.rules.kernel cimport Tricks
from arena.games.preferans.rules.terms cimport Terms

cdef int HAND_SIZE

@cython.final
@cython.no_gc
cdef class PreferansDeal:
    cdef readonly object rules
    cdef readonly str phase
    cdef readonly int dealer, turn
    cdef Mask[3] hands
    cdef readonly Mask talon, discard, calls
    cdef readonly Auction auction
    cdef readonly Terms terms
    cdef readonly Tricks tricks

    cdef Mask hand(self, int seat) noexcept
    cdef void set_hand(self, int seat, Mask cards) noexcept
    cdef void set_aside(self, Mask cards) noexcept
    cdef bint is_over(self) noexcept
    cpdef int absent(self) noexcept
    cpdef bint shows_talon(self) noexcept
    cdef Mask legal(self) noexcept
    cpdef void play(self, int action)
    cpdef void put_aside(self, Mask cards) noexcept

    @cython.locals(duplicate=PreferansDeal)
    cpdef PreferansDeal copy(self)

    @cython.locals(auction=Auction)
    cdef void _bid(self, int action)
    cdef void _name_contract(self, int contract)
    cdef void _answer_contract(self, int action)
    cdef void _open_calls(self)

    @cython.locals(terms=Terms)
    cdef void _call(self, int action)

    @cython.locals(terms=Terms, is_betl=bint)
    cdef void _begin_play(self)
