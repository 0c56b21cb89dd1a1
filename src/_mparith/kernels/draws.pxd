"""The tables of the kernels behind random draws."""
from libc.stdint cimport uint8_t, uint32_t

from _mparith.bits.word cimport limb


cdef struct ChaChaKernels:
    # Write the 1,024 bytes of ChaCha8Rand that key[:8] gives. The target needs no alignment.
    void (*expand)(void *target, const uint32_t *key) noexcept nogil

cdef struct Scaling:
    # With M = 256**size, a piece p gives offset + p * span // M, if p * span % M >= threshold.
    int size  # 1, 2, 3, 4 or 8
    limb span  # below M, or 0 for M itself
    limb threshold
    limb offset

cdef struct ScaleKernels:
    # Write the values that n pieces give, and return how many. All of z[:n] may be written, and
    # 32 bytes beyond the pieces read.
    Py_ssize_t (*scale)(limb *z, const uint8_t *pieces, Py_ssize_t n, Scaling rule) noexcept nogil
