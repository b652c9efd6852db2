cimport cython

from arena.games cimport bits
from arena.games.parts.json_buffer cimport JsonBuffer, HistoryJson
from arena.games.preferans.rules cimport codes
from arena.games.preferans.rules.deal cimport PreferansDeal
from arena.games.preferans.rules.ledger cimport Ledger
from arena.games.preferans.rules.terms cimport Terms
from arena.games.state cimport State

cdef class PreferansState(State):
    cdef public object sheet
    cdef public PreferansDeal _position
    cdef public list _defenders_history
    cdef bint _is_traditional, _refa_given
    cdef tuple _contracts, _transcripts, _written

    cpdef deal(self, bytes deck)
    cpdef play(self, Py_ssize_t choice)

    @cython.locals(is_declarer=bint)
    cpdef write_view(self, JsonBuffer page, int seat)

    cpdef scores(self)
    cdef PreferansDeal _present(self)

    @cython.locals(ledger=Ledger)
    cdef _score(self, Terms terms)
