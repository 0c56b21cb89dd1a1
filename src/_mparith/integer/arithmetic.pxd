"""Signed arithmetic at any size, with the meaning and the exceptions of int."""
from _mparith.limbs cimport compare_n


cdef object add(Kind *kind, View x, View y)
cdef object subtract(Kind *kind, View x, View y)
cdef object multiply(Kind *kind, View x, View y)
# The same, and quicker where the operands have only a few limbs.
cdef object multiply_few(Kind *kind, View x, View y)
cdef object floor_divide(Kind *kind, View x, View y)
cdef object modulo(Kind *kind, View x, View y)
cdef object divide_with_remainder(Kind *kind, View x, View y)
cdef object gcd_of(View a, View b)  # an Integer


cdef inline int compare(View x, View y) noexcept:
    # The sign of x - y.
    if x.size != y.size:
        return -1 if x.size < y.size else 1
    cdef int order = compare_n(x.limbs, y.limbs, length(x))
    return -order if x.size < 0 else order
