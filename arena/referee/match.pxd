cimport cython

from arena.games.driver cimport Driver
from arena.games.parts.page cimport Page

cdef class ProtocolMatch(Driver):
    cdef public object dealer, key, _move_seeds
    cdef bytes _key_json

    cpdef next_deal(self)
    cpdef write_act(self, Page page, long long request_id, long long time_ms)

    @cython.locals(place=Py_ssize_t)
    cdef _seed(self)
