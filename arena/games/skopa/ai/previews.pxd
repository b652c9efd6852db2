cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.skopa.rules cimport kernel

cdef Mask SIXES_AND_ACES
cdef int MAX_CAPTURES

@cython.locals(cards=Mask, card=int)
cdef Mask cards_at(const float[:, ::1] observations, Py_ssize_t row, Py_ssize_t first) noexcept

@cython.locals(best=Mask, best_rank=int, taken=Mask, rank=int, _=int)
cdef Mask best_capture(Mask table, int card, Mask including, int variant) noexcept

@cython.locals(won=Mask)
cdef void count_capture(
    unsigned char[:, :, ::1] counts, Py_ssize_t row, int action, int first, Mask table, int card, Mask taken, int variant
) noexcept

@cython.locals(
    hand_offset=int, table_offset=int, piles_offset=int, card_offset=int, picks_offset=int,
    row=Py_ssize_t, table=Mask, chosen=Mask, including=Mask, unseen=Mask, side=int, action=int,
    card=int, taken=Mask, left=Mask, rest=Mask, takers=int
)
cpdef void add(
    const float[:, ::1] observations, const unsigned char[:, ::1] masks, unsigned char[:, :, ::1] counts,
    dict offsets, int sides, int variant
)
