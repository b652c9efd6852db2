cimport cython

from arena.games cimport maths

cdef double POINTS_WEIGHT
cdef int WIDEST_LEAD

@cython.final
@cython.no_gc
cdef class Standing:
    cdef int sides, target
    cdef int[3] score
    cdef double _win_value
    cdef double[3] _best, _worst

    @cython.locals(lead=double, top=int, other=int, scale=double, expected_wins=double, ahead=int)
    cdef double value(self, int *points, int side) noexcept

    @cython.locals(best=double, worst=double)
    cdef double in_points(self, double value, int side) noexcept

    @cython.locals(points=int[3])
    cdef double bonus(self, int *sweeps, int side, int lead) noexcept

    @cython.locals(points=int[3])
    cdef double _usual_value(self, int side, int lead) noexcept
    cdef double _logistic_scale(self, int top) noexcept

@cython.locals(others=int, other=int)
cdef double lead_of(int *points, int side, int sides) noexcept

@cython.locals(own=int, other=int)
cdef void _add_usual_points(int *points, int side, int lead) noexcept
