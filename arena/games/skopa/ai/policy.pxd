cimport cython

from arena.games cimport bits, maths
from arena.games.bits cimport Mask
from arena.games.rng cimport Rng
from arena.games.skopa.rules cimport kernel
from arena.games.skopa.rules.kernel cimport Deal

cdef int FEATURES, WEIGHTS, FAMILY_WEIGHTS, LIJEPA, RE_BELLO_CARD, NAPOLA, RE_BELLO, FIFTEEN, ACE_TAKES_ALL, ACE_SWEEPS
cdef Mask SEVENS, DINARI

cdef int value_of(int card) noexcept
@cython.locals(values=int)
cdef int values_of(Mask cards) noexcept
@cython.locals(need=int)
cdef bint can_take(Mask table, int value, int card, int variant) noexcept
@cython.locals(hopes=double, chance=double, value=int)
cdef double napola_hopes(Mask pile, Mask others) noexcept

@cython.final
cdef class Policy:
    cdef double[::1] weights, chances
    cdef Mask[64] moves
    cdef double[64] ratings
    cdef double[16] base, sums
    cdef double[11] held
    cdef int[11] copies
    cdef int[128] active
    cdef double[128] amounts
    cdef int size, count, shared, odd, own_setante, rival_setante, from_last
    cdef Mask own, rival
    cdef double cards_open, dinari_open, sevens_open, late

    @cython.locals(count=int, hand=Mask, place=int)
    cdef int rate_moves(self, Deal deal) noexcept
    @cython.locals(played=Mask, taken=Mask)
    cdef int _list_moves(self, Deal deal, int card, int count) noexcept
    @cython.locals(best=int, place=int)
    cpdef Mask best_move(self, Deal deal) noexcept
    @cython.locals(best=double, place=int)
    cdef double best_rating_of(self, Deal deal, int card) noexcept
    @cython.locals(seat=int, players=int, taken=Mask, unseen=Mask, to_go=int, next_hand=int, row=int, value=int,
                   lead=int, unit=int)
    cpdef void look(self, Deal deal) noexcept
    cdef double _openness(self, int lead, int left) noexcept
    @cython.locals(card=int, taken=Mask, value=int, rest=Mask, table=Mask, twins=int, unit=int, rating=double)
    cpdef double rate(self, Deal deal, Mask move) noexcept
    @cython.locals(won=Mask, odd=int)
    cdef void _describe_capture(self, Deal deal, int card, Mask taken) noexcept
    @cython.locals(following=int, declined=int, mine=int, total=int, sums=int, singles=int, sweeper=int,
                   stuck=double, dinari=double, by_sum=double, value=int, chance=double)
    cdef void _describe_table(self, Deal deal, Mask table, Mask rest) noexcept
    @cython.locals(won=Mask, variant=int, declined=int, mine=int, by_ace=double, others=Mask, shown=double,
                   in_reach=double, held=double, exposed=double, dinari=Mask, dinar=int, stake=double, safe=double,
                   is_mine=int, value=int)
    cdef void _describe_family(self, Deal deal, int card, Mask taken, Mask table, Mask rest) noexcept
    cdef void _add(self, int feature, double amount) noexcept
    @cython.locals(sums=double[16], place=int, row=Py_ssize_t, amount=double, unit=Py_ssize_t)
    cdef void _sum_from(self, int first) noexcept
    @cython.locals(shares=double[64], count=int, top=double, total=double, mean=double, place=int, chosen=int,
                   left=double, entropy=double)
    cpdef void explore(self, Deal deal, Rng chance, double[::1] slopes, int sides, double softness)
    @cython.locals(unit=int, through=double, place=int)
    cdef void _add_slope(self, double[::1] slopes, int start, double scale) noexcept
