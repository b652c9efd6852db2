cimport cython

from arena.games.parts.json_buffer cimport JsonBuffer
from arena.games.state cimport State

cpdef bytes playable_deck(game, State state, bytes deck)

cdef class Driver:
    cdef public object game, sides, _decks
    cdef public State state
    cdef public list deals, faults
    cdef public frozenset forfeited

    cpdef next_deal(self)

    cpdef play(self, choice, note=*)

    @cython.locals(state=State, legal=JsonBuffer, made=Py_ssize_t, choice=Py_ssize_t)
    cpdef Py_ssize_t play_as_written(self, list moves) except -1

    cpdef bint advance(self)
    cpdef list by_seat(self, by_side)
    cpdef _deal_ended(self)
