"""One call from Python into `limbs`: its context, the GIL, signals, and its exception.

    cdef Call call
    end(&call, algorithm(begin(&call), ...))

The first poll releases the GIL, unknown to Cython, so nothing between `begin` and `end` may touch
a reference count, and operands must be immutable. Short calls never poll.
"""
from cpython.pystate cimport PyThreadState

from _mparith.bits.contract cimport unlikely
from _mparith.bits.word cimport limb
from _mparith.limbs cimport LOCAL_SCRATCH, OK, Context, Status, open_context


cdef struct Call:
    Context context
    PyThreadState *released  # NULL while the GIL is held
    double next_signal_check  # in seconds; never, off the main thread
    limb scratch[LOCAL_SCRATCH]

cdef double signal_check_seconds

cdef bint interrupted(Context *context) noexcept nogil
cdef int end_slowly(Call *call, Status status) except -1


cdef inline Context *begin(Call *call) noexcept:
    call.released = NULL
    open_context(&call.context, call.scratch, LOCAL_SCRATCH, interrupted)
    return &call.context


cdef inline int end(Call *call, Status status) except -1:
    if unlikely(status != OK or call.released or call.context.scratch.block or call.context.spare):
        return end_slowly(call, status)
    return 0
