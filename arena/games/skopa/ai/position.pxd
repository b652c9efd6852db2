cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.parts cimport position
from arena.games.parts.features cimport FeatureWriter
from arena.games.parts.position cimport Position
from arena.games.rng cimport Rng
from arena.games.skopa.ai cimport features, standing
from arena.games.skopa.ai.move_features cimport MoveFeatures
from arena.games.skopa.ai.search cimport Guesser, Search
from arena.games.skopa.ai.standing cimport Standing
from arena.games.skopa.ai.tracker cimport SkopaTracker
from arena.games.skopa.rules cimport codes, kernel
from arena.games.skopa.rules.kernel cimport Deal
from arena.games.skopa.rules.points cimport DealPoints
from arena.games.skopa.rules.state cimport SkopaState
from arena.games.state cimport State

cdef int STOCK, SLOTS

@cython.no_gc
cdef class SkopaPosition(Position):
    cdef object rules
    cdef SkopaTracker known
    cdef MoveFeatures expert
    cdef Standing standing
    cdef int target, picked_card
    cdef Mask picked_from_table, pickable

    @cython.locals(card=int)
    cdef void _set_rules(self, rules, int players, int target)

    @cython.locals(match=SkopaState)
    cpdef void follow(self, State state)

    @cython.locals(other=SkopaPosition)
    cpdef Position copy(self)

    @cython.locals(deal=Deal)
    cpdef Mask legal_actions(self)

    @cython.locals(deal=Deal, fitting=int, last_fitting=Mask, move=cython.longlong)
    cpdef void take_action(self, int action)
    cdef void _clear_picks(self) noexcept
    cpdef void write_observation(self, FeatureWriter writer, int seat)
    cpdef void apply(self, Mask ply)

    @cython.locals(deal=Deal)
    cpdef void refresh(self)
    cpdef void write_information_set(self, FeatureWriter writer)
    cpdef void prepare_plies(self)
    cpdef void write_ply(self, FeatureWriter writer, Mask ply)
    cpdef void write_secret_summary(self, FeatureWriter writer)

    @cython.locals(deal=Deal)
    cpdef Mask hidden(self, int holder)

    @cython.locals(deal=Deal, index=int)
    cpdef void set_hidden(self, int holder, Mask cards, Rng rng)

    @cython.locals(deal=Deal, side=int, final=DealPoints)
    cpdef double lead(self, int seat)
    cpdef double stake(self)
