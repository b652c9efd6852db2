cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.parts.features cimport FeatureWriter
from arena.games.skopa.ai cimport move_features, standing, tracker
from arena.games.skopa.ai.move_features cimport MoveFeatures
from arena.games.skopa.ai.standing cimport Standing
from arena.games.skopa.ai.tracker cimport SkopaTracker
from arena.games.skopa.rules cimport kernel
from arena.games.skopa.rules.kernel cimport Deal

cdef int SETANTE

@cython.locals(deal=Deal, side=int, step=int, last_capture=int)
cdef void write_observation(FeatureWriter writer, SkopaTracker known, int seat, int target) noexcept

cdef int _wrapped(int index, int count) noexcept

@cython.locals(values=int, cards=Mask, value=int)
cdef Mask _cards_that_can_take(Deal deal, Mask hand) noexcept

@cython.locals(deal=Deal, hand=Mask, unseen=Mask, value=int, step=int, rank=int, card=int, where=Mask)
cdef void write_information_set(FeatureWriter writer, SkopaTracker known) noexcept

@cython.locals(leads=int, step=int, index=int, bonus=double)
cdef void write_standing(FeatureWriter writer, Deal deal, Standing match) noexcept

@cython.locals(value=int)
cdef void _write_seat(FeatureWriter writer, SkopaTracker known, int seat) noexcept

@cython.locals(deal=Deal, pile=Mask, in_play=Mask, leader=int)
cdef void _write_side(FeatureWriter writer, SkopaTracker known, int side) noexcept

@cython.locals(rivals_best=int, lead=int, left=int)
cdef void _write_race(FeatureWriter writer, str name, Deal deal, int side, Mask cards, double unit) noexcept

@cython.locals(step=int)
cdef void _write_setante(FeatureWriter writer, SkopaTracker known, Mask cards) noexcept

@cython.locals(expert=MoveFeatures)
cdef MoveFeatures expert_features(SkopaTracker known)

@cython.locals(deal=Deal, card=Mask, taken=Mask, table=Mask, takers=int)
cdef void write_move(FeatureWriter writer, SkopaTracker known, MoveFeatures expert, Mask move) noexcept

@cython.locals(side=int, own=Mask, second=Mask, third=Mask, left=Mask, step=int, point=int, most_of_next=int)
cdef void _write_races_after(FeatureWriter writer, Deal deal, Mask won) noexcept

@cython.locals(index=int)
cdef void _write_expert_features(FeatureWriter writer, MoveFeatures expert, int first, int end) noexcept

@cython.locals(deal=Deal, takers=int, step=int, hand=Mask, values=int, best=double)
cdef void write_secret_summary(FeatureWriter writer, SkopaTracker known) noexcept
