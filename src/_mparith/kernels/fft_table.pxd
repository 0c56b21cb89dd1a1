"""The complex FFT's kernels, and the shape of a transform. docs/transforms.md has the analysis.

A transform of n points holds 2n digits: digit j is the real part of point j, and digit n + j its
imaginary part. In memory, a vector of real parts alternates with one of imaginary parts.

A *block* is a polynomial modulo x**n - z. A pass of radix r multiplies its r parts by the powers
of a twiddle w, with w**r = z, and applies the DFT of order r. That leaves r blocks, modulo
x**(n / r) - w * exp(2 pi i k / r). The whole starts from z = i.

A *leaf* is a block of lanes**2 points. It takes two passes of radix `lanes`, with a transposition
between them, so that in the second each lane is a block of its own.

The twiddle table follows the blocks, parents first. A pass has w**j at [2j - 2] and [2j - 1], in
`twiddle_room` doubles; a leaf's second pass has a vector in place of each of those doubles. The
table starts with the cosines and sines of the odd DFT, laid out like a pass of radix 8.

A long transform is a matrix, stored by rows. Its first passes, done a *tile* of adjacent columns at
a time, leave each row a block. A *twist* then multiplies point j of a row by w**j, where
w**ROW_POINTS = z / i. That makes every row a block modulo x**ROW_POINTS - i, so all share one
short table. A row's twist is stored as w**j for j < TWIST_STEP, in vectors like the data, and then
w**(j * TWIST_STEP) in pairs.
"""
from libc.stdint cimport int64_t, uint8_t

from _mparith.bits.word cimport limb


cdef struct FftKernels:
    int lanes
    # `source` has `groups` of 8 balanced digits, then zeros. Its first n digits go to the real
    # parts, and n from group `upper` on to the imaginary ones. Needs the byte before the source,
    # and 32 readable bytes after the last group starts.
    void (*split)(double *data, Py_ssize_t n, const uint8_t *source, Py_ssize_t groups,
                  Py_ssize_t upper, int bits) noexcept nogil
    # These two also start to fetch the n points that lie `ahead` points on, which need not exist.
    void (*forward)(double *data, Py_ssize_t n, const double *twiddles,
                    Py_ssize_t ahead) noexcept nogil
    # data = n * data * other modulo x**n - i. `other` is transformed, or NULL for a square.
    void (*convolve)(double *data, const double *other, Py_ssize_t n, const double *twiddles,
                     Py_ssize_t ahead) noexcept nogil
    # Divide by n, round, and carry. The sum, in two's complement, replaces the first
    # n * bits / 32 + 1 limbs of data. Needs JOIN_SLACK more limbs than that in `spare`.
    void (*join)(double *data, Py_ssize_t n, int bits, limb *spare) noexcept nogil

    # The passes that a tile takes part in, or their inverses.
    void (*transform_tile)(double *data, Py_ssize_t rows, const double *twiddles,
                           bint inverse) noexcept nogil
    void (*twist_row)(double *data, const double *twist, bint inverse) noexcept nogil
    # `join` for one row of a tile, dividing by `points`. The real and the imaginary digits are
    # summed apart, into TILE_WIDTH * bits / 64 limbs each and a signed carry each.
    void (*join_halves)(double *data, Py_ssize_t points, int bits, limb *spare,
                        int64_t *carries) noexcept nogil

cdef enum:
    ROW_POINTS = 4096
    ROW_STRIDE = ROW_POINTS + 64  # keeps the rows of a tile out of each other's cache sets
    TILE_WIDTH = 256
    TWIST_STEP = 64
    TWIST_ROOM = 2 * (TWIST_STEP + ROW_POINTS // TWIST_STEP)
    JOIN_SLACK = 72
    ODD_CONSTANTS = 16


cdef inline int pass_radix(size_t parts, int lanes) noexcept nogil:
    # For a block of this many leaves, or rows: above 1, and a power of two times 1, 3, 5 or 7.
    cdef size_t lowest = parts & -parts
    if parts != lowest:
        return 3 if parts == 3 * lowest else 5 if parts == 5 * lowest else 7
    if parts & <size_t>0x5555555555555555ULL:
        return 4
    return 8 if lanes == 8 and parts >= 8 else 2  # radix 8 needs 32 registers


cdef inline int twiddle_room(int radix) noexcept nogil:
    return 8 if radix <= 4 else 16
