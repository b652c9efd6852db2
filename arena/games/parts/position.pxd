cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.parts.features cimport FeatureWriter
from arena.games.parts.sampler cimport CardSampler
from arena.games.rng cimport Rng
from arena.games.state cimport State

cdef int MAX_CANDIDATES, MAX_HOLDERS, BURN_IN_STEPS, THINNING_STEPS
cdef double EXCLUDED_WEIGHT

# Every method that a game implements is cpdef, so a game in plain Python can override it.
@cython.no_gc
cdef class Position:
    cdef public int seats, holders, slots, turn, candidate_count, first_action
    cdef public bint over
    cdef Mask[64] candidate_plies
    cdef int[64] slot_of

    cpdef void set_sizes(self, int seats, int holders, int slots)
    cpdef void follow(self, State state)
    cpdef Position copy(self)

    cpdef Mask legal_actions(self)
    cpdef void take_action(self, int action)
    cpdef void write_observation(self, FeatureWriter writer, int seat)

    cpdef void apply(self, Mask ply)
    cpdef void refresh(self)
    cpdef void write_information_set(self, FeatureWriter writer)
    cpdef void prepare_plies(self)
    cpdef void write_ply(self, FeatureWriter writer, Mask ply)
    cpdef void write_secret_summary(self, FeatureWriter writer)
    cpdef Mask hidden(self, int holder)
    cpdef void set_hidden(self, int holder, Mask cards, Rng rng)
    cpdef Mask excluded(self, int holder)
    cpdef list others_calls(self)
    cpdef double lead(self, int seat)
    cpdef double stake(self)

    cpdef Mask candidate(self, int index)
    cpdef int slot(self, int card)
    cpdef void set_slot(self, int card, int slot)
    cpdef void add_candidate(self, Mask ply) noexcept
    cpdef void play(self, Mask ply)

    @cython.locals(successor=Position)
    cpdef Position after(self, Mask ply)

    @cython.locals(holder=int, cards=Mask)
    cpdef void write_secret(self, FeatureWriter writer)

    @cython.locals(sampler=CardSampler, samples=list, number=int, sample=Position, holder=int, cards=Mask)
    cpdef list determinizations(self, const float[:, ::1] odds, int count, seed)

    @cython.locals(sampler=CardSampler, unseen=Mask, holder=int, index=int, excluded=Mask, card=int, weight=double)
    cdef CardSampler _sampler(self, const float[:, ::1] odds, Rng rng)
