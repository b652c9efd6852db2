cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask

cdef class Stepper:
    cdef float[::1] observation
    cdef unsigned char[::1] mask
    cdef object decks
    cdef int[4] sides
    cdef double[4] leads, paid
    cdef readonly int turn
    cdef int seats, most_deals, deals, written
    cdef bint over, scored

    cpdef void restart(self, decks)
    cdef void begin_match(self)
    cdef void advance(self)
    cdef void take(self, int action)
    cdef void describe(self)

    @cython.locals(total=long, score=long, seat=int)
    cdef void end_deal(self, list scores, bint decided)
    cdef void show(self)

    cdef void put(self, double value) noexcept
    cdef void put_cards(self, Mask cards, int size) noexcept
    cdef void allow(self, Mask actions, int first) noexcept

@cython.locals(row=Py_ssize_t, stepper=Stepper, action=cython.longlong, seat=int)
cpdef void step_all(
    list steppers, const long long[::1] actions, long long[::1] seats, float[:, ::1] rewards, unsigned char[::1] scored,
    unsigned char[::1] over
)
