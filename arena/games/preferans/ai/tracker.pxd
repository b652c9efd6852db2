cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.preferans.rules cimport actions, kernel
from arena.games.preferans.rules.deal cimport PreferansDeal
from arena.games.preferans.rules.kernel cimport Tricks
from arena.games.preferans.rules.ledger cimport Ledger

cdef Mask ALL_CARDS
cdef int NO_TRUMP

@cython.final
@cython.no_gc
cdef class PreferansTracker:
    cdef PreferansDeal deal
    cdef Ledger ledger
    cdef Mask picked, trick
    cdef int[3] bids, igre, unfollowed, voids
    cdef Mask[3] played, led, thrown, unplayed_winners, unplayed_cheaper
    cdef int[4] suits
    cdef int[32] slots

    @cython.locals(seat=int)
    cdef void start(self, PreferansDeal deal, Ledger ledger) noexcept

    @cython.locals(other=PreferansTracker, seat=int)
    cdef PreferansTracker copy(self)

    @cython.locals(deal=PreferansDeal)
    cdef void play(self, int action)

    @cython.locals(tricks=Tricks, suit=Mask, lower=Mask, above_best=Mask, best_is_of_suit=bint)
    cdef void _note_card(self, int seat, int card)

    cdef Mask hand(self) noexcept
    cdef Mask own_discard(self) noexcept
    cdef Mask live(self) noexcept
    cdef Mask unseen(self) noexcept

    @cython.locals(is_betl=bint, hand=Mask, live=Mask, keys=int[4], suit=int, own_ranks=int, rank=int, step=int,
                   card=int, ahead=int, trump=int)
    cdef void order_cards(self) noexcept
