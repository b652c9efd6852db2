cimport cython

from arena.games.driver cimport Driver

cdef class ProtocolMatch(Driver):
    cdef public object dealer, key, _move_seeds

    cpdef next_deal(self)

    @cython.locals(seat=int, deal=int, place=Py_ssize_t)
    cpdef act_with(self, view, time_ms)
