cimport cython

from arena.games.parts.features cimport FeatureWriter
from arena.games.parts.position cimport Position

@cython.locals(row=Py_ssize_t, position=Position)
cpdef void write_positions(list positions, FeatureWriter writer, bint with_secrets)

@cython.locals(row=Py_ssize_t, position=Position, index=int)
cpdef void write_candidates(list positions, FeatureWriter writer)

@cython.locals(row=Py_ssize_t, position=Position, seat=int)
cpdef void write_value_terms(
    list positions, long long[::1] turns, long long[::1] seats, float[::1] stakes, float[:, ::1] leads
)

@cython.locals(found=list, index=Py_ssize_t, position=Position)
cpdef list successors(list positions, const long long[:] rows, const long long[:] choices)

@cython.locals(row=Py_ssize_t, position=Position)
cpdef void play_all(list positions, const long long[:] choices)
