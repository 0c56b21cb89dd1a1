"""The number-theoretic transform's kernels: from limbs, through tiles and rows, to digits."""
from cpython.pycapsule cimport PyCapsule_New
from libc.string cimport memcpy, memset

from _mparith.bits.contract cimport prefetch
from _mparith.bits.word cimport limb, trailing_zeros
from _mparith.kernels.lanes cimport LANES, load_words, splat_word, store_words, vword
from _mparith.kernels.ntt_table cimport (
    BOTH_HALVES, DIFFERENCES, MOST_PRIMES, SUMS, Field, Garner, Halves, NttKernels, Roots, Shape,
    half_rows, place_of, row_spacing,
)
from _mparith.kernels.reals cimport (
    FUSED, bits_of, mul_add_real, real_of, splat_real, sub_mul_real, vreal, where_negative,
)
from _mparith.kernels.residues cimport Prime, Weight, mul_mod, prime_of, reduce, weigh, weight_of


cdef enum:
    ROWS_AHEAD = 4


cdef inline vreal real_from_word(vword x, double unit) noexcept nogil:
    # x times a power of two. Needs x < 2**52.
    return real_of(x | bits_of(splat_real(unit * 2.0 ** 52))) - splat_real(unit * 2.0 ** 52)


cdef inline vreal residues_of(const limb *x, Prime m) noexcept nogil:
    # At most 0.50001.
    cdef vword words = load_words(x)
    cdef vreal low = real_from_word(words & splat_word(0xFFFFFFFFU), 1)
    if FUSED:  # then the quotient times p is never rounded, however large
        return reduce(real_from_word(words >> 32, 2.0 ** 32), m) + low
    return mul_mod(real_from_word(words >> 32, 1), splat_real(2.0 ** 32), m) + low


cdef inline const limb *padded(limb *spare, Py_ssize_t n, const limb *x,
                               Py_ssize_t xn) noexcept nogil:
    # The first n limbs of x[:xn], in `spare` if it has fewer.
    if xn >= n:
        return x
    memset(spare, 0, n * sizeof(limb))
    if xn > 0:
        memcpy(spare, x, xn * sizeof(limb))
    return spare


cdef void load_tile(const Shape *shape, double *tile, Halves halves, const limb *x, Py_ssize_t xn,
                    double p, limb *spare) noexcept nogil:
    cdef Prime m = prime_of(p)
    cdef Py_ssize_t row, i, width = shape.tile_width, rows = half_rows(shape)
    cdef Py_ssize_t half = rows * shape.columns, ahead = ROWS_AHEAD * shape.columns
    cdef const limb *lower
    cdef const limb *upper
    cdef vreal low, high, sign
    cdef vreal *sums
    cdef vreal *gaps
    for row in range(rows):
        sums = <vreal *>(tile + place_of(shape, row))
        if halves == BOTH_HALVES:
            gaps = sums + rows * row_spacing(shape) // LANES
        else:  # the half that is not wanted is dropped in scratch
            gaps = <vreal *>(spare + width)
            if halves == DIFFERENCES:
                sums, gaps = gaps, sums
        sign, lower = splat_real(-1 if row & shape.rows else 1), padded(spare, width, x, xn)
        if row + ROWS_AHEAD == rows:  # on to the top of the next tile
            ahead += width - half
        if xn > half:
            upper = padded(spare, width, x + half, xn - half)
            for i in range(width // LANES):
                prefetch(x + ahead + i * LANES)
                prefetch(x + ahead + half + i * LANES)
                low, high = residues_of(lower + i * LANES, m), residues_of(upper + i * LANES, m)
                sums[i], gaps[i] = low + high, (low - high) * sign
        else:
            for i in range(width // LANES):
                prefetch(x + ahead + i * LANES)
                low = residues_of(lower + i * LANES, m)
                sums[i], gaps[i] = low, low * sign
        x, xn = x + shape.columns, xn - shape.columns


cdef void transform_columns(const Shape *shape, const Field *field, double *tile, Halves halves,
                            const double *next_tile, double *heap, bint inverse) noexcept nogil:
    cdef const Roots *roots = &field.inverse if inverse else &field.forward
    cdef Walk walk
    cdef vreal *data = <vreal *>tile
    cdef int half, k, first = 0 if halves & SUMS else 1, stop = 2 if halves & DIFFERENCES else 1
    walk.m, walk.heaps[inverse], walk.heaps[not inverse] = prime_of(field.p), heap, NULL
    walk.width, walk.spacing = shape.tile_width // LANES, row_spacing(shape) // LANES
    walk.coming, walk.coming_rows = <const vreal *>next_tile, (stop - first) * half_rows(shape)
    fill_heap(heap, 2 * shape.rows, splat_real(1), roots, &walk.m)
    for half in range(first, stop):
        if not inverse:
            odd_pass(&walk, data, shape.rows, shape.odd, roots.odd_weights)
        for k in range(shape.odd):
            walk_block(&walk, data + k * shape.rows * walk.spacing, NULL, shape.rows, 2 + half)
        if inverse:
            odd_pass(&walk, data, shape.rows, shape.odd, roots.odd_weights)
        data += half_rows(shape) * walk.spacing


cdef void forward_tile(const Shape *shape, const Field *field, double *tile, Halves halves,
                       const limb *x, Py_ssize_t xn, const double *next_tile,
                       double *scratch) noexcept nogil:
    load_tile(shape, tile, halves, x, xn, field.p, <limb *>scratch)
    transform_columns(shape, field, tile, halves, next_tile, scratch, False)


cdef void inverse_tile(const Shape *shape, const Field *field, double *tile,
                       const double *next_tile, double *scratch) noexcept nogil:
    transform_columns(shape, field, tile, BOTH_HALVES, next_tile, scratch, True)


cdef void fill_row_heap(double *heap, Py_ssize_t vectors, double root, const Roots *roots,
                        const Prime *m) noexcept nogil:
    cdef vreal power = splat_real(root)
    for _ in range(trailing_zeros(LANES)):
        power = mul_mod(power, power, m[0])
    fill_heap(heap, vectors, power, roots, m)


cdef void convolve_row(const Shape *shape, const Field *field, double *x, double *y, bint fresh,
                       double root, double inverse_root, Py_ssize_t ahead,
                       double *scratch) noexcept nogil:
    cdef Py_ssize_t vectors = shape.columns // LANES
    cdef Walk walk
    walk.m, walk.heaps[0], walk.heaps[1] = prime_of(field.p), scratch, NULL
    walk.width, walk.spacing, walk.coming_rows, walk.ahead = 1, 1, 0, ahead // LANES
    fill_row_heap(scratch, vectors, root, &field.forward, &walk.m)
    if fresh:
        walk_block(&walk, <vreal *>y, NULL, vectors, 1)
    if x:
        walk.heaps[1] = scratch + vectors
        fill_row_heap(scratch + vectors, vectors, inverse_root, &field.inverse, &walk.m)
        walk_block(&walk, <vreal *>x, <vreal *>y, vectors, 1)


cdef inline vword least_residue(vreal x, Prime m) noexcept nogil:
    # Needs x below 1.
    cdef vreal two_to_52 = splat_real(2.0 ** 52)
    return bits_of(x + (two_to_52 + where_negative(x, m.p))) ^ bits_of(two_to_52)


cdef inline void find_digits(const Shape *shape, const Garner *garner, int i,
                             limb *(*digits)[MOST_PRIMES], const double *tile, Py_ssize_t row,
                             Py_ssize_t following, const limb *target) noexcept nogil:
    cdef Prime m = prime_of(garner.p[i])
    cdef const vreal *sums = <const vreal *>tile
    cdef const vreal *gaps = sums + half_rows(shape) * row_spacing(shape) // LANES
    cdef vreal digit, sign = splat_real(-1 if row & shape.rows else 1)
    cdef Weight weights[MOST_PRIMES]
    cdef vreal held[2]
    cdef vword *found[2][MOST_PRIMES]
    cdef Py_ssize_t k, count = shape.tile_width // LANES
    cdef int half, j
    for j in range(i + 1):
        weights[j] = weight_of(garner.weights[i][j], True, m)
        found[0][j], found[1][j] = <vword *>digits[0][j], <vword *>digits[1][j]
    target += (row + (i - 1) * half_rows(shape)) * shape.columns
    held[0] = held[1] = splat_real(0)  # a digit is finished a turn late, when its sum is ready
    for k in range(count):
        prefetch(sums + k + following)
        prefetch(gaps + k + following)
        if i == 1 or i == 2:  # one half each
            prefetch(target + k * LANES)
        for half in range(2):
            digit = (sub_mul_real(sign, gaps[k], sums[k]) if half
                     else mul_add_real(sign, gaps[k], sums[k]))
            digit = weigh(digit, weights[i], m)
            for j in range(i):
                digit = digit + weigh(real_from_word(found[half][j][k], 1), weights[j], m)
            if k:
                found[half][i][k - 1] = least_residue(reduce(held[half], m) if i else held[half], m)
            held[half] = digit
    for half in range(2):
        found[half][i][count - 1] = least_residue(reduce(held[half], m) if i else held[half], m)


cdef void mixed_radix(const Shape *shape, const Garner *garner, limb *(*digits)[MOST_PRIMES],
                      double **tiles, Py_ssize_t row, const limb *target) noexcept nogil:
    cdef Py_ssize_t at = place_of(shape, row), following = (place_of(shape, row + 1) - at) // LANES
    find_digits(shape, garner, 0, digits, tiles[0] + at, row, following, target)
    find_digits(shape, garner, 1, digits, tiles[1] + at, row, following, target)
    find_digits(shape, garner, 2, digits, tiles[2] + at, row, following, target)
    if garner.primes > 3:
        find_digits(shape, garner, 3, digits, tiles[3] + at, row, following, target)


cdef NttKernels ntt_kernels = NttKernels(LANES, forward_tile, inverse_tile, convolve_row,
                                         mixed_radix)
ntt_table = PyCapsule_New(&ntt_kernels, NULL, NULL)
