cimport cython

from arena.referee.clock cimport Clock

@cython.final
cdef class BotProcess:
    cdef readonly object pid, memory_kb
    cdef readonly long long next_id
    cdef long long _awaited
    cdef double _memory_due
    cdef object _child, _pipes, _stdin, _stdout, _stderr, _poll, _memory_mb, _log
    cdef bytes _unsent, _unfinished, _repeat, _last_logged_line, _stderr_tail

    @cython.locals(clock=Clock, started=double, seconds=double, since=double, now=double, overrun_at=double, over_time=bint, new_replies=Py_ssize_t)
    cdef _await(self, answers, limit_ms, bank_ms, bint shared_deadline)

    cdef _write(self, bytes data)

    @cython.locals(data=bytes, lines=list, longest=bytes)
    cdef _read_stdout(self, answers, Clock clock)
