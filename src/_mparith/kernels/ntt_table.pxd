"""The kernels of a cyclic number-theoretic transform, cut into pieces that fit the cache.

The points form a matrix, and every step works on it in place. Column transforms, done on a *tile*
of adjacent columns at a time, leave each row a polynomial modulo x**columns - root**columns, for a
root of its own. Row transforms go on until a polynomial fills just one vector, and those are
multiplied directly. Different tiles, and different rows, are independent.

The first level of a column transform, the sum and the difference of its halves, is done as limbs
come in, and undone as digits go out. Each half then has `odd` blocks of `rows` rows. The map of
Good and Thomas, in `place_of`, spares the twiddles between the odd factor and the power of two.

Every kernel needs rounding to nearest, and matrices, digits and scratch aligned to a vector.
Residues are in the form that `residues` describes.
"""
from _mparith.bits.word cimport limb


cdef enum:
    TWO_ADIC_ORDER = 35
    MOST_PRIMES = 4

cdef enum Halves:
    SUMS = 1
    DIFFERENCES = 2
    BOTH_HALVES = 3

cdef struct Shape:
    int odd  # 1, 3, 5 or 7
    # Powers of two. There are at least 64 columns, and at least 32 in a tile.
    Py_ssize_t rows
    Py_ssize_t columns
    Py_ssize_t tile_width

cdef struct Roots:
    # Roots of unity, or their inverses.
    double of_order[TWO_ADIC_ORDER + 1]  # [k] has order 2**k, and is the square of [k + 1]
    double of_level[8]  # [t] is the product of of_order[k + 2] over the bits k of t
    double odd_weights[8]  # for `dft_odd`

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
    int lanes
    # A `tile` points into the first row of a matrix. Each of these three starts to fetch what will
    # be wanted next, which need not exist: a tile, or the rows that lie `ahead` doubles on.

    # The tile = the column transforms of x[:xn], padded with zeros, where x and xn count from the
    # tile's first column. xn may be negative. Given one half alone, the matrix is just that half.
    void (*forward_tile)(const Shape *shape, const Field *field, double *tile, Halves halves,
                         const limb *x, Py_ssize_t xn, const double *next_tile,
                         double *scratch) noexcept nogil
    void (*inverse_tile)(const Shape *shape, const Field *field, double *tile,
                         const double *next_tile, double *scratch) noexcept nogil
    # Transform the row y, if it is `fresh`. Then, unless x is NULL, transform x, multiply it by y,
    # and go back. For a square, x is y and not fresh.
    void (*convolve_row)(const Shape *shape, const Field *field, double *x, double *y, bint fresh,
                         double root, double inverse_root, Py_ssize_t ahead,
                         double *scratch) noexcept nogil
    # From one tile for each prime, the mixed-radix digits of the terms in `row` of the lower half
    # of the result, digits[0][i][:tile_width], and in that of the upper half, digits[1][i].
    # Residues are then length / lanes times too large, which the weights must undo. Starts to
    # fetch those terms' places in `target`, which points to that of the tile's first term.
    void (*mixed_radix)(const Shape *shape, const Garner *garner, limb *(*digits)[MOST_PRIMES],
                        double **tiles, Py_ssize_t row, const limb *target) noexcept nogil


cdef inline Py_ssize_t half_rows(const Shape *shape) noexcept nogil:
    return shape.odd * shape.rows


cdef inline Py_ssize_t row_spacing(const Shape *shape) noexcept nogil:
    # The gap keeps the rows of a tile out of each other's cache sets.
    return shape.columns + shape.tile_width


cdef inline Py_ssize_t place_of(const Shape *shape, size_t row) noexcept nogil:
    # Where the sum of this row and its twin in the upper half lies, in doubles. Their difference
    # lies half a matrix on, negated if `row & shape.rows`.
    return (row % shape.odd * shape.rows + (row & (shape.rows - 1))) * row_spacing(shape)


cdef inline Py_ssize_t ntt_scratch(const Shape *shape) noexcept nogil:
    # Doubles that any one kernel call needs.
    return max(2 * shape.rows, 2 * shape.tile_width, shape.columns)
