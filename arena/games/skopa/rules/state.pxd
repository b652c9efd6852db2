cimport cython

from arena.games cimport bits
from arena.games.parts.json_buffer cimport JsonBuffer, HistoryJson
from arena.games.skopa.rules cimport codes, points
from arena.games.skopa.rules.kernel cimport Deal
from arena.games.skopa.rules.points cimport DealPoints
from arena.games.state cimport State

cdef class SkopaState(State):
    cdef public Deal position
    cdef int _sides, _variant
    cdef HistoryJson _history_json
    cdef list _totals, _before, _points
    cdef public int[21] _points_by_kind

    cpdef deal(self, bytes deck)
    cpdef voids_deal(self, bytes deck)
    cpdef play(self, Py_ssize_t choice)
    cpdef bint has_choice(self) except -1
    cpdef write_legal(self, JsonBuffer buffer)
    cpdef write_view(self, JsonBuffer buffer, int seat)
    cpdef scores(self)

    cdef _clear_score(self)
    cpdef State renewed(self, game)

    @cython.locals(deal=Deal, counted=DealPoints, index=int)
    cpdef score_deal(self)
    cdef _add(self, list gains)

    @cython.locals(deal=Deal, captures=list, text=str, place=int)
    cpdef dict takings(self)
