cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.preferans.rules cimport actions

@cython.final
cdef class Auction:
    cdef readonly int first, turn, spoken, bid, passed, holder, contract, to_name
    cdef readonly bint allows_igra, over, igra

    cdef bint naming(self) noexcept
    cdef bint holds(self) noexcept
    cdef int next_bid(self) noexcept

    @cython.locals(suits=Mask, legal=Mask)
    cdef Mask legal(self) noexcept

    @cython.locals(seat=int, speakers=int)
    cdef void play(self, int action) noexcept

    @cython.locals(duplicate=Auction)
    cdef Auction copy(self)
