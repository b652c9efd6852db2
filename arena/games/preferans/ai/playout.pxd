cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.rng cimport Rng
from arena.games.parts.pen cimport Pen
from arena.games.parts.playout cimport Playout
from arena.games.preferans.rules cimport actions
from arena.games.preferans.rules cimport kernel
from arena.games.preferans.rules.deal cimport PreferansDeal
from arena.games.preferans.rules.kernel cimport Tricks
from arena.games.preferans.rules.ledger cimport Ledger
from arena.games.preferans.rules.terms cimport Terms

cdef Mask ALL_CARDS
cdef int NO_TRUMP, ASIDE
cdef dict PHASE_PLACES
cdef double REFA_WORTH

@cython.no_gc
cdef class PreferansPlayout(Playout):
    cdef readonly PreferansDeal deal
    cdef object sheet
    cdef Ledger before, after_deal
    cdef int switches
    cdef Mask picked, trick, live
    cdef int[3] bids
    cdef int[4] suits
    cdef Mask[3] played, led, thrown, barred_from, unused, spared

    @cython.locals(twin=PreferansPlayout, seat=int)
    cpdef Playout copy(self)

    @cython.locals(deal=PreferansDeal, action=int)
    cpdef void take(self, Mask move)

    @cython.locals(tricks=Tricks, suit=Mask, below=Mask)
    cdef void _note_card(self, int seat, int card)

    @cython.locals(deal=PreferansDeal, gone=Mask, legal=Mask, rest=Mask, action=int, lower=Mask)
    cpdef void look(self)
    cdef Mask _own_discard(self) noexcept
    cdef Mask _hand(self) noexcept

    @cython.locals(contract=int)
    cdef int _trump(self) noexcept

    @cython.locals(is_betl=bint, hand=Mask, keys=int[4], suit=int, own=int, rank=int, step=int, card=int, slot=int)
    cdef void _place_cards(self) noexcept
    cdef void _put_ranks(self, Pen pen, Mask cards) noexcept
    cdef Mask _unseen(self) noexcept

    @cython.locals(deal=PreferansDeal, terms=Terms, tricks=Tricks, slot=int, step=int)
    cpdef void describe(self, Pen pen)

    @cython.locals(deal=PreferansDeal, tricks=Tricks, cards=Mask, hand=Mask, unseen=Mask, talon=Mask, is_led=bint, step=int, seat=int)
    cdef void _describe_suit(self, Pen pen, int suit) noexcept

    @cython.locals(deal=PreferansDeal, terms=Terms, tricks=Tricks, roles=int)
    cdef void _describe_seat(self, Pen pen, int seat) noexcept

    @cython.locals(place=int, action=int, end=Py_ssize_t)
    cpdef void describe_moves(self, Pen pen)

    @cython.locals(cards=Mask, step=int)
    cdef void _describe_holding(self, Pen pen, int suit) noexcept

    @cython.locals(tricks=Tricks, suit=Mask, below=Mask, above=Mask, follows=bint, stops=Mask, run=Mask)
    cdef void _describe_card(self, Pen pen, int card) noexcept

    @cython.locals(slot=int, holder=int)
    cdef void describe_secrets(self, Pen pen)

    @cython.locals(deal=PreferansDeal)
    cpdef Mask hidden(self, int holder)
    cdef void hide(self, int holder, Mask cards, Rng chance)

    @cython.locals(deal=PreferansDeal)
    cpdef void give(self, int seat, Mask cards)

    @cython.locals(deal=PreferansDeal, seat=int)
    cdef Mask barred(self, int holder)

    @cython.locals(before=Ledger, after=Ledger, refe=double, other=int)
    cpdef double lead(self, int seat)

    @cython.locals(terms=Terms)
    cpdef double stake(self)
