"""The kernels of a cyclic number-theoretic transform, cut into pieces that fit the cache.

The points form a matrix of `odd * rows` rows. Column transforms, done on a *tile* of adjacent
columns at a time, leave each row a polynomial modulo x**columns - root**columns, for a root of its
own. Row transforms do the rest. Different tiles, and different rows, are independent.

Every kernel needs rounding to nearest. Residues are in the form that `residues` describes.
"""
from _mparith.bits.word cimport limb


cdef enum:
    TWO_ADIC_ORDER = 35
    MOST_PRIMES = 4

cdef struct Shape:
    int odd  # 1, 3, 5 or 7
    # Powers of two. There are at least 64 columns, and at least 8 in a tile.
    Py_ssize_t rows
    Py_ssize_t columns
    Py_ssize_t tile_width

cdef struct Roots:
    # Powers of a root g whose order is the length, or of its inverse.
    double of_order[TWO_ADIC_ORDER + 1]  # [k] has order 2**k, and is the square of [k + 1]
    double halves[12]  # for `dft_odd`
    double of_block[7]  # [k] is g**(k * columns)

cdef struct Field:
    double p
    Roots forward
    Roots inverse

cdef struct Garner:
    # Mixed-radix digit i is weights[i][i] * residue i plus each weights[i][j] * digit j.
    int primes
    double p[MOST_PRIMES]
    double weights[MOST_PRIMES][MOST_PRIMES]

cdef struct NttKernels:
    # Columns from `first` on: data = the transform of x[:xn], padded with zeros.
    void (*forward_tile)(const Shape *shape, const Field *field, double *data, const limb *x,
                         Py_ssize_t xn, Py_ssize_t first, double *scratch) noexcept nogil
    # Columns from `first` on: z[:zn] = the inverse transform of data, unscaled. z may be data.
    void (*inverse_tile)(const Shape *shape, const Field *field, double *z, Py_ssize_t zn,
                         const double *data, Py_ssize_t first, double *scratch) noexcept nogil
    void (*forward_row)(const Shape *shape, const Field *field, double *row, double root,
                        double *scratch) noexcept nogil
    # Transform a row, multiply by one from `forward_row` or, given NULL, by itself, and go back.
    void (*convolve_row)(const Shape *shape, const Field *field, double *row, const double *other,
                         double root, double inverse_root, double *scratch) noexcept nogil
    # digits[i][:n] = the mixed-radix digits of residues[i][:n]. Needs n to be a multiple of 8.
    void (*mixed_radix)(const Garner *garner, limb **digits, double **residues,
                        Py_ssize_t n) noexcept nogil


cdef inline Py_ssize_t ntt_scratch(const Shape *shape) noexcept nogil:
    # Doubles that any one kernel call needs.
    return max(shape.odd * shape.rows * shape.tile_width + shape.rows, 2 * shape.columns) + 64
