"""Lehmer's algorithm on the top two limbs: about 60 bits of progress for each linear pass.

Suppose that a matrix reduces the tops (a >> k, b >> k) to values of at least F, with entries of
at most F / 2. What the dropped bits add to either full number is smaller than 2**k times an
entry, so both stay above 2**k * F / 2. This is used twice: one-limb tops with F = 2**33 reduce
the two-limb tops, in two rounds, to no less than 2**65, and those reduce the full numbers. Any
such matrix keeps the gcd, so whether it holds the true quotients does not matter.

N. Möller, "On Schönhage's algorithm and subquadratic integer gcd computation", Math. Comp. 77,
2008.
"""
from _mparith.bits.pair cimport scale_pair, sub_pair
from _mparith.bits.word cimport div64, funnel_left, funnel_right, leading_zeros, word_bits
from _mparith.kernels.select cimport kernels
from _mparith.limbs.cofactors cimport WordMatrix, append_quotient, append_words
from _mparith.limbs.context cimport FAILED, OK, Mark, charge, release, take
from _mparith.limbs.divide cimport divide
from _mparith.limbs.linear cimport add_n, clear, compare_n, copy, sub_1, trimmed


cdef inline WordMatrix reduce_words(limb a, limb b, limb floor) noexcept nogil:
    # Euclid's algorithm for as long as remainders stay at least `floor`.
    cdef WordMatrix w = WordMatrix(1, 0, 0, 1)
    cdef limb q
    if a < floor or b < floor:
        return w
    while True:
        q, a = div64(0, a, b)
        if a < floor:
            return w
        w.m01 += q * w.m00
        w.m11 += q * w.m10
        q, b = div64(0, b, a)
        if b < floor:
            return w
        w.m00 += q * w.m01
        w.m10 += q * w.m11


cdef inline WordMatrix reduce_tops(limb a1, limb a0, limb b1, limb b0) noexcept nogil:
    cdef int shift = max(word_bits(a1 | b1), 33)
    if shift == 64:
        return reduce_words(a1, b1, <limb>1 << 33)
    return reduce_words(funnel_right(a1, a0, shift), funnel_right(b1, b0, shift), <limb>1 << 33)


cdef inline (limb, limb) cross(limb x1, limb x0, limb u, limb y1, limb y0, limb v) noexcept nogil:
    # x * u - y * v mod B**2.
    x1, x0 = scale_pair(x1, x0, u)
    y1, y0 = scale_pair(y1, y0, v)
    return sub_pair(x1, x0, y1, y0)


cdef inline (limb, limb) top_limbs(const limb *x, Py_ssize_t n, int shift) noexcept nogil:
    return (funnel_left(x[n - 1], x[n - 2], shift),
            funnel_left(x[n - 2], x[n - 3] if n > 2 else 0, shift))


cdef WordMatrix predict(const limb *a, const limb *b, Py_ssize_t n, Py_ssize_t floor) noexcept nogil:
    # The tops may not reach below limb floor - 1. Needs n >= 2.
    cdef int shift = leading_zeros(a[n - 1] | b[n - 1]) if n > floor + 1 else 0
    cdef limb a1, a0, b1, b0, c1, c0
    a1, a0 = top_limbs(a, n, shift)
    b1, b0 = top_limbs(b, n, shift)
    cdef WordMatrix v = reduce_tops(a1, a0, b1, b0)
    c1, c0 = cross(a1, a0, v.m11, b1, b0, v.m01)
    b1, b0 = cross(b1, b0, v.m00, a1, a0, v.m10)
    cdef WordMatrix w = reduce_tops(c1, c0, b1, b0)
    return WordMatrix(v.m00 * w.m00 + v.m01 * w.m10, v.m00 * w.m01 + v.m01 * w.m11,
                      v.m10 * w.m00 + v.m11 * w.m10, v.m10 * w.m01 + v.m11 * w.m11)


cdef inline void apply_inverse(limb *a, limb *b, Py_ssize_t n, const WordMatrix *w,
                               limb *old_a) noexcept nogil:
    copy(old_a, a, n)
    kernels.mul_1(a, a, n, w.m11)
    kernels.submul_1(a, b, n, w.m01)
    kernels.mul_1(b, b, n, w.m00)
    kernels.submul_1(b, old_a, n, w.m10)


cdef Status division_step(Context *context, Pair *pair, Matrix *m, Py_ssize_t floor, limb *q,
                          bint *moved) noexcept nogil:
    # Take the largest multiple of the smaller number that leaves the larger at least B**floor.
    cdef int reduced = compare_n(pair.value[0], pair.value[1], pair.n) < 0
    cdef limb *x = pair.value[reduced]
    cdef limb *d = pair.value[1 - reduced]
    cdef Py_ssize_t dn = trimmed(d, pair.n), qn = pair.n - dn + 1
    cdef limb carry
    moved[0] = False
    if dn <= floor:
        return OK
    if divide(context, q, x, x, pair.n, d, dn):
        return FAILED
    clear(x + dn, pair.n - dn)
    if trimmed(x, dn) <= floor:
        sub_1(q, q, qn, 1)
        carry = add_n(x, x, d, dn)
        if carry:
            x[dn] = carry
    qn = trimmed(q, qn)
    moved[0] = qn != 0
    return append_quotient(context, m, reduced, q, qn) if qn else OK


cdef Status lehmer(Context *context, Pair *pair, Matrix *m, Py_ssize_t floor,
                   Py_ssize_t target) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef limb *spare = take(context, pair.n)
    cdef limb *a = pair.value[0]
    cdef limb *b = pair.value[1]
    cdef WordMatrix w
    cdef bint moved = True
    if not spare:
        return FAILED
    while moved and pair.n > max(target, floor):
        if charge(context, 400 + 5 * (pair.n + m.n)):
            return FAILED
        w = predict(a, b, pair.n, floor) if pair.n > 1 else reduce_words(a[0], b[0], 2)
        if w.m01 | w.m10:
            apply_inverse(a, b, pair.n, &w, spare)
            append_words(m, &w)
        elif division_step(context, pair, m, floor, spare, &moved):
            return FAILED
        trim_pair(pair)
    release(context, mark)
    return OK
