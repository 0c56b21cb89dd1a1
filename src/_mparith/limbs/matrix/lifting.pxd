"""The solution of A X = B modulo ever higher powers of a prime, and the fractions behind it."""


cdef struct Lifting:
    # Everything is transposed, so that a column of X is a row of a plane.
    Modulo modulo
    Py_ssize_t n
    Py_ssize_t columns  # of B
    # Modulo p, the inverse of A; and the digits of A. For one column they are strips of floats,
    # with the planes side by side.
    Planes inverse
    Planes digits
    Planes residual  # what is left of B, over the power of p so far
    Planes reduced  # and that modulo p
    Basis powers

# Start with a listed prime that does not divide det(A), for up to `most` steps at a time. The state
# lives until `keeper`, which must be all zeros, is closed. Needs a fresh context.
cdef Status open_lifting(Context *context, Context *keeper, Lifting *lifting, const Grid *a,
                         const Grid *b, Py_ssize_t prime, Py_ssize_t most) noexcept nogil

# z = the next `steps` digits of the transpose of X, in base p, as signed numbers.
cdef Status lift(Context *context, Lifting *lifting, const Grid *z, Py_ssize_t steps) noexcept nogil

# For one step.
cdef double lifting_cycles(const Grid *a, const Grid *b) noexcept nogil

# Find top / bottom = x[:n] modulo m[:n], each in n limbs, with top < B**floor and
# 0 < bottom <= m / B**floor. It is the only such fraction, if one exists with both parts at most
# half those bounds. Needs m trimmed, and both x and m - x at least B**floor > 1.
cdef Status find_fraction(Context *context, limb *top, bint *negative, limb *bottom, const limb *x,
                          const limb *m, Py_ssize_t n, Py_ssize_t floor) noexcept nogil
