cimport cython

cdef double HOLD_SECONDS

@cython.final
cdef class _OtherMessages:
    cdef object game, rules, options, decode_ask, _games, _on_hello, _on_judge, _listeners, _types
    cdef bint views

@cython.locals(line=bytes, due=double)
cdef _answer(list lines, choose, _OtherMessages others, output)

@cython.locals(start=Py_ssize_t, end=Py_ssize_t)
cdef _with_raw_view(bytes line, decode)
