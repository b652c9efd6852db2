cimport cython

from arena.games cimport bits, pack
from arena.games.bits cimport Mask
from arena.games.parts.json_buffer cimport JsonBuffer, HistoryJson
from arena.games.preferans.rules cimport actions
from arena.games.preferans.rules.deal cimport PreferansDeal
from arena.games.preferans.rules.terms cimport Terms

cdef tuple NAMES, PLAYS, SEATS_OF, SEATS_JSON, CONTRACTS_JSON, CARDS_PLAYED
cdef bytes CELLS
cdef dict _discards

@cython.locals(legal=Mask, found=list, number=int)
cpdef legal_moves(PreferansDeal deal)

@cython.locals(found=list, first=int)
cdef list _pairs(Mask hand)

@cython.locals(in_trick=int)
cpdef view_of(PreferansDeal deal, int seat, sheet, list history, bint traditional, bint refa_given)

cpdef bint make_move(PreferansDeal deal, move)

@cython.locals(terms=Terms, other=int)
cdef write_view(JsonBuffer buffer, PreferansDeal deal, int seat, bytes sheet_json, list history, HistoryJson cache, bytes refas_left)

cdef _write_cards(JsonBuffer buffer, Mask cards)
cdef int _playing(PreferansDeal deal) noexcept
cdef _seat(int seat)

@cython.locals(cards=Mask, _=Py_ssize_t)
cdef play_card_at(PreferansDeal deal, Py_ssize_t choice)

cdef write_playable(JsonBuffer buffer, PreferansDeal deal)
