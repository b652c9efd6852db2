from arena.games cimport bits
from arena.games.bits cimport Mask

cdef int PASS, RAISE, DEFEND, STAY, IGRA, CALL, DOUBLE, NAMING, SPADES, BETL, SANS

cdef Mask naming(int lowest, int highest) noexcept
