"""NumPy's bit generator protocol: the struct behind a bit generator's `capsule`."""
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport uint32_t, uint64_t


cdef struct BitGen:
    void *state
    uint64_t (*next_uint64)(void *state) noexcept nogil
    uint32_t (*next_uint32)(void *state) noexcept nogil
    double (*next_double)(void *state) noexcept nogil
    uint64_t (*next_raw)(void *state) noexcept nogil


cdef inline BitGen *bitgen_in(object capsule) except NULL:
    return <BitGen *>PyCapsule_GetPointer(capsule, "BitGenerator")
