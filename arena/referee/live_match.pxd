cimport cython

from arena.referee.match cimport ProtocolMatch

@cython.final
cdef class Seat:
    cdef public int number, bot
    cdef public long long decisions
    cdef public double thinking, slowest
    cdef public list queue
    cdef public object wants

cdef class LiveMatch(ProtocolMatch):
    cdef public object number, charges, seen_by, standings, _time_ms
    cdef public list seats

    cpdef queue_next_request(self)
    cpdef ask(self, Seat seat)

    @cython.locals(seat=Seat)
    cpdef _deal_ended(self)

@cython.final
cdef class Waiting:
    cdef readonly LiveMatch match
    cdef readonly Seat seat
    cdef readonly object request
    cdef readonly int deal, move

@cython.locals(entry=Waiting)
cpdef list requests_of(list waiting)

@cython.locals(replies=list, times=list, place=Py_ssize_t, entry=Waiting, seconds=double, match=LiveMatch, seat=Seat)
cpdef play_replies(list waiting, answers, charge)
