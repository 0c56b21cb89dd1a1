"""The passes of a number-theoretic transform: depth first, in radix 4 and without bit reversal.

Twiddles are made as they are needed, since tables would be as large as the data. They go in a
*heap*: entry 1 splits the whole block, and entries 2t and 2t + 1 split the halves of block t.
Along a level, each bit of t multiplies the twiddle by a fixed root of unity.
"""
from libc.string cimport memcpy

from _mparith.bits.contract cimport prefetch
from _mparith.bits.word cimport trailing_zeros
from _mparith.kernels.lanes cimport LANES, load_words
from _mparith.kernels.ntt_table cimport Roots
from _mparith.kernels.reals cimport real_of, splat_real, vreal
from _mparith.kernels.residues cimport (
    Prime, Weight, begin_4, dft_odd, end_4, forward_2, inverse_2, join_dot, mul_mod, reduce,
    split_dot, weigh, weight_of,
)


cdef enum:
    CACHED_BYTES = 32768  # a block of a row this small is done a level at a time
    LEAVES_AT_ONCE = 32

cdef struct Walk:
    # A transform of *units*: the single vectors of a row, or the rows of a tile.
    Prime m
    const double *heaps[2]  # forward and inverse; NULL leaves that direction out
    Py_ssize_t width  # of a unit, in vectors
    Py_ssize_t spacing  # from one unit to the next
    # Arithmetic hides the wait for what comes next: a tile's passes fetch this many rows of
    # another, and a row's products fetch what lies `ahead` vectors on.
    const vreal *coming
    Py_ssize_t coming_rows
    Py_ssize_t ahead


cdef void fill_heap(double *heap, Py_ssize_t blocks, vreal deepest, const Roots *roots,
                    const Prime *prime) noexcept nogil:
    # For a split into `blocks`, given the first twiddle of the last level.
    cdef Prime m = prime[0]
    cdef vreal first
    cdef Weight step
    cdef vreal *level
    cdef Py_ssize_t i, done, count = blocks // 2
    while count:
        first = reduce(mul_mod(real_of(load_words(roots.of_level)), deepest, m), m)
        level, done = <vreal *>(heap + count), 1
        if count >= LANES:
            level[0] = first
        else:
            memcpy(heap + count, &first, count * sizeof(double))
        while done * LANES < count:
            step = weight_of(roots.of_order[2 + trailing_zeros(done * LANES)], True, m)
            for i in range(done):
                level[done + i] = reduce(weigh(level[i], step, m), m)
            done *= 2
        deepest, count = mul_mod(deepest, deepest, m), count // 2


cdef inline const vreal *row_to_fetch(Walk *walk, const vreal *otherwise) noexcept nogil:
    if not walk.coming_rows:
        return otherwise
    walk.coming, walk.coming_rows = walk.coming + walk.spacing, walk.coming_rows - 1
    return walk.coming - walk.spacing


cdef inline void read_twiddles(Weight *w, const double *heap, Py_ssize_t t, bint reused,
                               Prime m) noexcept nogil:
    w[0] = weight_of(heap[t], reused, m)
    w[1], w[2] = weight_of(heap[2 * t], reused, m), weight_of(heap[2 * t + 1], reused, m)


cdef inline void run_4(Walk *walk, vreal *v, Py_ssize_t gap, Py_ssize_t count, Py_ssize_t t,
                       bint across, bint inverse) noexcept nogil:
    # Butterflies side by side in block t, or at one place `across` the blocks from t on.
    cdef Prime m = walk.m
    cdef const double *heap = walk.heaps[inverse]
    cdef Py_ssize_t step = 4 * gap if across else 1
    cdef const vreal *coming = row_to_fetch(walk, v)
    cdef Py_ssize_t second = row_to_fetch(walk, coming) - coming
    cdef vreal held[2]
    cdef vreal next_held[2]
    cdef Weight w[6]  # this butterfly's, and the next one's
    read_twiddles(w, heap, t, not across, m)
    begin_4(held, v, gap, w, m, inverse)
    for _ in range(count - 1):
        if across:
            read_twiddles(w, heap, t, False, m)
            read_twiddles(w + 3, heap, t + 1, False, m)
        else:
            prefetch(coming)
            prefetch(coming + second)
        begin_4(next_held, v + step, gap, w + 3 * across, m, inverse)
        end_4(v, gap, held, w, m, inverse)
        v, t, coming, held[0], held[1] = v + step, t + 1, coming + 1, next_held[0], next_held[1]
    if across:
        read_twiddles(w, heap, t, False, m)
    else:
        prefetch(coming)
        prefetch(coming + second)
    end_4(v, gap, held, w, m, inverse)


cdef inline void run_2(Walk *walk, vreal *v, Py_ssize_t gap, Py_ssize_t count, Py_ssize_t t,
                       bint inverse) noexcept nogil:
    cdef Prime m = walk.m
    cdef Weight w = weight_of(walk.heaps[inverse][t], True, m)
    cdef const vreal *coming = row_to_fetch(walk, v)
    cdef Py_ssize_t i
    for i in range(count):
        prefetch(coming + i)
        if inverse:
            inverse_2(v + i, v + gap + i, w, m)
        else:
            forward_2(v + i, v + gap + i, w, m)


cdef inline void fixed_level(Walk *walk, vreal *data, Py_ssize_t part, int radix,
                             Py_ssize_t blocks, Py_ssize_t t, bint inverse) noexcept nogil:
    # Loops run the way that makes them long: along a tile's rows, and across a row's small blocks.
    cdef Py_ssize_t i, gap = part * walk.spacing, runs = part if walk.width > 1 else blocks
    cdef Py_ssize_t count = walk.width if walk.width > 1 else part
    if part < blocks:
        for i in range(part):
            run_4(walk, data + i, part, blocks, t, True, inverse)
        return
    for i in range(runs):
        if radix == 2:
            run_2(walk, data, gap, count, t, inverse)
        else:
            run_4(walk, data, gap, count, t, False, inverse)
        data, t = (data + walk.spacing, t) if walk.width > 1 else (data + radix * gap, t + 1)


cdef void level_pass(Walk *walk, vreal *data, Py_ssize_t part, int radix, Py_ssize_t blocks,
                     Py_ssize_t t, bint inverse) noexcept nogil:
    # On blocks of radix * part units, from block t on. Only a row, in radix 4, may have several.
    if not walk.heaps[inverse]:
        return
    if inverse:
        fixed_level(walk, data, part, radix, blocks, t, True)
    else:
        fixed_level(walk, data, part, radix, blocks, t, False)


cdef void multiply_leaves(const Walk *walk, vreal *x, const vreal *y, Py_ssize_t n,
                          const double *moduli) noexcept nogil:
    # Vectors 2i and 2i + 1 are polynomials modulo x**LANES -+ moduli[i]. With one laid out after
    # its product with that constant, an unaligned load multiplies it by a power of x.
    cdef Prime m = walk.m
    cdef vreal wrapped[2 * LEAVES_AT_ONCE]
    cdef vreal factors[LEAVES_AT_ONCE]
    cdef vreal a, high, low, next_high, next_low
    cdef Py_ssize_t i, ahead = walk.ahead
    for i in range(n):
        prefetch(y + i + ahead)
        a = mul_mod(x[i], splat_real(-moduli[i >> 1] if i & 1 else moduli[i >> 1]), m)
        wrapped[2 * i] = reduce(a, m) if LANES == 8 else a
        wrapped[2 * i + 1] = a = reduce(x[i], m)
        factors[i] = a if x == y else reduce(y[i], m)
    high, low = split_dot(<double *>(wrapped + 1), <double *>factors, m)
    for i in range(1, n):
        prefetch(x + i + ahead)
        next_high, next_low = split_dot(<double *>(wrapped + 2 * i + 1), <double *>(factors + i), m)
        x[i - 1], high, low = join_dot(high, low, m), next_high, next_low
    prefetch(x + ahead)
    x[n - 1] = join_dot(high, low, m)


cdef void walk_cached(Walk *walk, vreal *x, const vreal *y, Py_ssize_t n,
                      Py_ssize_t t) noexcept nogil:
    cdef Py_ssize_t done = 0, blocks = 1, part = n
    while part > 1:
        level_pass(walk, x, part // 4, 4, blocks, t * blocks, False)
        blocks, part = 4 * blocks, part // 4
    if not y:
        return
    while done < n:
        multiply_leaves(walk, x + done, y + done, min(n, LEAVES_AT_ONCE),
                        walk.heaps[0] + (t * n + done) // 2)
        done += LEAVES_AT_ONCE
    while blocks > 1:
        level_pass(walk, x, part, 4, blocks // 4, t * blocks // 4, True)
        blocks, part = blocks // 4, 4 * part


cdef void walk_block(Walk *walk, vreal *x, const vreal *y, Py_ssize_t n,
                     Py_ssize_t t) noexcept nogil:
    # Block t, of n units. In a row, y is the other factor's, or NULL if there is no inverse.
    cdef int k, radix = 2 if trailing_zeros(n) & 1 else 4
    cdef Py_ssize_t part = n >> (radix // 2)
    if walk.width == 1 and radix == 4 and n * sizeof(vreal) <= CACHED_BYTES:
        walk_cached(walk, x, y, n, t)
    elif n > 1:
        level_pass(walk, x, part, radix, 1, t, False)
        for k in range(radix if part > 1 else 0):
            walk_block(walk, x + k * part * walk.spacing, y + k * part if y else NULL, part,
                       t * radix + k)
        level_pass(walk, x, part, radix, 1, t, True)


cdef inline void fixed_odd_pass(Walk *walk, vreal *data, Py_ssize_t rows, int radix,
                                const double *weights) noexcept nogil:
    cdef Prime m = walk.m
    cdef vreal v[7]
    cdef Weight w[8]
    cdef const vreal *coming[3]
    cdef Py_ssize_t i, gap = rows * walk.spacing
    cdef int j
    for j in range(8):
        w[j] = weight_of(weights[j], True, m)
    for _ in range(rows):
        for j in range(radix // 2):
            coming[j] = row_to_fetch(walk, data)
        for i in range(walk.width):
            for j in range(radix // 2):
                prefetch(coming[j] + i)
            for j in range(radix):
                v[j] = data[i + j * gap]
            dft_odd(v, radix, w, m)
            for j in range(radix):
                data[i + j * gap] = v[j]
        data += walk.spacing


cdef void odd_pass(Walk *walk, vreal *data, Py_ssize_t rows, int radix,
                   const double *weights) noexcept nogil:
    # On a tile's `radix` blocks of that many rows.
    if radix == 3:
        fixed_odd_pass(walk, data, rows, 3, weights)
    elif radix == 5:
        fixed_odd_pass(walk, data, rows, 5, weights)
    elif radix == 7:
        fixed_odd_pass(walk, data, rows, 7, weights)
