"""To and from residues modulo many primes, each way by a matrix product.

The residues of many numbers are their digits times a table of powers. Back, a number is the sum of
y[i] * M / p[i], less a multiple of M, where M is the product of the primes and y[i] is residue i
over M / p[i]. So its digits are the y times a table too. The multiple is the integer nearest to the
sum of y[i] / p[i], which is far from a tie if the number is below M / 4.

J. Doliskani, P. Giorgi, R. Lebreton and É. Schost, "Simultaneous Conversions with the Residue
Number System Using Linear Algebra", ACM TOMS 44(3), 2018.
"""
from _mparith.kernels cimport kernels
from _mparith.kernels.matrix_table cimport PRIME_CAP
from _mparith.limbs cimport (
    LOCAL_SCRATCH, Mark, clear, close_context, divide_1, finish_words, is_prime, negate,
    never_interrupted, open_context, release, remainder_1, trimmed, word_remainder,
)


cdef enum:
    LONGEST_FOR_ONE_PRIME = 6000  # bits, beyond which dividing is quicker than splitting

cdef struct Conversion:
    const Planes *residues
    const Grid *grid
    const Modulo *moduli
    Planes table
    Planes digits  # one row, for each worker


cdef inline Modulo modulo_of(limb p) noexcept nogil:
    return Modulo(<int64_t>p, 1.0 / <int64_t>p)


cdef inline limb prime_at(const Modulo *moduli, Py_ssize_t i) noexcept nogil:
    return <int64_t>moduli[i].p


cdef inline limb least_residue(double reduced, limb p) noexcept nogil:
    cdef int64_t x = <int64_t>reduced
    return x + (p & <limb>(x >> 63))


cdef inline double balanced_residue(limb x, limb p) noexcept nogil:
    return <int64_t>(x - (p & -<limb>(x > p // 2)))


cdef inline limb word_inverse(limb x, limb m) noexcept nogil:
    # Or 0, if there is none. Needs 0 < x < m.
    steps, common = finish_words(x, m)
    return steps.m11 if common == 1 else 0


cdef Status prime_below(Context *context, limb *p) noexcept nogil:
    # To the odd prime below.
    cdef bint prime = False
    while not prime:
        p[0] = (p[0] - 2) | 1
        if is_prime(context, &prime, p, 1):
            return FAILED
    return OK


cdef Status supply_prime(Context *context, Supply *supply) noexcept nogil:
    supply.taken += 1
    if supply.taken > LISTED_PRIMES:
        return prime_below(context, &supply.last)
    supply.last = prime_at(listed_primes, supply.taken - 1)
    return OK


cdef Status take_rows(Context *context, Planes *digits, Py_ssize_t count, int bits,
                      const Tiling *tiling) noexcept nogil:
    # Planes with a row of a block for each worker, which lies apart from the others' rows.
    cdef Py_ssize_t step = padded_step(tiling.breadth)
    digits[0] = Planes(take_reals(context, tiling.workers * count * step), count * step, step,
                       count, bits)
    return OK if digits.data else FAILED


cdef inline int residue_digit_bits(int64_t bits) noexcept nogil:
    return digit_bits_for(digits_in(bits, digit_bits_for(DEPTH)))


cdef inline double residue_cycles(int64_t bits, double primes) noexcept nogil:
    # For one entry.
    cdef double digits = digits_in(bits, residue_digit_bits(bits))
    return 1.4 * digits + primes * (digits + 7) * term_cycles


cdef void reduce_block(void *opaque, Py_ssize_t row, Py_ssize_t rows, Py_ssize_t column,
                       Py_ssize_t columns, int worker) noexcept nogil:
    cdef const Conversion *job = <Conversion *>opaque
    cdef Planes digits = planes_from(&job.digits, worker, 0)
    cdef Grid x = subgrid(job.grid, row, 1, column, columns)
    cdef Gemm product = Gemm(REPLACE_REALS, planes_from(job.residues, row, column).data,
                             job.residues.plane_step, job.table.data, 1, job.table.plane_step,
                             digits.data, digits.plane_step, job.residues.count, columns,
                             digits.count, DEPTH, job.moduli, 1)
    for _ in range(rows):
        matrix_kernels.split(&digits, whole_vectors(columns), &x)
        matrix_kernels.gemm(&product)
        x.items += x.row_step
        product.c += job.residues.row_step


cdef Status reduce_to_planes(Context *context, const Planes *residues, const Grid *x,
                             const Modulo *moduli, const limb *weights) noexcept nogil:
    # Plane i = x * weights[i], or x if there are no weights, reduced by moduli[i].
    if not (x.rows and x.columns):
        return OK
    cdef Mark mark = context.scratch
    cdef int bits = residue_digit_bits(x.bits)
    cdef Py_ssize_t i, count = digits_in(x.bits, bits)
    cdef Tiling tiling
    cdef Conversion job
    job.residues, job.grid, job.moduli = residues, x, moduli
    if (plan_tiling(context, &tiling, x.rows, x.columns, residue_cycles(x.bits, residues.count))
            or take_rows(context, &job.digits, count, bits, &tiling)
            or take_planes(context, &job.table, count, 1, residues.count, bits)):
        return FAILED
    for i in range(residues.count):
        job.table.data[i] = balanced_residue(weights[i], prime_at(moduli, i)) if weights else 1
    matrix_kernels.powers(&job.table, moduli, residues.count)
    if run_tiling(context, &tiling, reduce_block, &job):
        return FAILED
    release(context, mark)
    return OK


cdef Status reduce_outlier(Context *context, const Planes *residues, const Outlier *x,
                           const Modulo *moduli) noexcept nogil:
    cdef Planes place = planes_from(residues, x.row, x.column)
    cdef Py_ssize_t i
    cdef limb p, rest
    for i in range(residues.count):
        p = prime_at(moduli, i)
        if word_remainder(context, &rest, x.limbs, max(x.size, -x.size), p):
            return FAILED
        plane_at(&place, i)[0] = balanced_residue(rest % p, p) * (-1 if x.size < 0 else 1)
    return OK


cdef Status reduce_one_by_one(Context *context, const Planes *residues, const Grid *x,
                              const Modulo *moduli) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef limb *magnitude = take(context, used_limbs(x))
    cdef Py_ssize_t i, j
    cdef Outlier entry
    if not magnitude:
        return FAILED
    for i in range(x.rows):
        for j in range(x.columns):
            entry = Outlier(i, j, magnitude, 0)
            entry.size = read_magnitude(magnitude, x, entry_at(x, i, j))
            if reduce_outlier(context, residues, &entry, moduli):
                return FAILED
    release(context, mark)
    return OK


cdef Status reduce_entries(Context *context, const Planes *residues, const Entries *x,
                           const Modulo *moduli) noexcept nogil:
    cdef Py_ssize_t i
    if (reduce_one_by_one(context, residues, &x.grid, moduli)
            if x.grid.bits > (LONGEST_FOR_ONE_PRIME if residues.count == 1 else LONGEST_SPLIT)
            else reduce_to_planes(context, residues, &x.grid, moduli, NULL)):
        return FAILED
    for i in range(x.outlier_count):
        if reduce_outlier(context, residues, x.outliers + i, moduli):
            return FAILED
    return OK


cdef Status open_basis(Context *context, Basis *basis, Grid *numbers) noexcept nogil:
    # From a row of them.
    cdef int bits = digit_bits_for(numbers.columns)
    if measure_grid(context, numbers) or take_planes(
            context, basis, digits_in(numbers.bits, bits), 1, numbers.columns, bits):
        return FAILED
    return split_grid(context, basis, numbers, False)


cdef Status open_chinese_basis(Context *context, Basis *basis, limb *product, limb *weights,
                               const Modulo *moduli, Py_ssize_t count) noexcept nogil:
    # Each M / p[i], and then -M. Sets product[:width_for_primes(count)] to M, and each weight to
    # the inverse of M / p[i] modulo p[i].
    cdef Py_ssize_t i, n = 1, width = width_for_primes(count)
    cdef Grid numbers
    cdef limb *cofactor
    cdef limb p
    if take_grid(context, &numbers, 1, count + 1, width, True):
        return FAILED
    clear(product, width)
    product[0] = 1
    for i in range(count):
        product[n] = kernels.mul_1(product, product, n, prime_at(moduli, i))
        n = trimmed(product, n + 1)
    for i in range(count):
        if charge(context, 300 + 6 * width):
            return FAILED
        cofactor, p = entry_at(&numbers, 0, i), prime_at(moduli, i)
        divide_1(cofactor, product, width, p)
        weights[i] = word_inverse(remainder_1(cofactor, width, p), p)
    negate(entry_at(&numbers, 0, count), product, width)
    return open_basis(context, basis, &numbers)


cdef inline double combination_cycles(double terms, double digits) noexcept nogil:
    # For one entry.
    return digits * ((terms + 6) * term_cycles + 1.4) + 3 * terms * term_cycles


cdef void combine_block(void *opaque, Py_ssize_t row, Py_ssize_t rows, Py_ssize_t column,
                        Py_ssize_t columns, int worker) noexcept nogil:
    cdef const Conversion *job = <Conversion *>opaque
    cdef Planes sums = planes_from(&job.digits, worker, 0)
    cdef Planes terms = planes_from(job.residues, row, column)
    cdef Grid z = subgrid(job.grid, row, 1, column, columns)
    cdef Gemm product = Gemm(REPLACE_WORDS, sums.data, sums.plane_step, job.table.data,
                             job.table.plane_step, 1, NULL, terms.plane_step, sums.count, columns,
                             terms.count + (job.moduli != NULL), DEPTH, NULL, 0)
    for _ in range(rows):
        if job.moduli:
            matrix_kernels.sum_fractions(&terms, job.moduli, columns)
        product.b = terms.data
        matrix_kernels.gemm(&product)
        matrix_kernels.join(&z, &sums)
        terms.data += terms.row_step
        z.items += z.row_step


cdef Status combine_planes(Context *context, const Grid *z, const Planes *terms, const Basis *basis,
                           const Modulo *moduli) noexcept nogil:
    # z = the sum of plane i times number i. Given the moduli of a Chinese basis, this needs room
    # for one more plane, and takes off the nearest multiple of M.
    cdef Mark mark = context.scratch
    cdef Tiling tiling
    cdef Conversion job
    job.residues, job.grid, job.moduli, job.table = terms, z, moduli, basis[0]
    if (plan_tiling(context, &tiling, z.rows, z.columns,
                    combination_cycles(terms.count, basis.count))
            or take_rows(context, &job.digits, basis.count, basis.bits, &tiling)
            or run_tiling(context, &tiling, combine_block, &job)):
        return FAILED
    release(context, mark)
    return OK


cdef int list_moduli() except -1:
    cdef limb scratch[LOCAL_SCRATCH]
    cdef limb p = PRIME_CAP
    cdef Context context
    cdef int i
    open_context(&context, scratch, LOCAL_SCRATCH, never_interrupted)
    try:
        for i in range(LISTED_PRIMES):
            if prime_below(&context, &p):
                raise MemoryError("no memory to list primes")
            listed_primes[i] = modulo_of(p)
    finally:
        close_context(&context)
    return 0


def primes_in_use() -> list[int]:
    """The first of them. For tests."""
    return [prime_at(listed_primes, i) for i in range(LISTED_PRIMES)]


list_moduli()
