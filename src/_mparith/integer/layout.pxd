"""An Integer's memory."""
from cpython.object cimport PyObject

from _mparith.bits.word cimport limb
from _mparith.python.types cimport TypeObject


cdef extern from "number.h" nogil:
    # Sign and magnitude. The limbs follow the header in the same allocation. They are trimmed,
    # except that the first two always exist, and are zero beyond the length.
    ctypedef struct Number:
        Py_ssize_t capacity "ob_base.ob_size"
        Py_ssize_t size  # the length in limbs, negated for a negative number
        Py_hash_t hash  # or -1 until it is asked for
        limb *limbs  # an array, in C
    const size_t NUMBER_HEADER

ctypedef TypeObject Kind  # Integer, or a type that shares its layout: see `storage`

cdef struct View:
    # A borrowed, trimmed number. Two fields, so that it travels in registers.
    const limb *limbs
    Py_ssize_t size  # negated for a negative number


cdef inline Number *number_of(object x) noexcept:
    return <Number *><PyObject *>x


cdef inline limb *limbs_of(object x) noexcept:
    return number_of(x).limbs


cdef inline View view_of(object x) noexcept:
    return View(number_of(x).limbs, number_of(x).size)


cdef inline Py_ssize_t length(View x) noexcept nogil:
    return -x.size if x.size < 0 else x.size


cdef inline View negated(View x) noexcept nogil:
    return View(x.limbs, -x.size)


cdef inline View magnitude(View x) noexcept nogil:
    return View(x.limbs, length(x))
