"""The product of two polynomials, each a row of coefficients."""


# z = x * y, or its least residues if there are scalars. Needs rows that are not empty, and z apart
# from both, with x.columns + y.columns - 1 entries that hold `convolution_bits` or a residue.
cdef Status convolve_rows(Context *context, const Scalars *scalars, const Grid *z, const Grid *x,
                          const Grid *y) noexcept nogil


cdef inline int64_t convolution_bits(const Grid *x, const Grid *y) noexcept nogil:
    # Each term has a magnitude below 2**this.
    return x.bits + y.bits + word_bits(min(x.columns, y.columns))
