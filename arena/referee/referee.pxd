cimport cython

from arena.referee.live_match cimport LiveMatch, Seat, PendingRequest, play_replies, request_lines

@cython.final
@cython.freelist(4)
cdef class _Exchange:
    cdef object slot, answers, process
    cdef list waiting

@cython.final
cdef class Referee:
    cdef public object disqualified
    cdef object _setup, _pool, _seed, _discipline, _on_trial, _game, _faults
    cdef Py_ssize_t _in_flight
    cdef list _matches
    cdef dict _live, _owners, _queues, _seatings, _tables_by_seating, _last_answered
    cdef set _cancelled

    @cython.locals(match=LiveMatch)
    cdef _seat_block(self, dealer, seatings, type_of)

    @cython.locals(queue=list, in_flight=Py_ssize_t)
    cdef _serve_round(self, slots)

    @cython.locals(size=Py_ssize_t, batch=list)
    cdef _serve(self, slot, list waiting)

    @cython.locals(exchange=_Exchange)
    cdef list _serve_batch(self, slot, list waiting)

    @cython.locals(first=PendingRequest, seat=Seat, count=Py_ssize_t)
    cdef _Exchange _exchange(self, slot, list waiting)

    @cython.locals(exchange=_Exchange, withheld=list)
    cdef _find_failing_request(self, slot, list unanswered, failure)

    @cython.locals(waiting=list, repeats=list)
    cdef _accept(self, _Exchange exchange)
