"""A Rational's memory, and arithmetic on fractions in lowest terms.

A *family* is a rational type with the kind of its two parts: Rational with Integer, or a sibling
of each. Operations take the family of their result.
"""
from cpython.object cimport PyObject

from _mparith.bits.word cimport limb
from _mparith.integer cimport Kind, View, length, magnitude, negated, require_bits, view_of
from _mparith.limbs cimport bit_length


cdef enum:
    DOUBLE_LIMBS = 18

cdef struct Family:
    Kind *rational
    Kind *integer

cdef struct Fields:
    PyObject header
    PyObject *top
    PyObject *bottom
    Py_hash_t hash  # or -1 until it is asked for

cdef struct Ratio:
    # A borrowed fraction in lowest terms, with a positive bottom.
    View top
    View bottom

# Needs parts of the family's kind that make a Ratio.
cdef object assemble(Family *family, object top, object bottom)
cdef void deallocate(PyObject *dead) noexcept

# top / bottom, for any two integers.
cdef object reduced(Family *family, View top, View bottom)
cdef object from_double(Family *family, double x)
# A finite x, in top[:DOUBLE_LIMBS] and bottom[:DOUBLE_LIMBS].
cdef Ratio read_double(limb *top, limb *bottom, double x) noexcept
cdef object to_float(Ratio *x)

cdef object add_ratios(Family *family, Ratio *x, Ratio *y)
cdef object subtract_ratios(Family *family, Ratio *x, Ratio *y)
cdef object multiply_ratios(Family *family, Ratio *x, Ratio *y)
cdef object divide_ratios(Family *family, Ratio *x, Ratio *y)
cdef object floor_divide_ratios(Family *family, Ratio *x, Ratio *y)
cdef object modulo_ratios(Family *family, Ratio *x, Ratio *y)
cdef object divmod_ratios(Family *family, Ratio *x, Ratio *y)
# A float or a complex number, unless y is an integer.
cdef object power_ratios(Family *family, Ratio *x, Ratio *y)

# The sign of x - y. The size limit does not apply.
cdef int compare_ratios(Ratio *x, Ratio *y) except -2
cdef Py_hash_t hash_ratio(Ratio *x) except -1


cdef inline Fields *fields_of(object x) noexcept:
    return <Fields *><PyObject *>x


cdef inline object top_of(object x):
    return <object>fields_of(x).top


cdef inline object bottom_of(object x):
    return <object>fields_of(x).bottom


cdef inline Ratio ratio_of(object x) noexcept:
    return Ratio(view_of(<object>fields_of(x).top), view_of(<object>fields_of(x).bottom))


cdef inline bint is_one(View x) noexcept:
    return x.size == 1 and x.limbs[0] == 1


cdef inline Ratio flipped(Ratio *x) noexcept:
    # Needs x != 0.
    cdef View top = negated(x.bottom) if x.top.size < 0 else x.bottom
    return Ratio(top, magnitude(x.top))


cdef inline object within_limit(object x):
    # For a rational that was made while the size limit was lifted.
    cdef Ratio parts = ratio_of(x)
    require_bits(max(bit_length(parts.top.limbs, length(parts.top)),
                     bit_length(parts.bottom.limbs, parts.bottom.size)))
    return x
