cimport cython

from arena.games cimport bits, pack
from arena.games.bits cimport Mask
from arena.games.preferans.rules.deal cimport PreferansDeal

cdef Mask ALL_CARDS
cdef tuple CARD_NUMBERS
cdef dict ACTIONS

@cython.locals(taken=list, action=int, is_allowed=bint)
cpdef list replay(view, PreferansDeal deal, Mask discard)

@cython.locals(talon=Mask, start=PreferansDeal)
cpdef tuple replay_anyhow(view, rules)

@cython.locals(sizes=int[3], hand=Mask, discard=Mask, unseen=Mask, player=int, cards=Mask, _=int)
cpdef place_cards(PreferansDeal deal, view, int seat)
