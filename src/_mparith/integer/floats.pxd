"""Conversion to float and true division, both rounded to nearest, ties to even."""
from _mparith.limbs cimport Context, Status


cdef double to_double(View x) except? -1
cdef object true_divide(Kind *kind, View x, View y)

# The same, but infinite where those raise. The second needs y != 0, and leaves scratch taken.
cdef double nearest_double(View x) noexcept nogil
cdef Status nearest_quotient(Context *context, double *z, View x, View y) noexcept nogil

# The sign of x - y, exactly. Needs y not to be NaN.
cdef int compare_with_double(View x, double y) noexcept nogil
