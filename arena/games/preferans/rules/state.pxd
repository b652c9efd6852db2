cimport cython

from arena.games cimport bits
from arena.games.parts.json_buffer cimport JsonBuffer, HistoryJson
from arena.games.preferans.rules cimport codes
from arena.games.preferans.rules.deal cimport PreferansDeal
from arena.games.preferans.rules.ledger cimport Ledger
from arena.games.preferans.rules.terms cimport Terms
from arena.games.state cimport State

cdef class PreferansState(State):
    cdef public PreferansDeal position
    cdef readonly Ledger ledger
    cdef Ledger _blank
    cdef object _sheet
    cdef public list _defenders_history, _contracts
    cdef bint _is_traditional, _refa_given
    cdef tuple _history_jsons, _written

    cpdef deal(self, bytes deck)

    @cython.locals(deal=PreferansDeal)
    cpdef play(self, Py_ssize_t choice)

    cpdef bint has_choice(self) except -1
    cpdef write_legal(self, JsonBuffer buffer)

    @cython.locals(is_declarer=bint)
    cpdef write_view(self, JsonBuffer buffer, int seat)

    cpdef scores(self)
    cdef PreferansDeal _present(self)

    @cython.locals(terms=Terms)
    cpdef score_deal(self)
    cpdef State renewed(self, game)
    cdef _clear_score(self)
