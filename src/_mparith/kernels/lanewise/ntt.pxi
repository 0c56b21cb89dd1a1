"""The number-theoretic transform, in radix 4 and without bit reversal.

Twiddles are made as they are needed, since tables would be as large as the data. They go in a
*heap*: entry 1 splits the whole block, and entries 2t and 2t + 1 split the halves of block t.
Along a level, each bit of t multiplies the twiddle by a fixed root of unity.
"""
from cpython.pycapsule cimport PyCapsule_New
from libc.string cimport memcpy

from _mparith.bits.contract cimport prefetch
from _mparith.bits.word cimport limb, trailing_zeros
from _mparith.kernels.lanes cimport LANES, load_words, splat_word, store_words, vword
from _mparith.kernels.ntt_table cimport Field, Garner, NttKernels, Roots, Shape
from _mparith.kernels.reals cimport (
    FUSED, bits_of, real_of, splat_real, transpose, vreal, where_negative,
)
from _mparith.kernels.residues cimport (
    Prime, dft_odd, forward_2, forward_4, inverse_2, inverse_4, mul_mod, reduce,
)


cdef enum:
    CACHED_BYTES = 16384  # a block this small is done a level at a time
    ROWS_AHEAD = 4

cdef enum RowJob:
    ROW_FORWARD
    ROW_PRODUCT
    ROW_SQUARE


cdef inline Prime prime_of(double p) noexcept nogil:
    return Prime(splat_real(p), splat_real(1 / p))


cdef inline vreal first_of_level(const double *steps, Prime m) noexcept nogil:
    # Lane t is the product of steps[k] over the bits k of t.
    cdef vreal level = splat_real(1)
    cdef double factors[LANES]
    cdef int bit, t
    for bit in range(trailing_zeros(LANES)):
        for t in range(LANES):
            factors[t] = steps[bit] if t >> bit & 1 else 1
        level = mul_mod(level, real_of(load_words(factors)), m)
    return level


cdef inline void extend_level(vreal *level, Py_ssize_t count, const double *steps,
                              Prime m) noexcept nogil:
    # From level[0] to `count` twiddles.
    cdef Py_ssize_t i, done = 1
    while done * LANES < count:
        for i in range(done):
            level[done + i] = mul_mod(level[i], splat_real(steps[trailing_zeros(done * LANES)]), m)
        done *= 2


cdef void fill_heap(double *heap, Py_ssize_t blocks, vreal deepest, const Roots *roots,
                    double p) noexcept nogil:
    # For a split into `blocks`, given the first twiddle of the last level.
    cdef Prime m = prime_of(p)
    cdef const double *steps = &roots.of_order[2]
    cdef vreal unit_level = first_of_level(steps, m), level
    cdef Py_ssize_t count = blocks // 2
    while count:
        level = mul_mod(unit_level, deepest, m)
        if count >= LANES:
            (<vreal *>(heap + count))[0] = level
            extend_level(<vreal *>(heap + count), count, steps, m)
        else:
            memcpy(heap + count, &level, count * sizeof(double))
        deepest, count = mul_mod(deepest, deepest, m), count // 2


cdef inline void pass_2(vreal *data, Py_ssize_t half, double twiddle, Prime m,
                        bint inverse) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(half):
        if inverse:
            inverse_2(data + i, data + half + i, splat_real(twiddle), m)
        else:
            forward_2(data + i, data + half + i, splat_real(twiddle), m)


cdef inline void pass_4(vreal *data, Py_ssize_t quarter, Py_ssize_t blocks, const double *heap,
                        Py_ssize_t node, Prime m, bint inverse) noexcept nogil:
    cdef vreal v[4]
    cdef vreal w1, w2, w3
    cdef Py_ssize_t i, t
    cdef int j
    for t in range(node * blocks, (node + 1) * blocks):
        w1, w2, w3 = splat_real(heap[t]), splat_real(heap[2 * t]), splat_real(heap[2 * t + 1])
        for i in range(quarter):
            for j in range(4):
                v[j] = data[i + j * quarter]
            if inverse:
                inverse_4(v, w1, w2, w3, m)
            else:
                forward_4(v, w1, w2, w3, m)
            for j in range(4):
                data[i + j * quarter] = v[j]
        data += 4 * quarter


cdef inline int first_radix(Py_ssize_t n, Py_ssize_t stop) noexcept nogil:
    return 2 if (trailing_zeros(n) - trailing_zeros(stop)) & 1 else 4


cdef void split_blocks(vreal *data, Py_ssize_t n, Py_ssize_t stop, const double *heap,
                       Py_ssize_t node, double p) noexcept nogil:
    # From one block of n vectors to blocks of `stop`.
    cdef Prime m = prime_of(p)
    cdef Py_ssize_t k, blocks = 1
    while n > stop:
        if blocks > 1 and n * blocks * sizeof(vreal) > CACHED_BYTES:
            for k in range(blocks):
                split_blocks(data + k * n, n, stop, heap, node * blocks + k, p)
            return
        if first_radix(n, stop) == 2:
            n, blocks = n // 2, 2
            pass_2(data, n, heap[node], m, False)
        else:
            pass_4(data, n // 4, blocks, heap, node, m, False)
            n, blocks = n // 4, blocks * 4


cdef void merge_blocks(vreal *data, Py_ssize_t n, Py_ssize_t stop, const double *heap,
                       Py_ssize_t node, double p) noexcept nogil:
    cdef Prime m = prime_of(p)
    cdef Py_ssize_t k, radix = first_radix(n, stop)
    if n > stop and n * sizeof(vreal) > CACHED_BYTES:
        for k in range(radix):
            merge_blocks(data + k * (n // radix), n // radix, stop, heap, node * radix + k, p)
        stop = n // radix
    while 4 * stop <= n:
        pass_4(data, stop, n >> trailing_zeros(4 * stop), heap, node, m, True)
        stop *= 4
    if stop < n:
        pass_2(data, stop, heap[node], m, True)


cdef inline void fixed_odd_pass(vreal *data, Py_ssize_t stride, int radix, const double *halves,
                                Prime m) noexcept nogil:
    cdef vreal v[7]
    cdef Py_ssize_t i
    cdef int j
    for i in range(stride):
        for j in range(radix):
            v[j] = data[i + j * stride]
        dft_odd(v, radix, halves, m)
        for j in range(radix):
            data[i + j * stride] = v[j]


cdef void odd_pass(vreal *data, Py_ssize_t stride, int radix, const double *halves,
                   double p) noexcept nogil:
    if radix == 3:
        fixed_odd_pass(data, stride, 3, halves, prime_of(p))
    elif radix == 5:
        fixed_odd_pass(data, stride, 5, halves, prime_of(p))
    elif radix == 7:
        fixed_odd_pass(data, stride, 7, halves, prime_of(p))


cdef void transform_columns(const Shape *shape, const Field *field, vreal *tile,
                            bint inverse) noexcept nogil:
    cdef const Roots *roots = &field.inverse if inverse else &field.forward
    cdef Py_ssize_t width = shape.tile_width // LANES, block = shape.rows * width
    cdef double *heap = <double *>(tile + shape.odd * block)
    cdef int k
    if not inverse:
        odd_pass(tile, block, shape.odd, roots.halves, field.p)
    for k in range(shape.odd):
        fill_heap(heap, shape.rows, splat_real(roots.of_block[k]), roots, field.p)
        if inverse:
            merge_blocks(tile + k * block, block, width, heap, 1, field.p)
        else:
            split_blocks(tile + k * block, block, width, heap, 1, field.p)
    if inverse:
        odd_pass(tile, block, shape.odd, roots.halves, field.p)


cdef inline vreal real_from_word(vword x) noexcept nogil:
    # Needs x < 2**52.
    return real_of(x | bits_of(splat_real(2.0 ** 52))) - splat_real(2.0 ** 52)


cdef inline vreal residue_of(vword x, Prime m) noexcept nogil:
    cdef vreal high = real_from_word(x >> 32), low = real_from_word(x & splat_word(0xFFFFFFFFU))
    if FUSED:  # then the quotient times p is never rounded, however large
        return reduce(high * splat_real(2.0 ** 32), m) + low
    return mul_mod(high, splat_real(2.0 ** 32), m) + low


cdef void forward_tile(const Shape *shape, const Field *field, double *data, const limb *x,
                       Py_ssize_t xn, Py_ssize_t first, double *scratch) noexcept nogil:
    cdef Prime m = prime_of(field.p)
    cdef Py_ssize_t columns = shape.columns, width = shape.tile_width, row, column, i
    cdef vreal *tile = <vreal *>scratch
    cdef vword partial
    for row in range(shape.odd * shape.rows):
        for column in range(width // LANES):
            i = row * columns + first + column * LANES
            if i + LANES <= xn:
                prefetch(x + i + ROWS_AHEAD * columns)
                tile[0] = residue_of(load_words(x + i), m)
            elif i >= xn:
                tile[0] = splat_real(0)
            else:
                partial = splat_word(0)
                memcpy(&partial, x + i, (xn - i) * sizeof(limb))
                tile[0] = residue_of(partial, m)
            tile += 1
    tile = <vreal *>scratch
    transform_columns(shape, field, tile, False)
    for row in range(shape.odd * shape.rows):
        for column in range(width // LANES):
            i = row * columns + first + column * LANES
            prefetch(data + i + ROWS_AHEAD * columns)
            store_words(data + i, bits_of(tile[0]))
            tile += 1


cdef void inverse_tile(const Shape *shape, const Field *field, double *z, Py_ssize_t zn,
                       const double *data, Py_ssize_t first, double *scratch) noexcept nogil:
    cdef Py_ssize_t columns = shape.columns, width = shape.tile_width, row, column, i
    cdef vreal *tile = <vreal *>scratch
    for row in range(shape.odd * shape.rows):
        for column in range(width // LANES):
            i = row * columns + first + column * LANES
            prefetch(data + i + ROWS_AHEAD * columns)
            tile[0] = real_of(load_words(data + i))
            tile += 1
    tile = <vreal *>scratch
    transform_columns(shape, field, tile, True)
    for row in range(shape.odd * shape.rows):
        for column in range(width // LANES):
            i = row * columns + first + column * LANES
            if i + LANES <= zn:
                prefetch(z + i + ROWS_AHEAD * columns)
                store_words(z + i, bits_of(tile[0]))
            elif i < zn:
                memcpy(z + i, tile, (zn - i) * sizeof(double))
            tile += 1


cdef vreal *row_twiddles(double *heap, Py_ssize_t vectors, double root, const Roots *roots,
                         double p) noexcept nogil:
    # Fills the heap down to blocks of one vector. Returns the first twiddle of the very last level
    # inside each of those blocks, from which `leaf` makes the others.
    cdef Prime m = prime_of(p)
    cdef vreal *last = <vreal *>(heap + vectors)
    cdef const double *steps = &roots.of_order[trailing_zeros(LANES) + 1]
    cdef vreal power = splat_real(root)
    last[0] = mul_mod(first_of_level(steps, m), power, m)
    extend_level(last, vectors, steps, m)
    for _ in range(trailing_zeros(LANES)):
        power = mul_mod(power, power, m)
    fill_heap(heap, vectors, power, roots, p)
    return last


cdef inline void leaf(vreal *v, vreal last, const Roots *roots, Prime m,
                      bint inverse) noexcept nogil:
    # The last levels, on transposed vectors: each lane is a block, with a heap of its own.
    cdef vreal w[8]
    cdef int j
    w[LANES // 2] = last
    if LANES == 8:
        w[2] = mul_mod(w[4], w[4], m)
        w[5] = mul_mod(w[4], splat_real(roots.of_order[2]), m)
        w[6] = mul_mod(w[4], splat_real(roots.of_order[3]), m)
        w[7] = mul_mod(w[6], splat_real(roots.of_order[2]), m)
    if LANES >= 4:
        w[1] = mul_mod(w[2], w[2], m)
        w[3] = mul_mod(w[2], splat_real(roots.of_order[2]), m)

    if LANES != 4 and not inverse:
        for j in range(LANES // 2):
            forward_2(v + j, v + j + LANES // 2, w[1], m)
    for j in range(LANES // 4, LANES // 2 if LANES >= 4 else 0):
        if inverse:
            inverse_4(v + 4 * j - LANES, w[j], w[2 * j], w[2 * j + 1], m)
        else:
            forward_4(v + 4 * j - LANES, w[j], w[2 * j], w[2 * j + 1], m)
    if LANES != 4 and inverse:
        for j in range(LANES // 2):
            inverse_2(v + j, v + j + LANES // 2, w[1], m)


cdef inline void transform_row(RowJob job, const Shape *shape, const Field *field, vreal *row,
                               const vreal *other, double root, double *heap) noexcept nogil:
    cdef Prime m = prime_of(field.p)
    cdef Py_ssize_t i, vectors = shape.columns // LANES
    cdef vreal *last = row_twiddles(heap, vectors, root, &field.forward, field.p)
    cdef vreal v[8]
    cdef vreal factor
    cdef int j
    split_blocks(row, vectors, 1, heap, 1, field.p)
    for i in range(vectors // LANES):
        for j in range(LANES):
            v[j] = row[i * LANES + j]
        transpose(v)
        leaf(v, last[i], &field.forward, m, False)
        for j in range(LANES):
            # One factor is reduced, so a product is below 0.81.
            factor = other[i * LANES + j] if job == ROW_PRODUCT else reduce(v[j], m)
            row[i * LANES + j] = factor if job == ROW_FORWARD else mul_mod(v[j], factor, m)


cdef void forward_row(const Shape *shape, const Field *field, double *row, double root,
                      double *scratch) noexcept nogil:
    transform_row(ROW_FORWARD, shape, field, <vreal *>row, NULL, root, scratch)


cdef void convolve_row(const Shape *shape, const Field *field, double *data, const double *other,
                       double root, double inverse_root, double *heap) noexcept nogil:
    cdef vreal *row = <vreal *>data
    if other:
        transform_row(ROW_PRODUCT, shape, field, row, <const vreal *>other, root, heap)
    else:
        transform_row(ROW_SQUARE, shape, field, row, NULL, root, heap)
    cdef Prime m = prime_of(field.p)
    cdef Py_ssize_t i, vectors = shape.columns // LANES
    cdef vreal *last = row_twiddles(heap, vectors, inverse_root, &field.inverse, field.p)
    cdef vreal v[8]
    cdef int j
    for i in range(vectors // LANES):
        for j in range(LANES):
            v[j] = row[i * LANES + j]
        leaf(v, last[i], &field.inverse, m, True)
        transpose(v)
        for j in range(LANES):
            row[i * LANES + j] = v[j]
    merge_blocks(row, vectors, 1, heap, 1, field.p)


cdef void mixed_radix(const Garner *garner, limb **digits, double **residues,
                      Py_ssize_t n) noexcept nogil:
    cdef vreal two_to_52 = splat_real(2.0 ** 52), digit
    cdef Prime m
    cdef Py_ssize_t k
    cdef int i, j
    for i in range(garner.primes):
        m = prime_of(garner.p[i])
        for k in range(n // LANES):
            digit = mul_mod(real_of(load_words(residues[i] + k * LANES)),
                            splat_real(garner.weights[i][i]), m)
            for j in range(i):
                digit = digit + mul_mod(real_from_word(load_words(digits[j] + k * LANES)),
                                        splat_real(garner.weights[i][j]), m)
            digit = reduce(digit, m)
            digit = digit + where_negative(digit, m.p)
            store_words(digits[i] + k * LANES, bits_of(digit + two_to_52) ^ bits_of(two_to_52))


cdef NttKernels ntt_kernels = NttKernels(forward_tile, inverse_tile, forward_row, convolve_row,
                                         mixed_radix)
ntt_table = PyCapsule_New(&ntt_kernels, NULL, NULL)
