cimport cython

from arena.games cimport bits, pack
from arena.games.bits cimport Mask
from arena.games.parts.json_buffer cimport JsonBuffer, HistoryJson
from arena.games.skopa.rules.kernel cimport Deal

cdef tuple NAMES
cdef bytes CELLS
cdef JsonBuffer _scratch
cdef dict NUMBERS

@cython.locals(taken=Mask, card=int)
cpdef Mask code_of(move)

cpdef list legal_moves(Deal deal)

@cython.locals(code=cython.longlong)
cdef play_at(Deal deal, long long choice, list history)

@cython.locals(code=cython.longlong)
cdef write_legal(JsonBuffer buffer, Deal deal)

@cython.locals(taken=Mask, joint=int)
cdef _write_move(JsonBuffer buffer, Mask code)

@cython.locals(piles=list, sweeps=list, side=int)
cpdef view_of(Deal deal, int seat, dealer, score, history, points)

@cython.locals(side=int)
cdef write_view(JsonBuffer buffer, Deal deal, int seat, int dealer, list score, list history, HistoryJson cache)
