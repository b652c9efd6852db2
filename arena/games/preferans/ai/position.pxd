cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.parts.features cimport FeatureWriter
from arena.games.parts.position cimport Position
from arena.games.preferans.ai cimport features
from arena.games.preferans.ai.tracker cimport PreferansTracker
from arena.games.preferans.rules cimport kernel
from arena.games.preferans.rules.deal cimport PreferansDeal
from arena.games.preferans.rules.ledger cimport Ledger
from arena.games.preferans.rules.state cimport PreferansState
from arena.games.preferans.rules.terms cimport Terms
from arena.games.rng cimport Rng
from arena.games.state cimport State

cdef int CARDS, ASIDE
cdef double REFA_WORTH
cdef tuple CALLS, TRADITIONAL_CALLS

@cython.no_gc
cdef class PreferansPosition(Position):
    cdef object rules
    cdef PreferansTracker known
    cdef PreferansDeal opening
    cdef list calls
    cdef int first_bula, switches, highest_kontra
    cdef bint is_traditional

    @cython.locals(match=PreferansState)
    cpdef void follow(self, State state)

    @cython.locals(other=PreferansPosition)
    cpdef Position copy(self)

    @cython.locals(deal=PreferansDeal)
    cpdef Mask legal_actions(self)
    cpdef void take_action(self, int action)
    cpdef void write_observation(self, FeatureWriter writer, int seat)
    cpdef void apply(self, Mask ply)

    @cython.locals(known=PreferansTracker, legal=Mask, card=int, live=Mask, rest=Mask, action=int, lower=Mask)
    cpdef void refresh(self)
    cpdef void write_information_set(self, FeatureWriter writer)
    cpdef void write_ply(self, FeatureWriter writer, Mask ply)
    cpdef void write_secret_summary(self, FeatureWriter writer)

    @cython.locals(deal=PreferansDeal)
    cpdef Mask hidden(self, int holder)

    @cython.locals(deal=PreferansDeal)
    cpdef void set_hidden(self, int holder, Mask cards, Rng rng)

    @cython.locals(deal=PreferansDeal, seat=int, talon=Mask)
    cpdef Mask excluded(self, int holder)

    @cython.locals(now=PreferansDeal, deal=PreferansDeal, seat=int, cards=Mask, took_talon=bint, replay=PreferansPosition,
                   discard=Mask, action=int, before=Position)
    cpdef list others_calls(self)

    @cython.locals(before=Ledger, after=Ledger, goes_on=bint, refas=double, other=int)
    cpdef double lead(self, int seat)

    @cython.locals(terms=Terms, stake=double)
    cpdef double stake(self)
