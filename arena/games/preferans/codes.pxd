cimport cython

from arena.games cimport bits, pack
from arena.games.bits cimport Mask
from arena.games.parts.page cimport Page, Transcript
from arena.games.preferans cimport actions
from arena.games.preferans.deal cimport Deal
from arena.games.preferans.terms cimport Terms

cdef tuple NAMES, PLAYS, SEATS_OF, SEATS_JSON, CONTRACTS_JSON
cdef bytes CELLS
cdef dict _discards

@cython.locals(legal=Mask, found=list, number=int)
cpdef legal_moves(Deal deal)

@cython.locals(found=list, first=int)
cdef list _pairs(Mask hand)

@cython.locals(in_trick=int)
cpdef view_of(Deal deal, int seat, sheet, list history, bint traditional, bint refa_given)

cpdef bint make_move(Deal deal, move)

@cython.locals(terms=Terms, other=int)
cdef write_view(Page page, Deal deal, int seat, bytes sheet_json, list history, Transcript known, bytes refas_left)

cdef _write_cards(Page page, Mask cards)
cdef int _playing(Deal deal) noexcept
cdef _seat(int seat)

@cython.locals(deal=Deal)
cpdef Deal replayed(view, bytes deck, Mask discard, rules)
