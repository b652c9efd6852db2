cimport cython

from arena.games cimport bits
from arena.games.bits cimport Mask
from arena.games.rng cimport Rng
from arena.games.parts.pen cimport Pen

cdef int MOST_MOVES
cdef double RULED_OUT

@cython.no_gc
cdef class Playout:
    cdef readonly int seats, holders, places, turn, count
    cdef readonly bint over
    cdef Mask[64] options
    cdef readonly int[40] place_of

    cdef void begin(self, int seats, int holders, int places)
    cpdef Playout copy(self)
    cpdef void take(self, Mask move)
    cpdef void look(self)
    cpdef void describe(self, Pen pen)
    cpdef void describe_moves(self, Pen pen)
    cdef void describe_secrets(self, Pen pen)
    cpdef Mask hidden(self, int holder)
    cdef void hide(self, int holder, Mask cards, Rng chance)
    cdef Mask barred(self, int holder)
    cpdef double lead(self, int seat)
    cpdef double stake(self)

    cdef void offer(self, Mask move) noexcept
    cpdef void play(self, Mask move)

    @cython.locals(twin=Playout)
    cpdef Playout after(self, Mask move)

    @cython.locals(holder=int, cards=Mask)
    cpdef void reveal(self, Pen pen)

    @cython.locals(
        chance=Rng, found=list, size=int, cards=int[40], owners=int[40], weights=double[160], unseen=Mask, holder=int,
        card=int, other=int, is_barred=bint, number=int, one=int, now=double, then=double, twin=Playout, held=Mask, _=int
    )
    cpdef list guesses(self, const float[:, ::1] odds, int count, seed)

@cython.locals(playout=Playout, end=Py_ssize_t)
cpdef void describe_all(list playouts, Pen pen, int seen_size, int secret_size)

@cython.locals(playout=Playout)
cpdef void describe_all_moves(list playouts, Pen pen)

@cython.locals(row=Py_ssize_t, playout=Playout, seat=int)
cpdef void note_standings(list playouts, long long[::1] turns, long long[::1] seats, float[::1] stakes, float[:, ::1] leads)

@cython.locals(found=list, playout=Playout, at=Py_ssize_t)
cpdef list successors(list playouts, const long long[::1] rows, const long long[::1] places)

@cython.locals(row=Py_ssize_t, playout=Playout)
cpdef void play_all(list playouts, const long long[::1] places)
