cimport cython

from arena.games cimport bits, pack
from arena.games.parts.page cimport Page, Transcript
from arena.games.skopa.kernel cimport Deal

cdef tuple NAMES
cdef bytes CELLS
cdef dict _moves_by_code, _codes_by_text

cpdef code_of(move)
cpdef list legal_moves(Deal deal)

@cython.locals(at=Py_ssize_t, code=cython.longlong)
cpdef play_stored(Deal deal, list choices, Py_ssize_t start, list history)

@cython.locals(piles=list, sweeps=list, side=int)
cpdef view_of(Deal deal, int seat, dealer, score, history, points)

@cython.locals(side=int)
cdef write_view(Page page, Deal deal, int seat, int dealer, list score, list history, Transcript known)
