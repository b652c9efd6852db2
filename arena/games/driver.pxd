from arena.games.state cimport State

cpdef bytes playable_deck(game, State state, bytes deck)

cdef class Driver:
    cdef public object game, sides, _decks
    cdef public State state
    cdef public list deals, faults
    cdef public frozenset forfeited

    cpdef next_deal(self)

    cpdef play(self, choice, note=*)

    cpdef bint advance(self)
    cpdef list by_seat(self, by_side)
    cpdef _deal_ended(self)
