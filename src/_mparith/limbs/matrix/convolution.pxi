"""Three ways to convolve.

Short terms are the digits of one FFT, if the bound of docs/transforms.md, E |x| |y|, is below one
half. Words that are not negative go straight into the NTT. Anything else is packed into two
integers, with room between the terms, and those are multiplied: Kronecker's substitution.
"""
from _mparith.bits.pair cimport mul_add
from _mparith.bits.word cimport funnel_right, sub64
from _mparith.kernels.ntt_table cimport MOST_PRIMES
from _mparith.limbs cimport (
    FftOperand, FftSink, FftSource, NttPlan, NttSink, complement, fft_convolve, fft_workers,
    ntt_convolve, ntt_plan, ntt_primes,
)


cdef struct TermSource:
    FftSource source
    const Grid *x
    const Modulo *modulo

cdef struct TermSink:
    FftSink sink
    const Grid *z
    const Modulo *modulo

cdef struct WordSink:
    NttSink sink
    const Grid *z
    const Scalars *scalars
    const NttPlan *plan
    limb weights[MOST_PRIMES]  # of the digits, modulo m


cdef inline double term_bound(const Grid *x, const Scalars *scalars) noexcept nogil:
    cdef double bound = <int64_t>1 << x.bits
    return min(bound, scalars.m[0] / 2.0 + 4) if scalars else bound


cdef const FftPlan *plan_terms(const Scalars *scalars, const Grid *x, const Grid *y) noexcept nogil:
    # Or NULL, if no FFT is long enough and exact.
    cdef const FftPlan *plan = fft_plans[0]
    if x.bits + y.bits > 48 or scalars and (scalars.bits > 24 or scalars.m[0] < 2):
        return NULL
    while 2 * plan.points < x.columns + y.columns - 1:
        plan += 1
        if plan == fft_plans[0] + fft_plan_count:
            return NULL
    cdef double norms = (sqrt(<double>x.columns * y.columns) * term_bound(x, scalars)
                         * term_bound(y, scalars))
    return plan if relative_error(plan) * norms < 0.499 else NULL


cdef void load_terms(const FftSource *source, const FftPlan *plan, double *data, Py_ssize_t first,
                     Py_ssize_t count) noexcept nogil:
    cdef const TermSource *job = <const TermSource *>source
    matrix_kernels.load_parts(data, count, job.x, first, job.modulo)
    matrix_kernels.load_parts(data + lanes, count, job.x, first + plan.points, job.modulo)


cdef void store_terms(const FftSink *sink, const FftPlan *plan, double *data, Py_ssize_t first,
                      Py_ssize_t count, int worker) noexcept nogil:
    cdef const TermSink *job = <const TermSink *>sink
    matrix_kernels.store_parts(job.z, first, data, count, plan.points, job.modulo)
    matrix_kernels.store_parts(job.z, first + plan.points, data + lanes, count, plan.points,
                               job.modulo)


cdef Status convolve_by_fft(Context *context, const FftPlan *plan, const Scalars *scalars,
                            const Grid *z, const Grid *x, const Grid *y) noexcept nogil:
    cdef Modulo modulo = modulo_of(scalars.m[0] if scalars else 1)
    cdef const Modulo *reduction = &modulo if scalars else NULL
    cdef TermSource left = TermSource(FftSource(load_terms), x, reduction)
    cdef TermSource right = TermSource(FftSource(load_terms), y, reduction)
    cdef TermSink result = TermSink(FftSink(store_terms), z, reduction)
    cdef FftOperand first = FftOperand(take_points(context, plan), &left.source)
    cdef FftOperand second = FftOperand(NULL, NULL)
    if not first.data:
        return FAILED
    if not are_one_row(x, y):
        second = FftOperand(take_points(context, plan), &right.source)
        if not second.data:
            return FAILED
    cdef int workers = fft_workers(context, plan) if plan.rows else 1
    return fft_convolve(context, plan, first, second, &result.sink, workers) if workers else FAILED


cdef inline bint are_one_row(const Grid *x, const Grid *y) noexcept nogil:
    return (x.items == y.items and x.columns == y.columns and x.column_step == y.column_step
            and x.width == y.width and x.is_signed == y.is_signed)


cdef void drain_words(const NttSink *sink, limb **digits, Py_ssize_t first) noexcept nogil:
    cdef const WordSink *job = <const WordSink *>sink
    cdef Grid z = job.z[0]
    cdef Py_ssize_t i, n = min(job.plan.shape.tile_width, z.columns - first)
    cdef int j, primes = job.plan.primes
    cdef limb term[3]
    cdef limb hi, lo, carry, d
    cdef Scalars word
    if job.scalars:
        word = job.scalars[0]
        d = word.m[0] << word.shift
        for i in range(n):
            hi = lo = 0
            for j in range(primes):  # Digits have 50 bits, so hi stays below d.
                carry, lo = mul_add(digits[j][i], job.weights[j], lo)
                hi += carry
            entry_at(&z, 0, first + i)[0] = divide_2_by_1(hi, lo, d,
                                                          word.reciprocal)[1] >> word.shift
        return
    for i in range(n):
        term[0], term[1], term[2] = digits[primes - 1][i], 0, 0
        for j in range(primes - 2, -1, -1):
            carry, term[0] = mul_add(term[0], ntt_primes[j], digits[j][i])
            carry, term[1] = mul_add(term[1], ntt_primes[j], carry)
            term[2] = term[2] * ntt_primes[j] + carry
        store_signed(entry_at(&z, 0, first + i), z.width, term, 3)


cdef const limb *dense_words(Context *context, const Grid *x) noexcept nogil:
    cdef Grid words
    if x.column_step == 1:
        return x.items
    if take_grid(context, &words, 1, x.columns, 1, False) or copy_grid(context, &words, x, NULL,
                                                                       NULL):
        return NULL
    return words.items


cdef Status convolve_by_ntt(Context *context, const NttPlan *plan, const Scalars *scalars,
                            const Grid *z, const Grid *x, const Grid *y) noexcept nogil:
    cdef const limb *left = dense_words(context, x)
    cdef const limb *right = left if not left or are_one_row(x, y) else dense_words(context, y)
    cdef WordSink job
    cdef limb weight = 1
    cdef int j
    job.sink, job.z, job.scalars, job.plan = NttSink(drain_words, z.items), z, scalars, plan
    for j in range(plan.primes if scalars else 0):
        job.weights[j] = weight % scalars.m[0] << scalars.shift
        weight = word_times(scalars, ntt_primes[j], weight % scalars.m[0])
    if not right:
        return FAILED
    return ntt_convolve(context, plan, &job.sink, z.columns, left, x.columns, right, y.columns,
                        NULL)


cdef inline Status fill_slots(Context *context, limb *z, bint *negative, Grid x, int64_t slot,
                              Py_ssize_t whole) noexcept nogil:
    # A slot is `whole` limbs, and from 1 to 64 bits more.
    cdef int filled = 0, last = slot - 64 * whole
    cdef limb sign, word, pending = 0, borrow = 0, mask = ~<limb>0 >> (64 - last)
    cdef const limb *entry = x.items
    cdef Py_ssize_t i, j
    cdef limb full
    for i in range(x.columns):
        if charge_run(context, i, 6 * whole + 6):
            return FAILED
        sign = sign_limb(&x, entry)
        for j in range(whole):
            word, borrow = sub64(entry[j] if j < x.width else sign, 0, borrow)
            z[0], pending, z = pending | word << filled, funnel_left(0, word, filled), z + 1
        word = ((entry[whole] if whole < x.width else sign) - borrow) & mask
        borrow = word >> (last - 1) & <limb>x.is_signed
        z[0], full = pending | word << filled, (filled + last) >> 6
        pending = funnel_left(0, word, filled) | z[0] & (full - 1)
        z, filled, entry = z + full, (filled + last) & 63, entry + x.column_step
    z[0], negative[0] = pending | -borrow << filled, borrow
    return OK


cdef limb *pack_terms(Context *context, Py_ssize_t *size, const Grid *x,
                      int64_t slot) noexcept nogil:
    # The magnitude of the sum of x[i] * 2**(i * slot), in scratch; and its length, with its sign.
    cdef Py_ssize_t n = signed_width(x.columns * slot)
    cdef limb *packed = take(context, n + 1)
    cdef bint negative
    if not packed or (fill_slots(context, packed, &negative, x[0], slot, 0) if slot <= 64
                      else fill_slots(context, packed, &negative, x[0], slot, 1) if slot <= 128
                      else fill_slots(context, packed, &negative, x[0], slot, (slot - 1) >> 6)):
        return NULL
    if negative and polled_negate(context, packed, n):
        return NULL
    size[0] = -trimmed(packed, n) if negative else trimmed(packed, n)
    return packed


cdef Status polled_negate(Context *context, limb *x, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t count
    cdef limb borrow = 0
    while n:
        count = min(n, RUN_OF_ENTRIES)
        if charge(context, 2 * count):
            return FAILED
        if borrow:
            complement(x, x, count)
        else:
            borrow = negate(x, x, count)
        x, n = x + count, n - count
    return OK


cdef inline Status read_slots(Context *context, Grid z, const limb *packed, int64_t slot,
                              bint is_signed, Py_ssize_t whole, Py_ssize_t width) noexcept nogil:
    # A signed term is its field, plus the bit below it. Needs two limbs past the last field.
    cdef int shift, spare = 64 * (whole + 1) - slot
    cdef limb word, carry, sign = 0, mask = ~<limb>0 >> spare
    cdef limb *entry = z.items
    cdef const limb *source
    cdef int64_t position = 0
    cdef Py_ssize_t i, j
    for i in range(z.columns):
        if charge_run(context, i, 4 * width + 4):
            return FAILED
        source, shift, carry = packed + (position >> 6), position & 63, sign & 1
        word = funnel_right(source[whole + 1], source[whole], shift) & mask
        sign = -(word >> (63 - spare) & <limb>is_signed)
        word |= sign & ~mask
        for j in range(width):
            entry[j] = carry + (funnel_right(source[j + 1], source[j], shift) if j < whole
                                else word if j == whole else sign)
            carry = entry[j] < carry
        entry, position = entry + z.column_step, position + slot
    return OK


cdef Status unpack_terms(Context *context, const Grid *z, const limb *packed, int64_t slot,
                         bint is_signed) noexcept nogil:
    if z.width == 1:
        return read_slots(context, z[0], packed, slot, is_signed, 0, 1)
    if z.width == 2 and slot <= 64:
        return read_slots(context, z[0], packed, slot, is_signed, 0, 2)
    if z.width == 2:
        return read_slots(context, z[0], packed, slot, is_signed, 1, 2)
    return read_slots(context, z[0], packed, slot, is_signed, (slot - 1) >> 6, z.width)


cdef Status convolve_packed(Context *context, const Scalars *scalars, const Grid *z, const Grid *x,
                            const Grid *y) noexcept nogil:
    cdef bint is_signed = x.is_signed or y.is_signed
    cdef int64_t slot = convolution_bits(x, y) + is_signed
    cdef Py_ssize_t xn, yn, n = signed_width((z.columns + 1) * slot) + 2
    cdef limb *product = take(context, n)
    cdef Mark mark = context.scratch
    cdef const limb *left = pack_terms(context, &xn, x, slot) if product else NULL
    cdef const limb *right = left
    yn = xn if left else 0
    if left and not are_one_row(x, y):
        right = pack_terms(context, &yn, y, slot)
    if not right or multiply(context, product, left, max(xn, -xn), right, max(yn, -yn)):
        return FAILED
    clear(product + max(xn, -xn) + max(yn, -yn), n - max(xn, -xn) - max(yn, -yn))
    if (xn ^ yn) < 0 and polled_negate(context, product, n):
        return FAILED
    release(context, mark)
    if not scalars:
        return unpack_terms(context, z, product, slot, is_signed)
    cdef Grid whole
    if take_grid(context, &whole, 1, z.columns, signed_width(slot - 1), is_signed):
        return FAILED
    whole.bits = slot - is_signed
    if unpack_terms(context, &whole, product, slot, is_signed):
        return FAILED
    return reduce_grid(context, scalars, z, &whole, False)


cdef Status convolve_rows(Context *context, const Scalars *scalars, const Grid *z, const Grid *x,
                          const Grid *y) noexcept nogil:
    cdef double limbs = convolution_bits(x, y) / 64.0, terms = z.columns
    cdef double packed = tuning.packed_convolution * (
        product_cycles(limbs * x.columns, limbs * y.columns) + terms
        * (25 + 15 * (scalars != NULL)))
    cdef const FftPlan *fft = plan_terms(scalars, x, y)
    if fft and tuning.fft_convolution * (
            300 + fft.points * (9 * log2(fft.points) + 30) * term_cycles) < packed:
        return convolve_by_fft(context, fft, scalars, z, x, y)
    cdef NttPlan ntt
    if are_words(x, y) and not (x.is_signed or y.is_signed) and (not scalars or scalars.n == 1):
        ntt = ntt_plan(z.columns, min(x.columns, y.columns))
        if tuning.ntt_convolution * (
                45000 + ntt.limbs * (22 * log2(ntt.limbs) + 100) * term_cycles) < packed:
            return convolve_by_ntt(context, &ntt, scalars, z, x, y)
    return convolve_packed(context, scalars, z, x, y)
