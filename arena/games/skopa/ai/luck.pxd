cimport cython

from arena.games cimport bits, maths
from arena.games.bits cimport Mask
from arena.games.parts.sampler cimport CardSampler
from arena.games.rng cimport Rng
from arena.games.skopa.rules cimport kernel
from arena.games.skopa.rules.kernel cimport Deal
from arena.games.skopa.rules.points cimport DealPoints
from arena.games.skopa.ai.policy cimport Policy

cdef int SAMPLES, LIJEPA
cdef Mask SEVENS, DINARI

cdef double race(double lead, double spread) noexcept
cdef double towards_setante(Mask cards) noexcept

@cython.final
cdef class Appraiser:
    cdef Deal world, after
    cdef Policy policy
    cdef CardSampler sampler
    cdef DealPoints points
    cdef int drawn

    cpdef double value(self, Deal deal) noexcept
    @cython.locals(luck=double, expected=Mask)
    cpdef double luck(self, Deal deal, Mask first_move, bint new_table, Mask seed)
    cdef double _luck_of_reply(self, Deal deal, Mask move, Mask seed)
    @cython.locals(total=double, world=Deal, cards=Mask, needed=int, index=int, _=int, seat=int)
    cdef double _mean_value(self, Deal deal, int seats, Mask table, Rng rng) noexcept
    cdef Mask _draw(self, int size) noexcept
    @cython.locals(deal=Deal, stock=int, own=Mask, other=Mask, lead=double, rest=Mask)
    cdef double _play_hands(self) noexcept
    @cython.locals(total=int, worth=double)
    cdef double _opening(self, Deal deal, Mask unseen, int stock) noexcept
