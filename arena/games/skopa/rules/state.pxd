cimport cython

from arena.games cimport bits
from arena.games.parts.json_buffer cimport JsonBuffer, HistoryJson
from arena.games.skopa.rules cimport codes
from arena.games.skopa.rules.kernel cimport Deal
from arena.games.state cimport State

cdef class SkopaState(State):
    cdef public Deal position
    cdef int _sides, _variant
    cdef HistoryJson _transcript
    cdef list _totals, _before, _points, _counters

    cpdef deal(self, bytes deck)
    cpdef voids_deal(self, bytes deck)
    cpdef play(self, Py_ssize_t choice)
    cpdef bint has_choice(self) except -1
    cpdef write_legal(self, JsonBuffer page)
    cpdef write_view(self, JsonBuffer page, int seat)
    cpdef scores(self)

    @cython.locals(piles=list, by_kind=list)
    cdef _score(self, Deal deal)
    cdef _add(self, list points)

cdef list _sums(list first, list second)
