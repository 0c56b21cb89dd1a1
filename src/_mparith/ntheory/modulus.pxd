from _mparith.integer cimport View
from _mparith.limbs cimport Context, Divisor, Ring

cimport cython


@cython.final
cdef class Modulus:
    cdef object m
    cdef Context keeper  # owns the memory behind the next two
    cdef Ring ring
    cdef Divisor divisor

    # Both give an Integer from 0 to m - 1.
    cdef object residue_of(self, object x)
    cdef object product_of(self, View x, View y)

    cdef Py_ssize_t last_invertible(self, list prefixes) except -1
    cdef list powers_of(self, list bases, list exponents)


@cython.final
cdef class Residue:
    cdef Modulus owner
    cdef object least


# Needs an Integer from 0 to m - 1.
cdef Residue new_residue(Modulus owner, object least)

# That of an integer, or of a Residue with the same modulus.
cdef object least_residue(Modulus owner, object x)

# For messages: the errors for two moduli and for a divisor with no inverse; and a number as text.
cdef object two_moduli(object first, object second)
cdef object not_a_unit(object m)
cdef str shortened(object x)
