cimport cython

@cython.final
cdef class Dealer:
    cdef public object block, name
    cdef object _pack, _seed
    cdef dict _decks, _move_seeds

    @cython.locals(drawn=bytes, offset=Py_ssize_t)
    cpdef int move_seed(self, deal, Py_ssize_t move) except -1

cdef bytes _draw(seed, str label, size)
