cimport cython

from arena.games cimport bits, pack
from arena.games.bits cimport Mask
from arena.games.parts.page cimport Page, Transcript
from arena.games.skopa.kernel cimport Deal

cdef tuple NAMES
cdef bytes CELLS
cdef Mask PLACES, SCATTER
cdef Mask[32768] _codes
cdef list _moves
cdef dict NUMBERS

@cython.locals(taken=Mask, card=int)
cpdef Mask code_of(move)

@cython.locals(moves=list, code=cython.longlong)
cpdef list legal_moves(Deal deal)

@cython.locals(at=Py_ssize_t, code=cython.longlong)
cpdef play_stored(Deal deal, list choices, Py_ssize_t start, list history)

@cython.locals(place=Py_ssize_t)
cdef _move_of(Mask code)

@cython.locals(piles=list, sweeps=list, side=int)
cpdef view_of(Deal deal, int seat, dealer, score, history, points)

@cython.locals(side=int)
cdef write_view(Page page, Deal deal, int seat, int dealer, list score, list history, Transcript known)
