"""What another module needs in order to give these dtypes a loop. See also `arrays/formats.pxd`.

    cdef LoopCall call
    cdef Status status = algorithm(begin_loop(&call), ...)
    return end_loop(&call, status)

NumPy runs a loop with the GIL or without it, and these work either way.
"""
from cpython.object cimport PyObject
from cpython.pystate cimport PyThreadState
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb
from _mparith.limbs cimport LOCAL_SCRATCH, Context, Status


cdef struct LoopCall:
    Context context
    PyThreadState *released  # not NULL if the loop began with the GIL, and has given it up
    limb scratch[LOCAL_SCRATCH]

cdef Context *begin_loop(LoopCall *call) noexcept nogil

# 0; or -1 with an exception set, if the status is FAILED.
cdef int end_loop(LoopCall *call, Status status) noexcept nogil

# Set the OverflowError for a result whose magnitude has this many bits, and return -1.
cdef int report_overflow(PyObject *dtype, int64_t bits, bint negative) noexcept nogil

# Make `loop` the strided loop of np.matmul, for both classes. All three operands get one dtype.
cdef int add_matmul(void *loop) except -1
