cimport cython

from arena.games cimport bits
from arena.games.parts.page cimport Page, Transcript
from arena.games.preferans cimport codes
from arena.games.preferans.deal cimport Deal
from arena.games.preferans.ledger cimport Ledger
from arena.games.preferans.terms cimport Terms
from arena.games.state cimport State

cdef class PreferansState(State):
    cdef public object sheet
    cdef public Deal _position
    cdef public list _defenders_history
    cdef bint _is_traditional, _refa_given
    cdef tuple _contracts, _transcripts, _written

    cpdef deal(self, bytes deck)
    cpdef play(self, Py_ssize_t choice)

    @cython.locals(is_declarer=bint)
    cpdef write_view(self, Page page, int seat)

    cpdef scores(self)
    cdef Deal _present(self)

    @cython.locals(ledger=Ledger)
    cdef _score(self, Terms terms)
