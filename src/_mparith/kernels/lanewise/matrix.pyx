"""Products of matrices of doubles, and the passes that take integers to and from them.

`matrix_table.pxd` has the contracts. All arithmetic starts from loads and ends in stores, which the
compiler keeps between the changes of rounding mode.
"""
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport prefetch
from _mparith.bits.word cimport limb
from _mparith.kernels.gathers cimport (
    any_lane, even_lanes, gather_words, load_singles, odd_lanes, prefetch_far, scatter_words,
    shift_signed, store_pairs, words_of,
)
from _mparith.kernels.lanes cimport LANES, load_words, splat_word, store_words, vword
from _mparith.kernels.matrix_table cimport (
    ADD_REALS, ADD_WORDS, DEPTH, REPLACE_REALS, REPLACE_WORDS, STRIP_VECTORS, SUBTRACT_REALS, Gemm,
    Grid, MatrixKernels, Merge, Modulo, Planes,
)
from _mparith.kernels.reals cimport (
    FloatMode, bits_of, enter_standard_mode, leave_standard_mode, mul_add_real, real_of, splat_real,
    sub_mul_real, vreal, where_negative,
)
from _mparith.kernels.residues cimport Prime, nearest_product, reduce


cdef enum:
    TILE_ROWS = 6
    MOST_SUMS = 18  # in a tile
    # A strip of b is copied for this many rows, if it spans this many doubles. But with eight lanes
    # no copy would stay in the first-level cache, so the next strip is only fetched ahead.
    PACKED_ROWS = 30
    PACKED_SPAN = 1 << 14
    ROW_VECTORS = 8  # a lone row needs as many sums under way, or it waits for them
    POINT_COLUMNS = 16  # the rows of b that stay in the cache


cdef inline int tile_side() noexcept nogil:
    # The vectors across a tile of reals, and the rows of one of points, that the registers hold.
    return 3 if LANES == 8 else 2


cdef inline vreal load(const double *source) noexcept nogil:
    return real_of(load_words(source))


cdef inline void store(double *target, vreal value) noexcept nogil:
    store_words(target, bits_of(value))


cdef inline Prime spread(const Modulo *modulo) noexcept nogil:
    # With it, `reduce` of any x up to 2**53 - p errs in its quotient by 1/2 + 4/p at most.
    return Prime(splat_real(modulo.p), splat_real(modulo.inverse))


cdef inline void merge_tile(const Gemm *job, Merge merge, vreal *sums, Py_ssize_t row,
                            Py_ssize_t column, int rows, int vectors) noexcept nogil:
    cdef Py_ssize_t step = job.c_step
    cdef double *c = job.c + row * step + column
    cdef Prime prime
    cdef int i, j
    if merge == ADD_REALS or merge == SUBTRACT_REALS:
        for i in range(rows):
            for j in range(vectors):
                sums[i * vectors + j] = mul_add_real(sums[i * vectors + j],
                                                     splat_real(1 if merge == ADD_REALS else -1),
                                                     load(c + i * step + j * LANES))
    if job.moduli:
        for i in range(rows):
            prime = spread(job.moduli + (row + i) * job.moduli_step)
            for j in range(vectors):
                sums[i * vectors + j] = reduce(sums[i * vectors + j], prime)
    elif merge >= REPLACE_WORDS:
        for i in range(rows * vectors):
            sums[i] = real_of(words_of(sums[i]))
        if merge == ADD_WORDS:
            for i in range(rows):
                for j in range(vectors):
                    sums[i * vectors + j] = real_of(bits_of(sums[i * vectors + j])
                                                    + load_words(c + i * step + j * LANES))
    for i in range(rows):
        for j in range(vectors):
            store(c + i * step + j * LANES, sums[i * vectors + j])


cdef inline void tile(const Gemm *job, const double *b, Py_ssize_t b_step, Py_ssize_t row,
                      Py_ssize_t column, int rows, int vectors) noexcept nogil:
    cdef vreal sums[MOST_SUMS]
    cdef vreal factors[ROW_VECTORS]
    cdef vreal entry
    cdef const double *a = job.a + row * job.a_row_step
    cdef int i, j
    for i in range(rows):
        for j in range(vectors):
            sums[i * vectors + j] = splat_real(0)
            if rows == TILE_ROWS:
                prefetch(job.c + (row + i) * job.c_step + column + j * LANES)
    for _ in range(job.k):
        if LANES == 8 and rows == TILE_ROWS:
            prefetch_far(b + (vectors + row // TILE_ROWS % 3) * LANES)
        for j in range(vectors):
            factors[j] = load(b + j * LANES)
        for i in range(rows):
            entry = splat_real(a[i * job.a_row_step])
            for j in range(vectors):
                sums[i * vectors + j] = mul_add_real(entry, factors[j], sums[i * vectors + j])
        a, b = a + job.a_column_step, b + b_step
    merge_tile(job, job.merge, sums, row, column, rows, vectors)


cdef inline void strip(const Gemm *job, vreal *room, Py_ssize_t column, int vectors) noexcept nogil:
    # An even number of rows. With room, that strip of b is first copied there.
    cdef const double *b = job.b + column
    cdef Py_ssize_t t, row = 0, b_step = job.b_step
    cdef int j
    if room:
        for t in range(job.k):
            for j in range(vectors):
                room[t * vectors + j] = load(b + j * LANES)
                prefetch_far(b + (vectors + j) * LANES)
            b += b_step
        b, b_step = <double *>room, vectors * LANES
    while row + TILE_ROWS <= job.m:
        tile(job, b, b_step, row, column, TILE_ROWS, vectors)
        row += TILE_ROWS
    if row + 4 <= job.m:
        tile(job, b, b_step, row, column, 4, vectors)
    elif row + 2 <= job.m:
        tile(job, b, b_step, row, column, 2, vectors)


cdef void pairs_of_rows(const Gemm *job) noexcept nogil:
    cdef vreal copy[2 * DEPTH]
    cdef bint packed = LANES < 8 and job.m >= PACKED_ROWS and job.k * job.b_step > PACKED_SPAN
    cdef vreal *room = &copy[0] if packed else NULL
    cdef Py_ssize_t column = 0
    while job.n - column > (tile_side() - 1) * LANES:
        strip(job, room, column, tile_side())
        column += tile_side() * LANES
    if tile_side() > 2 and job.n - column > LANES:
        strip(job, room, column, 2)
    elif job.n > column:
        strip(job, room, column, 1)


cdef void last_row(const Gemm *job) noexcept nogil:
    cdef Py_ssize_t column = 0, row = job.m - 1
    while job.n - column > (ROW_VECTORS - 1) * LANES:
        tile(job, job.b + column, job.b_step, row, column, 1, ROW_VECTORS)
        column += ROW_VECTORS * LANES
    if job.n - column > 3 * LANES:
        tile(job, job.b + column, job.b_step, row, column, 1, 4)
        column += 4 * LANES
    if job.n - column > 2 * LANES:
        tile(job, job.b + column, job.b_step, row, column, 1, 3)
    elif job.n - column > LANES:
        tile(job, job.b + column, job.b_step, row, column, 1, 2)
    elif job.n > column:
        tile(job, job.b + column, job.b_step, row, column, 1, 1)


cdef inline void one_merge(const Gemm *job) noexcept nogil:
    if job.m > 1:
        pairs_of_rows(job)
    if job.m & 1:
        last_row(job)


cdef void gemm(const Gemm *job) noexcept nogil:
    cdef FloatMode mode = enter_standard_mode()
    cdef Py_ssize_t left = job.k
    cdef Gemm part
    if left <= job.depth:
        one_merge(job)
    else:
        part = job[0]
        while left:
            part.k = min(left, job.depth)
            one_merge(&part)
            left -= part.k
            part.a += part.k * part.a_column_step
            part.b += part.k * part.b_step
            if part.merge == REPLACE_REALS or part.merge == REPLACE_WORDS:
                part.merge = ADD_REALS if part.merge == REPLACE_REALS else ADD_WORDS
    leave_standard_mode(mode)


cdef inline const float *add_strip_row(vreal *sums, double x, const float *row) noexcept nogil:
    cdef int j
    for j in range(STRIP_VECTORS):
        sums[j] = mul_add_real(splat_real(x), load_singles(row + j * LANES), sums[j])
    return row + STRIP_VECTORS * LANES


cdef void times_strips(double *c, const double *x, Py_ssize_t k, const float *strips,
                       Py_ssize_t count, const Modulo *modulo) noexcept nogil:
    cdef FloatMode mode = enter_standard_mode()
    cdef vreal even[STRIP_VECTORS]
    cdef vreal odd[STRIP_VECTORS]
    cdef Py_ssize_t i, stop
    cdef int j
    for _ in range(count):
        i = 0
        for j in range(STRIP_VECTORS):
            even[j] = splat_real(0)
        while i < k:
            stop = min(i + DEPTH, k)
            for j in range(STRIP_VECTORS):
                odd[j] = splat_real(0)
            while i + 1 < stop:
                strips = add_strip_row(odd, x[i + 1], add_strip_row(even, x[i], strips))
                i += 2
            if i < stop:
                strips, i = add_strip_row(even, x[i], strips), stop
            for j in range(STRIP_VECTORS):
                even[j] = reduce(even[j] + odd[j], spread(modulo)) if modulo else even[j] + odd[j]
        for j in range(STRIP_VECTORS):
            store(c, even[j] if modulo else load(c) - even[j])
            c += <int>LANES
    leave_standard_mode(mode)


cdef inline vreal real_of_small(vword biased, int bits) noexcept nogil:
    # biased - 2**bits. Needs biased < 2**52.
    cdef limb exponent = 0x4330000000000000ULL
    return real_of(biased | splat_word(exponent)) - real_of(splat_word(exponent | <limb>1 << bits))


cdef inline void split_vector(double *target, Py_ssize_t room, const limb *source, Py_ssize_t count,
                              Planes digits, Grid x) noexcept nogil:
    # A digit is a field taken as signed, plus the bit just below it, which the digit below took as
    # its sign. So no digit waits for a carry.
    cdef int bits = digits.bits, shift = 63
    cdef Py_ssize_t j = 0, used = min(x.width, (x.bits >> 6) + 1)
    cdef vword field, low = splat_word(0), high = gather_words(source, x.column_step, count)
    cdef vword top = splat_word(<limb>1 << bits), one = splat_word(1)
    for _ in range(digits.count):
        if shift >= 64:
            shift, j, low = shift - 64, j + 1, high
            high = (gather_words(source + j, x.column_step, count) if j < used
                    else shift_signed(low, 63) & splat_word(-<limb>x.is_signed))
        field = (low >> shift | high << 1 << (63 - shift)) & (top + top - one)
        scatter_words(<limb *>target, 1, room,
                      bits_of(real_of_small(((field ^ top) + one) >> 1, bits - 1)))
        target, shift = target + digits.plane_step, shift + bits


cdef void split(const Planes *planes, Py_ssize_t room, const Grid *grid) noexcept nogil:
    cdef Planes digits = planes[0]
    cdef Grid x = grid[0]
    cdef Py_ssize_t _row, column, d
    for _row in range(x.rows):
        column = 0
        while column + LANES <= x.columns:
            split_vector(digits.data + column, LANES, x.items + column * x.column_step, LANES,
                         digits, x)
            column += LANES
        if not column:
            split_vector(digits.data, room, x.items, x.columns, digits, x)
        elif column < x.columns:  # The last vector overlaps the one before.
            for d in range(digits.count if room > x.columns else 0):
                store(digits.data + d * digits.plane_step + column, splat_real(0))
            column = x.columns - LANES
            split_vector(digits.data + column, LANES, x.items + column * x.column_step, LANES,
                         digits, x)
        digits.data, x.items = digits.data + digits.row_step, x.items + x.row_step


cdef struct Carrying:
    const double *source
    Py_ssize_t left
    int filled
    vword word
    vword carry


cdef inline vword next_limbs(Carrying *state, Planes sums) noexcept nogil:
    cdef vword word = state.word, digit = word
    while state.filled < 64:
        if state.left:
            state.carry += load_words(state.source)
            state.source, state.left = state.source + sums.plane_step, state.left - 1
        digit = state.carry & splat_word((<limb>1 << sums.bits) - 1)
        word, state.carry = word | digit << state.filled, shift_signed(state.carry, sums.bits)
        state.filled += sums.bits
    state.filled -= 64
    state.word = digit >> (sums.bits - state.filled)
    return word


cdef inline void join_vector(Py_ssize_t column, Py_ssize_t count, Planes sums,
                             Grid z) noexcept nogil:
    cdef Carrying state = Carrying(sums.data + column, sums.count, 0, splat_word(0), splat_word(0))
    cdef limb *target = z.items + column * z.column_step
    cdef Py_ssize_t j
    cdef vword low
    if count == LANES and z.width == 2 == z.column_step:
        low = next_limbs(&state, sums)
        store_pairs(target, low, next_limbs(&state, sums))
    else:
        for j in range(z.width):
            scatter_words(target + j, z.column_step, count, next_limbs(&state, sums))


cdef void join(const Grid *grid, const Planes *planes) noexcept nogil:
    cdef Planes sums = planes[0]
    cdef Grid z = grid[0]
    cdef Py_ssize_t _row, column
    for _row in range(z.rows):
        column = 0
        if z.columns < LANES:
            join_vector(0, z.columns, sums, z)
        while LANES <= z.columns > column:
            join_vector(min(column, z.columns - LANES), LANES, sums, z)
            column += LANES
        sums.data, z.items = sums.data + sums.row_step, z.items + z.row_step


cdef void scan_entries(limb *found, const limb *x, Py_ssize_t n, int width,
                       bint is_signed) noexcept nogil:
    cdef vword mask = splat_word(-<limb>is_signed), low = splat_word(0), high = low, signs = low
    cdef vword first, last, sign
    cdef Py_ssize_t i = 0
    while i < n:  # The last vector may overlap the one before.
        first = last = load_words(x + min(i, n - LANES) * width)
        if width == 2:
            last = load_words(x + min(i, n - LANES) * 2 + LANES)
            first, last = even_lanes(first, last), odd_lanes(first, last)
        sign = shift_signed(last, 63) & mask
        low, high, signs = low | first ^ sign, high | last ^ sign, signs | sign
        i += LANES
    found[0], found[2] = any_lane(low), any_lane(signs)
    found[1] = any_lane(high) if width == 2 else 0


cdef void scale(double *z, const double *x, Py_ssize_t n, int64_t factor,
                const Modulo *modulo) noexcept nogil:
    cdef FloatMode mode = enter_standard_mode()
    cdef Prime prime = spread(modulo)
    cdef Py_ssize_t i = 0
    while i < n:
        store(z + i, reduce(load(x + i) * splat_real(factor), prime))
        i += LANES
    leave_standard_mode(mode)


cdef inline Prime gather_moduli(const Modulo *moduli, Py_ssize_t count) noexcept nogil:
    return Prime(real_of(gather_words(<const limb *>&moduli.p, 2, count)),
                 real_of(gather_words(<const limb *>&moduli.inverse, 2, count)))


cdef void powers(const Planes *table, const Modulo *moduli, Py_ssize_t n) noexcept nogil:
    cdef FloatMode mode = enter_standard_mode()
    cdef vreal power, base = splat_real(<int64_t>1 << table.bits)
    cdef Py_ssize_t d, i = 0
    cdef Prime primes
    while i < n:
        primes = gather_moduli(moduli + i, n - i)
        power = real_of(gather_words(<limb *>table.data + i, 1, n - i))
        for d in range(1, table.count):
            power = reduce(power * base, primes)
            store(table.data + d * table.plane_step + i, power)
        i += LANES
    leave_standard_mode(mode)


cdef void sum_fractions(const Planes *residues, const Modulo *moduli, Py_ssize_t n) noexcept nogil:
    cdef FloatMode mode = enter_standard_mode()
    cdef Py_ssize_t d, i = 0
    cdef vreal total
    while i < n:
        total = splat_real(0)
        for d in range(residues.count):
            total = mul_add_real(load(residues.data + d * residues.plane_step + i),
                                 splat_real(moduli[d].inverse), total)
        store(residues.data + residues.count * residues.plane_step + i,
              nearest_product(total, splat_real(1)))
        i += LANES
    leave_standard_mode(mode)


cdef inline void divide_vectors(double *residues, double *top, Planes x, Prime prime, bint divide,
                                int vectors) noexcept nogil:
    # Long division from the top, and Horner's rule on the quotient as it comes.
    cdef vreal rest[4]
    cdef vreal residue[4]
    cdef vreal digit, total, base = splat_real(<int64_t>1 << x.bits)
    cdef int j
    for j in range(vectors):
        rest[j] = residue[j] = splat_real(0)
    for _ in range(x.count):
        for j in range(vectors):
            digit = load(top + j * LANES)
            if divide:
                total = mul_add_real(rest[j], base, digit)
                digit = nearest_product(total, prime.inverse)
                rest[j] = sub_mul_real(digit, prime.p, total)
                store(top + j * LANES, digit)
            residue[j] = reduce(mul_add_real(residue[j], base, digit), prime)
        top -= x.plane_step
    for j in range(vectors):
        store(residues + j * LANES, residue[j])


cdef void divide_out(double *residues, const Planes *x, Py_ssize_t n, const Modulo *modulo,
                     bint divide) noexcept nogil:
    cdef FloatMode mode = enter_standard_mode()
    cdef double *top = x.data + (x.count - 1) * x.plane_step
    cdef Py_ssize_t i = 0
    while n - i > 3 * LANES:
        divide_vectors(residues + i, top + i, x[0], spread(modulo), divide, 4)
        i += 4 * LANES
    while i < n:
        divide_vectors(residues + i, top + i, x[0], spread(modulo), divide, 1)
        i += LANES
    leave_standard_mode(mode)


cdef void copy_points(double *z, Py_ssize_t z_step, const double *x, Py_ssize_t x_step,
                      Py_ssize_t n, int sign) noexcept nogil:
    for _ in range(n):
        store(z, load(x) * splat_real(sign))
        store(z + <int>LANES, load(x + <int>LANES) * splat_real(sign))
        z, x = z + z_step, x + x_step


cdef inline void point_tile(vreal *c, Py_ssize_t c_step, const vreal *a, const vreal *b,
                            Py_ssize_t k, int rows, int columns) noexcept nogil:
    cdef vreal re[3][2]
    cdef vreal im[3][2]
    cdef int i, j
    for i in range(rows):
        for j in range(columns):
            re[i][j] = im[i][j] = splat_real(0)
    for _ in range(k):
        for i in range(rows):
            for j in range(columns):
                re[i][j] = mul_add_real(a[2 * i * k], b[2 * j * k], re[i][j])
                im[i][j] = mul_add_real(a[2 * i * k], b[2 * j * k + 1], im[i][j])
            for j in range(columns):
                re[i][j] = sub_mul_real(a[2 * i * k + 1], b[2 * j * k + 1], re[i][j])
                im[i][j] = mul_add_real(a[2 * i * k + 1], b[2 * j * k], im[i][j])
        a, b = a + 2, b + 2
    for i in range(rows):
        for j in range(columns):
            c[i * c_step + 2 * j], c[i * c_step + 2 * j + 1] = re[i][j], im[i][j]


cdef inline void point_rows(vreal *c, Py_ssize_t c_step, const vreal *a, const vreal *b,
                            Py_ssize_t n, Py_ssize_t k, int rows) noexcept nogil:
    cdef Py_ssize_t j
    for j in range(0, n - 1, 2):
        point_tile(c + 2 * j, c_step, a, b + 2 * j * k, k, rows, 2)
    if n & 1:
        point_tile(c + 2 * (n - 1), c_step, a, b + 2 * (n - 1) * k, k, rows, 1)


cdef void multiply_points(double *target, Py_ssize_t c_step, const double *left,
                          const double *right, Py_ssize_t m, Py_ssize_t n,
                          Py_ssize_t k) noexcept nogil:
    cdef FloatMode mode = enter_standard_mode()
    cdef vreal *c = <vreal *>target
    cdef const vreal *a = <const vreal *>left
    cdef const vreal *b = <const vreal *>right
    cdef Py_ssize_t i, columns, step = c_step // LANES
    while n:
        i, columns = 0, min(n, POINT_COLUMNS)
        while i + tile_side() <= m:
            point_rows(c + i * step, step, a + 2 * i * k, b, columns, k, tile_side())
            i += tile_side()
        while i < m:
            point_rows(c + i * step, step, a + 2 * i * k, b, columns, k, 1)
            i += 1
        c, b, n = c + 2 * columns, b + 2 * columns * k, n - columns
    leave_standard_mode(mode)


cdef inline void store_signed_words(limb *target, Grid z, Py_ssize_t count,
                                    vword words) noexcept nogil:
    # As neighbouring entries of z.
    cdef Py_ssize_t j
    if count >= LANES and z.width == 2 == z.column_step:
        store_pairs(target, words, shift_signed(words, 63))
        return
    for j in range(z.width):
        scatter_words(target + j, z.column_step, count, words)
        words = shift_signed(words, 63)


cdef void load_parts(double *parts, Py_ssize_t n, const Grid *x, Py_ssize_t first,
                     const Modulo *modulo) noexcept nogil:
    cdef FloatMode mode = enter_standard_mode()
    cdef Py_ssize_t i = 0, count = min(n, x.columns - first), step = x.column_step
    cdef const limb *source = x.items + first * step
    cdef vreal terms
    while i < count:
        terms = real_of_small(gather_words(source + i * step, step, count - i)
                              + splat_word(<limb>1 << 51), 51)
        store(parts + 2 * i, reduce(terms, spread(modulo)) if modulo else terms)
        i += LANES
    if count > 0:
        for count in range(count, i):
            parts[2 * (i - LANES) + count % LANES] = 0
    while i < n:
        store(parts + 2 * i, splat_real(0))
        i += LANES
    leave_standard_mode(mode)


cdef void store_parts(const Grid *grid, Py_ssize_t first, const double *parts, Py_ssize_t n,
                      Py_ssize_t points, const Modulo *modulo) noexcept nogil:
    cdef volatile double divisor = points
    cdef FloatMode mode = enter_standard_mode()
    cdef Grid z = grid[0]
    cdef Py_ssize_t i = 0, count = min(n, z.columns - first)
    cdef vreal terms, ratio = splat_real(1 / divisor)
    while i < count:
        terms = nearest_product(load(parts + 2 * i), ratio)
        if modulo:
            terms = reduce(terms, spread(modulo))
            terms = terms + where_negative(terms, splat_real(modulo.p))
        store_signed_words(z.items + (first + i) * z.column_step, z, count - i, words_of(terms))
        i += LANES
    leave_standard_mode(mode)


include "word_matrix.pxi"

cdef MatrixKernels matrix_kernels = MatrixKernels(
    LANES, gemm, times_strips, split, join, scale, powers, sum_fractions, divide_out,
    multiply_words,
    multiply_short, scan_entries, copy_points, multiply_points, load_parts, store_parts,
)
matrix_table = PyCapsule_New(&matrix_kernels, NULL, NULL)
