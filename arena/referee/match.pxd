cimport cython

from arena.games cimport bits
from arena.games.dealer cimport Dealer
from arena.games.driver cimport Driver
from arena.games.parts.json_buffer cimport JsonBuffer

cdef class ProtocolMatch(Driver):
    cdef public object key
    cdef public Dealer dealer
    cdef bytes _key_json

    @cython.locals(first_move=Py_ssize_t)
    cpdef Py_ssize_t write_act(self, JsonBuffer buffer, long long request_id, long long time_ms, long long bank_ms) except -1

    cpdef int seed(self) except -1
