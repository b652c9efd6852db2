cimport cython

from arena.referee.live_match cimport LiveMatch, Seat, PendingRequest, play_replies, request_lines

@cython.final
cdef class Referee:
    cdef public object disqualified
    cdef object _setup, _pool, _seed, _discipline, _on_trial, _game, _faults
    cdef list _matches
    cdef dict _queues, _seatings, _last_answered
    cdef set _cancelled

    @cython.locals(match=LiveMatch)
    cdef _seat_block(self, dealer, seatings, type_of)

    @cython.locals(queue=list)
    cdef _serve_round(self, slots)

    cdef _serve(self, slot, list waiting)
    cdef list _serve_batch(self, slot, list waiting)

    @cython.locals(seat=Seat)
    cdef _exchange(self, slot, list waiting)
