cimport cython

from arena.games.parts.json_buffer cimport JsonBuffer
from arena.referee.match cimport ProtocolMatch

@cython.final
cdef class Seat:
    cdef public int number, bot
    cdef public long long decisions, time_ms, bank_ms
    cdef public bint has_bank
    cdef public double thinking, slowest
    cdef public list queue
    cdef public object wants

cdef class LiveMatch(ProtocolMatch):
    cdef public object number, slots, charges, seen_by, standings
    cdef public list seats

    cpdef queue_next_request(self)
    cpdef ask(self, Seat seat)

    @cython.locals(seat=Seat)
    cpdef _deal_ended(self)

@cython.final
@cython.freelist(64)
cdef class PendingRequest:
    cdef readonly LiveMatch match
    cdef readonly Seat seat
    cdef readonly object notice
    cdef readonly int deal, move
    cdef JsonBuffer _page
    cdef Py_ssize_t _start, _first_move, _end

    @cython.locals(bank_ms=cython.longlong)
    cdef write(self, JsonBuffer buffer, long long request_id)

    @cython.locals(choice=Py_ssize_t)
    cdef choice_of(self, move, line)

@cython.locals(entry=PendingRequest, buffer=JsonBuffer)
cpdef bytes request_lines(list waiting, long long first_id)

@cython.locals(replies=list, lines=list, times=list, place=Py_ssize_t, entry=PendingRequest, seconds=double, match=LiveMatch, seat=Seat)
cpdef play_replies(list waiting, answers, charge, process)
