"""Half of Euclid's algorithm in the time of log n products.

A pair of n limbs is reduced for as long as both stay at least B**(n // 2 + 1). The matrix is then
shorter than the results, so by the argument in `lehmer` it also reduces any longer pair with these
top limbs. Two such reductions of half the size, one after the other, make one of full size.

N. Möller, "On Schönhage's algorithm and subquadratic integer gcd computation", Math. Comp. 77,
2008.
"""
from _mparith.bits.word cimport limb


cdef Status half_gcd(Context *context, Pair *pair, Matrix *m) noexcept nogil:
    cdef Py_ssize_t n = pair.n, floor = n // 2 + 1, halfway = 3 * n // 4 + 1
    if n >= thresholds.half_gcd:
        if reduce_by_top(context, pair, m, n // 2) or lehmer(context, pair, m, floor, halfway):
            return FAILED
        # This many skipped limbs put the inner floor exactly at ours.
        if (floor + 2 < pair.n <= halfway
                and reduce_by_top(context, pair, m, 2 * floor - pair.n + 1)):
            return FAILED
    return lehmer(context, pair, m, floor, 0)


cdef Status apply_to_low_limbs(Context *context, Pair *pair, const Matrix *m,
                               Py_ssize_t skip) noexcept nogil:
    # The limbs from `skip` up are reduced already. Results fit, so carries out of them cancel.
    cdef Py_ssize_t size = skip + m.n
    cdef limb *low = take(context, 2 * skip + size)
    cdef limb *product = low + 2 * skip
    cdef Multiplier by_low
    cdef Mark mark = context.scratch
    cdef int i
    if not low:
        return FAILED
    for i in range(2):
        copy(low + i * skip, pair.value[i], skip)
        clear(pair.value[i], skip)
    for i in range(2):
        if (make_multiplier(context, &by_low, low + i * skip, skip, m.n, True)
                or multiply_by(context, product, m.entry[1 - i][1 - i], m.n, &by_low)):
            return FAILED
        add(pair.value[i], pair.value[i], pair.n, product, size)
        if multiply_by(context, product, m.entry[1 - i][i], m.n, &by_low):
            return FAILED
        sub(pair.value[1 - i], pair.value[1 - i], pair.n, product, size)
        release(context, mark)
    return OK


cdef Status reduce_by_top(Context *context, Pair *pair, Matrix *m, Py_ssize_t skip) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Matrix steps
    cdef Pair top
    top.value[0], top.value[1], top.n = pair.value[0] + skip, pair.value[1] + skip, pair.n - skip
    if open_matrix(context, &steps, 2, top.n // 2 + 1):
        return FAILED
    steps.quotients = m.quotients
    if half_gcd(context, &top, &steps):
        return FAILED
    if not is_identity(&steps):
        if apply_to_low_limbs(context, pair, &steps, skip) or append_matrix(context, m, &steps):
            return FAILED
        trim_pair(pair)
    release(context, mark)
    return OK


cdef Status reduce_to_floor(Context *context, Pair *pair, Matrix *m,
                            Py_ssize_t floor) noexcept nogil:
    cdef Py_ssize_t before = pair.n + 1
    while before > pair.n >= floor + thresholds.half_gcd:
        before = pair.n
        if (reduce_by_top(context, pair, m, max(2 * floor - before + 1, before // 3))
                or lehmer(context, pair, m, floor, before - 1)):
            return FAILED
    return lehmer(context, pair, m, floor, 0)
