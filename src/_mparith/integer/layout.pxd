"""An Integer's memory, and that of an int."""
from cpython.object cimport PyObject
from libc.stdint cimport uint32_t

from _mparith.bits.word cimport limb


cdef extern from "cpython.h" nogil:
    # Sign and magnitude. The limbs follow the header in the same allocation. They are trimmed,
    # except that the first two always exist, and are zero beyond the length.
    ctypedef struct Number:
        Py_ssize_t capacity "ob_base.ob_size"
        Py_ssize_t size  # the length in limbs, negated for a negative number
        Py_hash_t hash  # or -1 until it is asked for
        limb *limbs  # an array, in C
    const size_t NUMBER_HEADER

    ctypedef struct Kind "PyTypeObject":
        const char *tp_name
        Py_ssize_t tp_basicsize
        Py_ssize_t tp_itemsize
        Kind *tp_base
        PyObject *tp_dict
        void (*tp_dealloc)(PyObject *) noexcept
        void (*tp_free)(void *) noexcept

cdef extern from "cpython.h":
    Kind *type_of "Py_TYPE"(object x)
    object steal "(PyObject *)"(void *reference)

    const bint POOLING
    void revive(Number *number, Kind *kind)

    # An int's magnitude, in digits of 30 bits, lowest first.
    uint32_t *int_digits(object x)
    Py_ssize_t int_length(object x)
    bint int_negative(object x)

    # A new int: start it, write every digit, and then finish or discard it.
    # Needs length >= 2, and a top digit that is not 0.
    ctypedef struct IntDraft
    IntDraft *start_int(Py_ssize_t length, bint negative, uint32_t **digits) except NULL
    object finish_int(IntDraft *draft)
    void discard_int(IntDraft *draft)

    # The slot wrapper `wrapper` (an __add__, say) as a member of another type.
    object copy_wrapper(Kind *kind, object wrapper)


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
