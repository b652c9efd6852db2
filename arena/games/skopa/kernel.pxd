cimport cython

from arena.games cimport bits, pack
from arena.games.bits cimport Mask

cdef int CARDS, LIJEPA
cdef Mask ALL_CARDS, BATE, DINARI
cdef int[11] SETANTE_BY_VALUE

cdef int value_of(int card) noexcept

@cython.locals(equal=Mask, rest=Mask, need=int, step=int)
cpdef Mask next_capture(Mask table, int card, Mask taken) noexcept

@cython.locals(total=int, suit=int, cards=Mask, best=int, worth=int)
cpdef int setante(Mask pile, bint needs_all_suits) noexcept

@cython.locals(winners=int[4], best=int[4], held=int[4], side=int, point=int, pile=Mask)
cpdef list point_winners(list piles, bint needs_all_suits)

@cython.final
cdef class Deal:
    cdef bytes deck
    cdef readonly int players, sides, hand_size, turn, last_capture, stock, moves_left
    cdef readonly Mask table
    cdef readonly Mask[4] hands, piles
    cdef readonly int[4] sweeps

    @cython.locals(place=int, seat=int)
    cdef void _deal_hands(self)

    @cython.locals(moves=list, hand=Mask, played=Mask, taken=Mask, card=int)
    cpdef list moves(self)

    @cython.locals(card=Mask, taken=Mask, side=int)
    cpdef bint play(self, Mask move)

    @cython.locals(twin=Deal)
    cpdef Deal copy(self)
