cimport cython

from arena.games cimport bits, pack
from arena.games.bits cimport Mask
from arena.games.preferans cimport actions
from arena.games.preferans.deal cimport Deal

cdef tuple NAMES, PLAYS, SEATS_OF
cdef dict _discards

@cython.locals(legal=Mask, found=list, number=int)
cpdef legal_moves(Deal deal)

@cython.locals(found=list, first=int)
cdef list _pairs(Mask hand)

@cython.locals(in_trick=int)
cpdef view_of(Deal deal, int seat, sheet, list history, bint traditional, bint refa_given)

cdef _seat(int seat)

@cython.locals(deal=Deal)
cpdef Deal replayed(view, bytes deck, Mask discard, rules)
