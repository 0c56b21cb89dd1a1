"""Numbers prime to 30 as bits, laid out as in kernels/sieve_table.pxd."""
from _mparith.bits.word cimport limb
from _mparith.limbs cimport Context, Status


cdef struct Window:
    # Bits outside [low, last] are clear. 2, 3 and 5 have none.
    limb low
    limb last
    limb *words  # from byte low // 30


cdef inline Py_ssize_t window_bytes(const Window *window) noexcept nogil:
    return window.last // 30 - window.low // 30 + 1


cdef inline Py_ssize_t window_words(const Window *window) noexcept nogil:
    return (window_bytes(window) + 7) >> 3
