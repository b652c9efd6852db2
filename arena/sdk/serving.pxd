cimport cython

from arena.core cimport buffers
from arena.sdk.scanner cimport Scanner

cdef double HOLD_SECONDS

@cython.final
cdef class _OtherMessages:
    cdef object game, rules, options, decode_ask, read_view, _games, _views, _on_hello, _on_judge, _listeners, _types

@cython.locals(due=double, scanner=Scanner, start=Py_ssize_t, end=Py_ssize_t)
cdef bytes _answer(bytes text, choose, _OtherMessages others, output)
