cimport cython

from arena.games cimport bits, pack
from arena.games.bits cimport Mask
from arena.games.parts.page cimport Page, Transcript
from arena.games.skopa.kernel cimport Deal

cdef tuple NAMES
cdef bytes CELLS
cdef Page _scratch
cdef dict NUMBERS

@cython.locals(taken=Mask, card=int)
cpdef Mask code_of(move)

cpdef list legal_moves(Deal deal)

@cython.locals(code=cython.longlong)
cdef play_at(Deal deal, long long choice, list history)

@cython.locals(code=cython.longlong)
cdef write_legal(Page page, Deal deal)

@cython.locals(taken=Mask, joint=int)
cdef _write_move(Page page, Mask code)

@cython.locals(piles=list, sweeps=list, side=int)
cpdef view_of(Deal deal, int seat, dealer, score, history, points)

@cython.locals(side=int)
cdef write_view(Page page, Deal deal, int seat, int dealer, list score, list history, Transcript known)
