cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask

cdef Mask suit_cards(int suit) noexcept

@cython.locals(cards=Mask, suit=int)
cpdef Mask cards_of_suits(int suits) noexcept
cpdef int shown_voids(int led, int card, int trump) noexcept
cpdef Mask playable(Mask hand, int led, int trump) noexcept
cpdef bint beats(int card, int best, int trump) noexcept

@cython.final
cdef class Tricks:
    cdef readonly Mask[3] hands
    cdef readonly int[3] won
    cdef readonly int trump, betl_declarer, absent, stops_against, turn, left, in_trick, led, best, winner
    cdef readonly bint over

    cpdef Mask legal(self) noexcept
    cpdef void play(self, int card) noexcept

    @cython.locals(duplicate=Tricks)
    cpdef Tricks copy(self)
