cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.preferans.rules cimport kernel

cdef int TABLE_BITS
cdef Mask HASH_MULTIPLIER, WORD

@cython.final
cdef class Solver:
    cdef Mask[::1] table
    cdef unsigned short[::1] digits
    cdef unsigned char[::1] sure_tricks, top_tricks, can_duck
    cdef int[256] length
    cdef Mask[3] hands
    cdef int[33] killers
    cdef int[330] order
    cdef int[3] won, seats
    cdef int last, trump, played, turn, winner, led, best, left
    cdef bint betl
    cdef public long long patience

    @cython.locals(digits=int, sure_tricks=int, top_tricks=int, higher=int, rank=int, under=int, can_duck=int, index=int)
    cdef void _tabulate(self, int mine, int theirs) noexcept
    @cython.locals(seat=int, card=int)
    cpdef void place(self, list hands, int declarer, int leader, int trump, bint betl, list trick, playing=*)
    cdef inline int _following(self, int seat) noexcept
    cpdef int tricks(self, int most=*)
    @cython.locals(legal=Mask, distinct=Mask, guess=int, card=int)
    cpdef dict values(self, int most=*)
    @cython.locals(seat=int, played=int, led=int, best=int, winner=int, left=int)
    cpdef list rough_tricks(self, int card)
    @cython.locals(low=int, high=int, need=int, reached=bint)
    cdef int _mtd(self, int card, int guess, int most) noexcept
    @cython.locals(key=Mask, slot=Mask, low=int, high=int, reached=bint)
    cdef bint _search_trick(self, int leader, int need, int left) noexcept
    @cython.locals(wanted=bint, start=int, end=int, first=int, card=int, killer=int)
    cdef bint _search_turn(self, int seat, int played, int led, int best, int winner, int need, int left) noexcept
    @cython.locals(reached=bint)
    cdef bint _search_card(self, int card, int seat, int played, int led, int best, int winner, int need, int left) noexcept
    @cython.locals(best=int, winner=int, seat=int)
    cdef bint _wins_last_trick(self, int leader) noexcept
    cdef int _holding(self, int seat, int suit) noexcept
    @cython.locals(codes=int[4], suit=int, first=int, second=int, third=int, one=Mask, two=Mask, three=Mask, four=Mask)
    cdef Mask _key(self, int leader) noexcept
    @cython.locals(one=int, other=int, trumps=int, ones=int, others=int, tricks=int, suit=int, mine=int, first=int,
                   second=int, run=int)
    cdef int _quick_tricks(self, int seat, int leader) noexcept
    @cython.locals(safe=int, suit=int)
    cdef bint _ducks_everything(self) noexcept
    @cython.locals(gone=Mask, below=Mask, equals=Mask)
    cdef Mask _distinct(self, Mask legal, int best) noexcept
    @cython.locals(cards=Mask, card=int, priority=int)
    cdef int _list_moves(self, int end, int seat, int played, int led, int best, int winner, int killer) noexcept
    @cython.locals(index=int)
    cdef int _select_best(self, int first, int end) noexcept
    @cython.locals(best=int, winner=int, replies=int, other=int, _=int, legal=Mask, priority=int)
    cdef int _lead_priority(self, int card, int seat) noexcept
    @cython.locals(priority=int, last=int)
    cdef int _follow_priority(self, int card, int seat, int played, int led, int best, int winner) noexcept
    @cython.locals(rank=int, declarers=int)
    cdef int _betl_priority(self, int card, int seat, int played, int best, int winner) noexcept
