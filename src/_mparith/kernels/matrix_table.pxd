"""The kernels of exact linear algebra, which keep integers in doubles.

Every integer of at most 2**53 is a double. So a sum of products is exact, in any order and fused or
not, if the magnitudes of its terms add up to no more. Each caller shows that they do.

A *plane* is a matrix of doubles, or of 64-bit sums, stored by rows. Kernels work on whole vectors,
so a row must be padded to a multiple of `lanes`. A number is *reduced* modulo p if its magnitude is
at most p / 2 + 4. A *digit* of w bits has a magnitude of at most 2**(w - 1).

Each kernel sets the rounding mode that it needs.
"""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb


cdef enum:
    # DEPTH products of reduced numbers, a reduced number and p add up to less than 2**53.
    DEPTH = 256
    PRIME_CAP = 11_863_000
    STRIP_VECTORS = 4

cdef struct Grid:
    # A borrowed matrix of integers. Each is `width` limbs, lowest first.
    limb *items
    Py_ssize_t rows
    Py_ssize_t columns
    Py_ssize_t row_step  # in limbs
    Py_ssize_t column_step
    Py_ssize_t width
    bint is_signed  # whether they are in two's complement
    int64_t bits  # -2**bits <= each < 2**bits

cdef struct Modulo:
    double p
    double inverse  # 1 / p, rounded in any direction

cdef struct Planes:
    # Row i of plane d starts at data[i * row_step + d * plane_step].
    double *data
    Py_ssize_t row_step
    Py_ssize_t plane_step
    Py_ssize_t count
    int bits  # if they hold digits or sums of them: plane d counts 2**(d * bits) times

cdef enum Merge:
    REPLACE_REALS
    ADD_REALS
    SUBTRACT_REALS
    REPLACE_WORDS  # c is then a plane of 64-bit sums
    ADD_WORDS

cdef struct Gemm:
    # Merge a * b into c, `depth` terms at a time, where a is m by k and b is k by n. Needs k >= 1.
    Merge merge
    double *c
    Py_ssize_t c_step
    const double *a
    Py_ssize_t a_row_step
    Py_ssize_t a_column_step
    const double *b
    Py_ssize_t b_step
    Py_ssize_t m
    Py_ssize_t n
    Py_ssize_t k
    Py_ssize_t depth  # at most DEPTH
    # Unless this is NULL, each merge leaves row i reduced by moduli[i * moduli_step].
    const Modulo *moduli
    Py_ssize_t moduli_step

cdef struct MatrixKernels:
    int lanes
    void (*gemm)(const Gemm *job) noexcept nogil
    # A row times a matrix waits for memory, so this takes one of floats, in *strips*: each is k
    # rows of STRIP_VECTORS vectors. With a modulo, c = x[:k] * strips, reduced; else that is
    # subtracted.
    void (*times_strips)(double *c, const double *x, Py_ssize_t k, const float *strips,
                         Py_ssize_t count, const Modulo *modulo) noexcept nogil
    # Write the digits of x, to the first `room` places in each row: x.columns, or whole vectors.
    # Needs digits of at most 51 bits, and more than x.bits in all.
    void (*split)(const Planes *digits, Py_ssize_t room, const Grid *x) noexcept nogil
    # z = the total of the sums, modulo B**z.width. Needs them to be at most 2**62.
    void (*join)(const Grid *z, const Planes *sums) noexcept nogil
    # z[:n] = x[:n] * factor, reduced. Needs both reduced or below p.
    void (*scale)(double *z, const double *x, Py_ssize_t n, int64_t factor,
                  const Modulo *modulo) noexcept nogil
    # Given a reduced row 0, make each later row of powers.count the one before it times
    # 2**powers.bits, reduced. Column j is modulo moduli[j]. Needs at most 30 bits.
    void (*powers)(const Planes *powers, const Modulo *moduli, Py_ssize_t n) noexcept nogil
    # In one row of n: write to the plane after the last an integer near the sum of plane i over
    # moduli[i]. It is the nearest, unless that sum is within 2**-20 of a tie.
    void (*sum_fractions)(const Planes *residues, const Modulo *moduli, Py_ssize_t n) noexcept nogil
    # In one row of n: divide the total of the planes by p, which must go into it, and leave the
    # quotient, reduced, in residues[:n]. Each plane, plus a reduced number times 2**bits, plus p,
    # must be at most 2**53; it is left below 2**30. Without `divide`, only find the residues.
    void (*divide_out)(double *residues, const Planes *x, Py_ssize_t n, const Modulo *modulo,
                       bint divide) noexcept nogil

    # Merge a * b into c modulo the word m > 1, where merges are as for reals, and c holds least
    # residues. Needs entries of a and b from 0 to below 2**(the bits of m - 1), k >= 1, and rows of
    # b and c of at least `lanes` words side by side. If k is 1, c may be b.
    void (*multiply_words)(Merge merge, const Grid *c, const Grid *a, const Grid *b,
                           limb m) noexcept nogil
    # c = a * b, for at least `lanes` columns, where every entry and every term fits in a signed
    # word. So must the sums, unless `long_sums`; then k < 2**31.
    void (*multiply_short)(const Grid *c, const Grid *a, const Grid *b,
                           bint long_sums) noexcept nogil
    # For n >= `lanes` entries side by side, of one or two limbs: found[j] is the bits in which limb
    # j of any differs from its sign, and found[2] is whether any is negative.
    void (*scan_entries)(limb *found, const limb *x, Py_ssize_t n, int width,
                         bint is_signed) noexcept nogil

    # The rest work on the *points* of fft_table.pxd, a pair of vectors at a time.

    # z[i * z_step] = x[i * x_step] * sign, for n such pairs. Steps are in doubles.
    void (*copy_points)(double *z, Py_ssize_t z_step, const double *x, Py_ssize_t x_step,
                        Py_ssize_t n, int sign) noexcept nogil
    # c = a times the transpose of b, in matrices of pairs, of which only c has gaps between rows.
    void (*multiply_points)(double *c, Py_ssize_t c_step, const double *a, const double *b,
                            Py_ssize_t m, Py_ssize_t n, Py_ssize_t k) noexcept nogil
    # Every other vector of `parts`, n parts in all, = the terms of a row from `first` on, and then
    # zeros. With a modulo they are reduced. Needs terms of at most 50 bits.
    void (*load_parts)(double *parts, Py_ssize_t n, const Grid *x, Py_ssize_t first,
                       const Modulo *modulo) noexcept nogil
    # The other way: those parts over `points`, rounded; with a modulo, their least residues.
    void (*store_parts)(const Grid *z, Py_ssize_t first, const double *parts, Py_ssize_t n,
                        Py_ssize_t points, const Modulo *modulo) noexcept nogil
