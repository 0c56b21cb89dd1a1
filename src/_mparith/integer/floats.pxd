"""Conversion to float and true division, both rounded to nearest, ties to even."""


cdef double to_double(View x) except? -1
cdef object true_divide(Kind *kind, View x, View y)

# The sign of x - y, exactly. Needs y not to be NaN.
cdef int compare_with_double(View x, double y) noexcept
