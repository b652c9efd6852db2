cimport cython

from arena.referee.clock cimport Clock

@cython.final
cdef class BotProcess:
    cdef readonly object pid, memory_kb
    cdef readonly long long next_id
    cdef long long _awaited
    cdef double _memory_due
    cdef object _child, _pipes, _stdin, _stdout, _stderr, _poll, _wait, _memory_mb, _log
    cdef Clock _clock
    cdef bytes _unsent, _unfinished, _repeat, _last_logged_line, _stderr_tail

    cpdef exchange_lines(self, bytes lines, long long count, long long limit_ms, long long bank_ms, bint shared_deadline)

    @cython.locals(replies=list, times=list, wait_ms=double, clock=Clock, started=double, seconds=double, since=double, now=double, overrun_at=double, over_time=bint, new_replies=Py_ssize_t)
    cdef _await(self, answers, long long limit_ms, long long bank_ms, bint shared_deadline)

    @cython.locals(rest=bytes)
    cdef _write(self, bytes data)

    @cython.locals(data=bytes, lines=list, replies=list, longest=bytes, taken=Py_ssize_t)
    cdef _read_stdout(self, answers, Clock clock, double now)

cpdef list replies_in_turn(list lines, long long first_id, long long end_id)
