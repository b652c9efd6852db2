cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.parts.stepper cimport Stepper
from arena.games.preferans.rules cimport actions
from arena.games.preferans.rules.deal cimport PreferansDeal
from arena.games.preferans.rules.kernel cimport Tricks
from arena.games.preferans.rules.ledger cimport Ledger

cdef dict PHASE_BITS

cdef class PreferansStepper(Stepper):
    cdef object rules, blank
    cdef Ledger ledger
    cdef PreferansDeal deal
    cdef bint traditional
    cdef int first_bula, last_card
    cdef int[3] voids, bids, igre
    cdef Mask[3] played
    cdef Mask legal, picked

    cdef void begin_match(self)
    cdef void advance(self)

    @cython.locals(deal=PreferansDeal, seat=int)
    cdef void take(self, int action)

    @cython.locals(deal=PreferansDeal, seat=int, tricks=Tricks, step=int, phase=int, each=int, roles=int)
    cdef void describe(self)

    @cython.locals(deal=PreferansDeal, roles=int, step=int)
    cdef void _describe_seat(self, int seat) noexcept
    cdef void _next_deal(self)
