ctypedef unsigned long long Mask

cdef extern from *:
    """
    #define arena_bit(card) (1ULL << (card))
    #define arena_highest(mask) (63 - __builtin_clzll(mask))
    """
    Mask bit "arena_bit" (int card) noexcept nogil
    int lowest "__builtin_ctzll" (Mask mask) noexcept nogil
    int highest "arena_highest" (Mask mask) noexcept nogil
    int count "__builtin_popcountll" (Mask mask) noexcept nogil
    const bint COMPILED "1"
