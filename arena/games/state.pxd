cimport cython

from arena.games.parts.json_buffer cimport JsonBuffer

cdef class State:
    cdef public object rules
    cdef object _legal
    cdef public int seats, turn, deals, dealer, next_dealer
    cdef public bint over
    cdef public list history

    cpdef bint has_choice(self) except -1
    cpdef write_legal(self, JsonBuffer buffer)
    cpdef deal(self, bytes deck)
    cpdef play(self, Py_ssize_t choice)
    cpdef write_view(self, JsonBuffer buffer, int seat)

    @cython.locals(buffer=JsonBuffer)
    cpdef bytes view_json(self, int seat)

    cpdef scores(self)
    cpdef voids_deal(self, bytes deck)
    cpdef score_deal(self)
    cpdef State renewed(self, game)
    cpdef _begin_match(self)
    cpdef _begin_deal(self)
    cpdef _end_deal(self, bint decided)
