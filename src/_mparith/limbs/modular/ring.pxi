"""For an odd modulus of moderate size, the unit is B**n. A product is then reduced by adding the
multiple of m that clears its low half, with no division. Other rings keep a prepared divisor, so
a large one does Barrett's reduction on cached transforms.

P. Montgomery, "Modular Multiplication Without Trial Division", Math. Comp. 44, 1985.
"""
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport require
from _mparith.bits.reciprocal cimport odd_inverse
from _mparith.bits.word cimport div64
from _mparith.kernels cimport digit_kernels, kernels
from _mparith.kernels.digit_table cimport DIGIT_BITS, LONGEST_IN_DIGITS, vectors_for


cdef inline Py_ssize_t digit_count(const Ring *ring) noexcept nogil:
    return ring.digits.vectors * digit_kernels.lanes


cdef Status open_digits(Ring *ring) noexcept nogil:
    cdef Py_ssize_t vectors = vectors_for(bit_length(ring.m, ring.n) + 2, digit_kernels.lanes)
    cdef Py_ssize_t size = vectors * digit_kernels.lanes, limbs = (size * DIGIT_BITS + 63) >> 6
    cdef limb *digits = take(ring.context, 2 * size)
    if not digits or binvert(ring.context, digits, limbs, ring.m, ring.n):
        return FAILED
    negate(digits, digits, limbs)
    digit_kernels.to_digits(digits + size, vectors, digits, limbs)
    digit_kernels.to_digits(digits, vectors, ring.m, ring.n)
    ring.form, ring.room = DIGITWISE, 5 * size
    ring.digits = DigitModulus(vectors, digits, digits + size)
    return OK


cdef inline limb *spare_digits(const Ring *ring, int which) noexcept nogil:
    # Two numbers in digits, beyond the kernel's scratch.
    return ring.wide + (3 + which) * digit_count(ring)


cdef inline void leave_digits(const Ring *ring, limb *z, const limb *x) noexcept nogil:
    if (digit_kernels.from_digits(z, ring.n, x, ring.digits.vectors)
            or compare_n(z, ring.m, ring.n) >= 0):
        sub_n(z, z, ring.m, ring.n)


cdef void digitwise_mulmod(const Ring *ring, limb *z, const limb *x, Py_ssize_t xn,
                           const limb *y) noexcept nogil:
    cdef limb *left = spare_digits(ring, 0)
    cdef limb *right = spare_digits(ring, 1) if x != y else NULL
    digit_kernels.to_digits(left, ring.digits.vectors, x, xn)
    if right:
        digit_kernels.to_digits(right, ring.digits.vectors, y, ring.n)
    digit_kernels.mulmod(left, left, not right, right, &ring.digits, ring.wide)
    leave_digits(ring, z, left)


cdef Status open_ring(Context *context, Ring *ring, const limb *m, Py_ssize_t n,
                      int64_t products) noexcept nogil:
    require(n >= 1 and m[n - 1] != 0)
    ring.context, ring.status, ring.m, ring.n, ring.size = context, OK, m, n, n
    ring.one, ring.lanes, ring.room = NULL, 1, 2 * n
    if m[0] & 1 and n == 1:
        ring.form, ring.inverse[0] = WORD, odd_inverse(m[0])
        return OK
    if m[0] & 1 and n == 2:
        ring.form = PAIR
        ring.inverse[1], ring.inverse[0] = pair_inverse(m[1], m[0])
        return OK
    ring.form = BARRETT
    if (find_special(&ring.special, m, n)
            and (n >= thresholds.special_modulus or ring.special.wrap and n >= FEWEST_TO_WRAP)):
        ring.form, ring.room = SPECIAL, special_room(n)
    elif m[0] & 1 and n < thresholds.barrett_reduce and products > SHORT_EXPONENT:
        ring.form, ring.inverse[0] = MONTGOMERY, -odd_inverse(m[0])
        if thresholds.digit_mulmod <= n < LONGEST_IN_DIGITS and open_digits(ring):
            return FAILED
    if make_divisor(context, &ring.divisor, m, n, n + 1, products if ring.form == BARRETT else 1):
        return FAILED
    ring.wide = take(context, ring.room)
    return OK if ring.wide else FAILED


cdef Status open_ring_with_one(Context *context, Ring *ring, const limb *m, Py_ssize_t n,
                               int64_t products) noexcept nogil:
    cdef limb one = 1
    if open_ring(context, ring, m, n, products):
        return FAILED
    ring.one = take(context, n)
    return to_ring(ring, ring.one, &one, 1) if ring.one else FAILED


cdef Status share_ring(Context *context, Ring *ring, const Ring *original) noexcept nogil:
    ring[0] = original[0]
    ring.context, ring.wide = context, take(context, ring.room)
    return OK if ring.wide else FAILED


cdef Status to_ring(Ring *ring, limb *z, const limb *x, Py_ssize_t xn) noexcept nogil:
    require(1 <= xn <= ring.n and ring.form <= BARRETT)
    cdef Py_ssize_t n = ring.n
    cdef limb shifted[4]
    if ring.form == WORD:
        z[0] = div64(x[0] % ring.m[0] if x[0] >= ring.m[0] else x[0], 0, ring.m[0])[1]
        return OK
    if ring.form == PAIR:
        shifted[0], shifted[1], shifted[2], shifted[3] = 0, 0, x[0], x[1] if xn == 2 else 0
        return remainder(ring.context, z, shifted, 2 + xn, ring.m, 2)
    if ring.form >= SPECIAL:
        return remainder(ring.context, z, x, xn, ring.m, n)
    cdef int64_t unit_bits = 64 * n if ring.form == MONTGOMERY else digit_count(ring) * DIGIT_BITS
    cdef Py_ssize_t zeros = unit_bits >> 6
    clear(ring.wide, zeros)
    copy_padded(ring.wide + zeros, n, x, xn)
    if unit_bits & 63:
        ring.wide[zeros + n] = shift_left(ring.wide + zeros, ring.wide + zeros, n, unit_bits & 63)
    return divide_by(ring.context, NULL, z, ring.wide, n + ((unit_bits + 63) >> 6), &ring.divisor)


cdef Status from_ring(Ring *ring, limb *z, const limb *x) noexcept nogil:
    require(ring.form <= BARRETT)
    cdef limb one[2]
    one[0], one[1] = 1, 0
    if ring.status:
        return FAILED
    if ring.form == MONTGOMERY:
        copy_padded(ring.wide, 2 * ring.n, x, ring.n)
        kernels.redc(z, ring.wide, ring.m, ring.n, ring.inverse[0])
    elif ring.form >= SPECIAL:
        copy(z, x, ring.n)
    elif ring.form == DIGITWISE:
        digitwise_mulmod(ring, z, one, 2, x)
    else:
        mulmod(ring, z, x, one)
    return OK


cdef Status long_mulmod(Ring *ring, limb *z, const limb *x, const limb *y) noexcept nogil:
    cdef Py_ssize_t n = ring.n
    if ring.form == IN_DIGITS:
        digit_kernels.mulmod(z, x, 0, y, &ring.digits, ring.wide)
    elif ring.form == DIGITWISE:
        digitwise_mulmod(ring, z, x, n, y)
    elif ring.form == TRUNCATED:
        return mullo(ring.context, z, x, y, n)
    elif ring.form == IN_LANES:
        lane_kernels.multiply(z, x, y, &ring.spread, ring.wide)
        return charge(ring.context, product_work(ring))
    else:
        if n <= BARE_PRODUCT:
            schoolbook_product(ring.wide, x, n, y, n)
        elif multiply(ring.context, ring.wide, x, n, y, n):
            return FAILED
        if ring.form == BARRETT:
            return divide_by(ring.context, NULL, z, ring.wide, 2 * n, &ring.divisor)
        if ring.form == SPECIAL:
            return reduce_special(ring.context, z, ring.wide, ring.m, n, &ring.special)
        kernels.redc(z, ring.wide, ring.m, n, ring.inverse[0])
    return charge(ring.context, n * n + 20)


cdef Status common_divisor(Ring *ring, limb *divisor, const limb *x) noexcept nogil:
    if ring.status:
        return FAILED
    return gcd(ring.context, divisor, NULL, NULL, x, trimmed(x, ring.n), ring.m, ring.n)


cdef Status try_invert(Ring *ring, limb *divisor, limb *x) noexcept nogil:
    cdef Py_ssize_t n = ring.n
    cdef bint negative
    if (from_ring(ring, x, x)
            or gcd(ring.context, divisor, x, &negative, x, trimmed(x, n), ring.m, n)):
        return FAILED
    if negative:
        sub_n(x, ring.m, x, n)
    return to_ring(ring, x, x, n)
