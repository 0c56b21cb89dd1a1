"""Signed arithmetic at any size, with the meaning and the exceptions of int."""
from _mparith.integer.layout cimport Kind, View, length
from _mparith.limbs.linear cimport compare_n


cdef object add(Kind *kind, View x, View y)
cdef object subtract(Kind *kind, View x, View y)
cdef object multiply(Kind *kind, View x, View y)
cdef object floor_divide(Kind *kind, View x, View y)
cdef object modulo(Kind *kind, View x, View y)
cdef object divide_with_remainder(Kind *kind, View x, View y)


cdef inline int compare(View x, View y) noexcept:
    # The sign of x - y.
    if x.size != y.size:
        return -1 if x.size < y.size else 1
    cdef int order = compare_n(x.limbs, y.limbs, length(x))
    return -order if x.size < 0 else order
