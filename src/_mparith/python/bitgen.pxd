"""NumPy's bit generator protocol: the struct behind a bit generator's `capsule`."""
from cpython.object cimport PyObject
from cpython.ref cimport Py_DECREF, Py_INCREF
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport uint32_t, uint64_t


cdef extern from "numpy/random/bitgen.h":
    ctypedef struct BitGen "bitgen_t":
        void *state
        uint64_t (*next_uint64)(void *state) noexcept nogil
        uint32_t (*next_uint32)(void *state) noexcept nogil
        double (*next_double)(void *state) noexcept nogil
        uint64_t (*next_raw)(void *state) noexcept nogil


cdef inline BitGen *bitgen_in(object capsule) except NULL:
    return <BitGen *>PyCapsule_GetPointer(capsule, "BitGenerator")


cdef inline int replace_lock(object bit_generator, object lock) except -1:
    # NumPy's own methods read the lock from a field that has no setter. In its public
    # bit_generator.pxd, from 1.26 to 2.4, that comes just before the struct behind the capsule.
    cdef PyObject **field = <PyObject **>bitgen_in(bit_generator.capsule) - 1
    own = bit_generator.lock
    if field[0] != <PyObject *>own:
        raise RuntimeError("this NumPy lays out its bit generators in a way that is not supported")
    Py_INCREF(lock)
    field[0] = <PyObject *>lock
    Py_DECREF(own)
    return 0
