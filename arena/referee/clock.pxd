cimport cython

@cython.final
cdef class Clock:
    cdef readonly double due
    cdef public bint measuring, held_up
    cdef double _limit, _grace, _ticked, _own_wait, _cpu, _wall, _wall_less_waits, _charged
    cdef object _used

    cpdef start(self, double limit_ms, double bank_ms, double now)
    cpdef restart(self, double now)
