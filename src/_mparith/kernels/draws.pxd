"""The tables of the kernels behind random draws."""
from libc.stdint cimport uint32_t


cdef struct ChaChaKernels:
    # Write the 1,024 bytes of ChaCha8Rand that key[:8] gives. The target needs no alignment.
    void (*expand)(void *target, const uint32_t *key) noexcept nogil
