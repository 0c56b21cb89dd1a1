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
"""
from libc.stdint cimport uint8_t

from _mparith.bits.word cimport limb


cdef struct FftKernels:
    int lanes
    # data = the first `groups` * 8 balanced digits of `source`, then zeros. Needs a zero byte
    # before the source, and 32 readable bytes after the last group starts.
    void (*split)(double *data, Py_ssize_t n, const uint8_t *source, Py_ssize_t groups,
                  int bits) noexcept nogil
    void (*forward)(double *data, Py_ssize_t n, const double *twiddles) noexcept nogil
    # data = n * data * other modulo x**n - i. `other` is transformed, or NULL for a square.
    void (*convolve)(double *data, const double *other, Py_ssize_t n,
                     const double *twiddles) noexcept nogil
    # Divide by n, round, and carry. The sum, in two's complement, replaces the first
    # n * bits / 32 + 1 limbs of data. Needs JOIN_SLACK more limbs than that in `spare`.
    void (*join)(double *data, Py_ssize_t n, int bits, limb *spare) noexcept nogil

cdef enum:
    JOIN_SLACK = 72
    ODD_CONSTANTS = 16


cdef inline int pass_radix(Py_ssize_t n, int lanes) noexcept nogil:
    # For a block of n > lanes**2 points, where n is a power of two times 1, 3, 5 or 7.
    cdef size_t leaves = <size_t>n // (lanes * lanes), lowest = leaves & -leaves
    if leaves != lowest:
        return 3 if leaves == 3 * lowest else 5 if leaves == 5 * lowest else 7
    if leaves & <size_t>0x5555555555555555ULL:
        return 4
    return 8 if lanes == 8 and leaves >= 8 else 2  # radix 8 needs 32 registers


cdef inline int twiddle_room(int radix) noexcept nogil:
    return 8 if radix <= 4 else 16
