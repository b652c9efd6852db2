cimport cython

from arena.games cimport bits, maths
from arena.games.bits cimport Mask
from arena.games.rng cimport Rng
from arena.games.skopa.rules cimport kernel
from arena.games.skopa.rules.kernel cimport Deal
from arena.games.skopa.ai.policy cimport Policy

cdef int SAMPLES, LIJEPA
cdef Mask SEVENS, DINARI

cdef double race(double lead, double spread) noexcept
cdef double towards_setante(Mask cards) noexcept

@cython.final
cdef class Appraiser:
    cdef Deal world, after
    cdef Policy policy
    cdef int[40] unseen
    cdef int count, drawn

    cpdef double value(self, Deal deal) noexcept
    @cython.locals(luck=double, expected=Mask)
    cpdef double luck(self, Deal deal, Mask first_move, bint new_table, Mask seed)
    cdef double _luck_of_reply(self, Deal deal, Mask move, Mask seed)
    @cython.locals(count=int, total=double, world=Deal, cards=Mask, need=int, place=int, _=int, seat=int)
    cdef double _mean_value(self, Deal deal, int seats, Mask table, Rng chance) noexcept
    @cython.locals(cards=Mask, place=int, other=int)
    cdef Mask _draw(self, int size, Rng chance) noexcept
    @cython.locals(deal=Deal, stock=int, own=Mask, other=Mask, lead=double, point=int, winner=int, rest=Mask)
    cdef double _play_hands(self) noexcept
    @cython.locals(total=int, worth=double)
    cdef double _opening(self, Deal deal, Mask unseen, int stock) noexcept
