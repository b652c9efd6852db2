cimport cython

from arena.games cimport bits, pack
from arena.games.bits cimport Mask
from arena.games.skopa.rules cimport codes, kernel
from arena.games.skopa.rules.kernel cimport Deal

cdef tuple CARD_NUMBERS

@cython.locals(seen=Mask)
cpdef Mask unseen_cards(view)

@cython.locals(players=int, dealt=int, moves=int, seat=int, turns_before=int, sizes=list)
cpdef list hand_sizes(view, rules)

@cython.locals(unseen=list, hand=Mask, size=int, moves=list, deck=list, start=Deal)
cpdef tuple reconstruct(view, int seat, rules, hands=*, stock=*)

@cython.locals(sides=int, names=list)
cdef _check_shape(view, int players)

@cython.locals(players=int, round_moves=int, played=Mask, move=Mask, opening_table=Mask, cards=list, first=int, step=int,
               hand=Mask, index=int)
cdef list _dealt_cards(view, rules, hands, list moves)

@cython.locals(index=int, is_same=bint, side=int)
cdef _check_replay(Deal deal, list moves, view, int seat)
