"""Hadamard's bound on determinants."""


cdef struct MinorBounds:
    # Magnitudes are at most 2**these.
    int64_t determinant  # of A
    int64_t numerator  # of A with any one column replaced by a column of B

# For a square A.
cdef Status bound_minors(Context *context, MinorBounds *bounds, const Entries *a,
                         const Entries *b) noexcept nogil
