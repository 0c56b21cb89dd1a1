"""The product of two matrices of integers."""


# c = a * b modulo B**c.width. Needs c apart from both.
cdef Status multiply_grids(Context *context, const Grid *c, const Grid *a,
                           const Grid *b) noexcept nogil


cdef inline int64_t product_bits(const Grid *a, const Grid *b) noexcept nogil:
    # Each entry of the product has a magnitude below 2**this.
    return a.bits + b.bits + word_bits(a.columns)
