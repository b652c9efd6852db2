cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.parts.features cimport FeatureWriter
from arena.games.preferans.ai.tracker cimport PreferansTracker
from arena.games.preferans.rules cimport actions, kernel
from arena.games.preferans.rules.deal cimport PreferansDeal
from arena.games.preferans.rules.kernel cimport Tricks
from arena.games.preferans.rules.terms cimport Terms

cdef int CARDS, CONTRACTS
cdef dict PHASE_INDICES

@cython.locals(deal=PreferansDeal, tricks=Tricks, lead=Mask, step=int)
cdef void write_observation(FeatureWriter writer, PreferansTracker known, int seat, int first_bula)

@cython.locals(index=int, step=int)
cdef void _observe_seat(FeatureWriter writer, PreferansTracker known, int seat, int viewer, int first_bula) noexcept

@cython.locals(deal=PreferansDeal, roles=int)
cdef int _roles(PreferansTracker known, int seat) noexcept

@cython.locals(deal=PreferansDeal, absent=int, step=int, seat=int, calls=int)
cdef void write_traditional_observation(FeatureWriter writer, PreferansTracker known, int viewer)

@cython.locals(deal=PreferansDeal, terms=Terms, tricks=Tricks, index=int, step=int, finished=int)
cdef void write_information_set(FeatureWriter writer, PreferansTracker known, int switches, int highest_kontra)

cdef double _nearness_to_zero(long long bula) noexcept
cdef void _write_ranks(FeatureWriter writer, str name, PreferansTracker known, Mask cards) noexcept

@cython.locals(deal=PreferansDeal, tricks=Tricks, cards=Mask, hand=Mask, unseen=Mask, talon=Mask, best=Mask,
               lowest_contract=int, step=int, seat=int, name=str)
cdef void _write_suit(FeatureWriter writer, PreferansTracker known, int suit) noexcept

@cython.locals(cards=Mask)
cdef void _write_play_in_suit(FeatureWriter writer, str name, PreferansTracker known, int seat, int suit) noexcept

@cython.locals(deal=PreferansDeal, tricks=Tricks)
cdef void _write_seat(FeatureWriter writer, PreferansTracker known, int seat) noexcept

@cython.locals(is_card=bint, names_suit=bint)
cdef void write_action(FeatureWriter writer, PreferansTracker known, int action) noexcept

@cython.locals(cards=Mask)
cdef void _write_holding(FeatureWriter writer, PreferansTracker known, int suit) noexcept

@cython.locals(deal=PreferansDeal, tricks=Tricks, hand=Mask, unseen=Mask, talon=Mask, suit=Mask, below=Mask, above=Mask,
               gaps=Mask, equals=Mask)
cdef void _write_card(FeatureWriter writer, PreferansTracker known, int card) noexcept

@cython.locals(deal=PreferansDeal, index=int, cards=Mask)
cdef void write_secret_summary(FeatureWriter writer, PreferansTracker known) noexcept
