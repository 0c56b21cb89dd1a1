"""The size limit and the thread budget in force."""
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport unlikely


cdef Py_ssize_t unchecked_limbs  # results this short are within every limit now in force

cdef int current_threads() except -1
cdef int check_limit(object bits) except -1
cdef int64_t current_limit() except -1

# For `with unlimited():`, around intermediate values whose size the operands bound. The caller
# refuses what it can beforehand, and checks its result afterwards.
cdef object unlimited()


cdef inline bint may_exceed_limit(Py_ssize_t limbs) noexcept:
    return unlikely(limbs > unchecked_limbs)


cdef inline int require_bits(int64_t bits) except -1:
    # Raise SizeLimitError if a result of this many bits is too large. Before any work, pass a
    # lower bound: `finish` makes the exact check. What passes is at most 2**60.
    if may_exceed_limit((bits >> 6) + 1):
        check_limit(bits)
    return 0


cdef inline bint is_within_limit(int64_t bits) except -1:
    return not may_exceed_limit((bits >> 6) + 1) or bits <= current_limit()
