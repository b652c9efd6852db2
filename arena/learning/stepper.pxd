cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.driver cimport playable_deck
from arena.games.pack cimport Pack
from arena.games.parts.features cimport FeatureWriter
from arena.games.parts.position cimport Position
from arena.games.state cimport State

@cython.final
cdef class Stepper:
    cdef object game, random_bits
    cdef Pack pack
    cdef State state
    cdef Position position
    cdef FeatureWriter writer
    cdef Py_ssize_t row
    cdef unsigned char[::1] mask
    cdef tuple sides
    cdef list leads, rewarded
    cdef Mask legal
    cdef readonly int turn
    cdef bint scored

    cdef void _restart(self)

    @cython.locals(deck=bytes)
    cdef void _deal(self)

    @cython.locals(position=Position)
    cdef void _advance(self)

    @cython.locals(legal=Mask)
    cdef void _show(self)

@cython.locals(total=double, score=double)
cpdef list leads_of(scores, sides)

@cython.locals(row=Py_ssize_t, stepper=Stepper, action=cython.longlong, seat=int)
cpdef void step_all(
    list steppers, const long long[::1] actions, unsigned char[:, ::1] masks, long long[::1] seats,
    float[:, ::1] rewards, unsigned char[::1] scored, unsigned char[::1] over
)
