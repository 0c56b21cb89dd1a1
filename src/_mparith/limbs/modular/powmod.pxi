"""Modular powers by a sliding window over the exponent.

An even modulus is split into its odd part, which can have Montgomery's reduction, and a power of
two, which needs no reduction at all.
"""
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport require
from _mparith.bits.reciprocal cimport odd_inverse
from _mparith.bits.word cimport div64, trailing_zeros
from _mparith.kernels cimport digit_kernels, kernels
from _mparith.kernels.table cimport FUSED_MODULUS


cdef enum:
    TABLE_LIMBS = 1 << 22  # a table of powers stays below this, or holds just one or two
    MOST_SQUARINGS = 16  # for zero bits, between two polls


cdef int window_width(int64_t bits, Py_ssize_t n) noexcept nogil:
    # Width w costs 2**(w - 1) products for the table and about bits / (w + 1) in the scan.
    cdef int w = 1
    while bits > (w + 1) * (w + 2) << (w - 1) and n << w <= TABLE_LIMBS:
        w += 1
    return w


cdef inline bint is_fused(const Ring *ring) noexcept nogil:
    return ring.form == MONTGOMERY and ring.n <= FUSED_MODULUS and kernels.power_step != NULL


cdef inline void square_and_multiply(Ring *ring, limb *z, int squarings,
                                     const limb *y) noexcept nogil:
    # y may be NULL. A fused kernel leaves z below 4m.
    if ring.form == IN_DIGITS:
        digit_kernels.mulmod(z, z, squarings, y, &ring.digits, ring.wide)
        settle(ring, (squarings + 1) * ring.n // 16)
        return
    if is_fused(ring):
        kernels.power_step(z, squarings, y, ring.m, ring.n, ring.inverse[0])
    else:
        for _ in range(squarings):
            mulmod(ring, z, z, z)
        if y:
            mulmod(ring, z, z, y)
    settle(ring, squarings)


cdef Status power_in_digits(Ring *ring, limb *z, const limb *e, int64_t bits) noexcept nogil:
    cdef Ring inner = ring[0]
    cdef limb *digits = spare_digits(ring, 0)
    inner.form, inner.size = IN_DIGITS, digit_count(ring)
    digit_kernels.to_digits(digits, ring.digits.vectors, z, ring.n)
    ring.status = ring_power(&inner, digits, e, bits)
    if ring.status == OK:
        leave_digits(ring, z, digits)
    return ring.status


cdef Status ring_power(Ring *ring, limb *z, const limb *e, int64_t bits) noexcept nogil:
    require(bits >= 1 and e[(bits - 1) >> 6] >> ((bits - 1) & 63) & 1)
    if ring.form == DIGITWISE:
        return power_in_digits(ring, z, e, bits)
    cdef int64_t left = bits
    cdef Py_ssize_t i, n = ring.size, en = (bits + 63) // 64
    cdef int width = window_width(left, n), taken, squarings = 0
    cdef Mark mark = ring.context.scratch
    cdef limb *odd_powers = take(ring.context, n << (width - 1))
    cdef limb window
    cdef bint started = False
    if not odd_powers:
        return FAILED
    copy(odd_powers, z, n)
    if width > 1:
        mulmod(ring, z, z, z)
    for i in range(1, 1 << (width - 1)):
        mulmod(ring, odd_powers + i * n, odd_powers + (i - 1) * n, z)

    while left and ring.status == OK:
        taken, window = 1, e[(left - 1) >> 6] >> ((left - 1) & 63) & 1
        if window:
            taken = min(width, left)
            window = bits_at(e, en, left - taken) & ((1 << taken) - 1)
            taken -= trailing_zeros(window)
            window >>= trailing_zeros(window)
        left -= taken
        if not started:
            copy(z, odd_powers + window // 2 * n, n)
            started = True
            continue
        squarings += taken
        if window or not left or squarings == MOST_SQUARINGS:
            square_and_multiply(ring, z, squarings,
                                odd_powers + window // 2 * n if window else NULL)
            squarings = 0
    while is_fused(ring) and compare_n(z, ring.m, n) >= 0:
        sub_n(z, z, ring.m, n)
    release(ring.context, mark)
    return ring.status


cdef Status word_power(Context *context, limb *z, limb x, const limb *e, Py_ssize_t en,
                       limb m) noexcept nogil:
    # For an odd m. From the lowest bit up, the squarings need not wait for the other products.
    # Only the squares are in Montgomery's form, so the result never enters it.
    cdef limb inverse = odd_inverse(m), one = div64(1, 0, m)[1], result = 1
    cdef limb square = div64(div64(0, x, m)[1], 0, m)[1]
    cdef int64_t bit
    for bit in range(bit_length(e, en)):
        if bit & 63 == 0 and charge(context, 640):
            return FAILED
        result = word_mulmod(result, square if e[bit >> 6] >> (bit & 63) & 1 else one, m, inverse)
        square = word_mulmod(square, square, m, inverse)
    z[0] = result
    return OK


cdef Status low_power(Ring *low, limb *z, const limb *e, Py_ssize_t en,
                      int64_t twos) noexcept nogil:
    # z = z ** e, right modulo 2**twos. An odd z has an order that divides 2**twos.
    cdef int64_t bits = bit_length(e, en)
    cdef bint odd = z[0] & 1
    if odd:
        bits = min(bits, twos)
        while bits and not bits_at(e, en, bits - 1) & 1:
            bits -= 1
    if bits and (odd or en == 1 and e[0] < <limb>twos):
        return ring_power(low, z, e, bits)
    clear(z, low.n)
    z[0] = odd
    return OK


cdef Status split_power(Context *context, limb *z, const limb *x, const limb *e, Py_ssize_t en,
                        const limb *m, Py_ssize_t n) noexcept nogil:
    # With m = odd * 2**twos, the result is r + odd * ((s - r) / odd mod 2**twos), for the power r
    # modulo `odd` and s modulo 2**twos.
    cdef int64_t twos = low_zero_bits(m, n)
    cdef Py_ssize_t odd_n = n - (twos >> 6)
    cdef Ring low
    low.context, low.status, low.form, low.n = context, OK, TRUNCATED, (twos + 63) >> 6
    low.size = low.n
    cdef limb *s = take(context, low.n + 2 * n + 1 + odd_n)
    if not s:
        return FAILED
    cdef limb *total = s + low.n
    cdef limb *r = total + n + 1
    cdef limb *odd = r + n
    shift_right(odd, m + (twos >> 6), odd_n, twos & 63)
    odd_n = trimmed(odd, odd_n)
    copy(s, x, low.n)
    if low_power(&low, s, e, en, twos):
        return FAILED
    r[0] = 0
    if odd_n > 1 or odd[0] > 1:
        if powmod(context, r, x, n, e, en, odd, odd_n, NULL):
            return FAILED
        sub(s, s, low.n, r, min(odd_n, low.n))
        if (binvert(context, total, low.n, odd, odd_n)
                or mullo(context, s, s, total, low.n)):
            return FAILED
    s[low.n - 1] &= <limb>-1 >> (-twos & 63)
    clear(total, n + 1)
    if multiply(context, total, odd, odd_n, s, low.n):
        return FAILED
    add(z, total, n, r, odd_n)
    return OK


cdef inline bint is_predecessor(const limb *x, const limb *m, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i = 0
    while not m[i] and not ~x[i]:
        i += 1
    return x[i] + 1 == m[i] and compare_n(x + i + 1, m + i + 1, n - i - 1) == 0


cdef inline bint splits(const limb *m, Py_ssize_t n, const limb *e, Py_ssize_t en) noexcept nogil:
    if m[0] & 1 or bit_length(e, en) <= 2 * SHORT_EXPONENT:
        return False
    cdef Py_ssize_t odd_n = n - low_zero_limbs(m, n)
    return odd_n < thresholds.barrett_reduce or 2 * odd_n <= n + 1


cdef bint is_quicker_alone(const limb *x, Py_ssize_t xn, const limb *e, Py_ssize_t en,
                           const limb *m, Py_ssize_t n, bint shared) noexcept nogil:
    if xn == 0 or bit_length(e, en) <= FEW_PRODUCTS or xn == n and is_predecessor(x, m, n):
        return True
    if n == 1 and m[0] & 1:
        return True
    if m[0] & 1 or shared and x[0] & 1:
        return False
    return 2 * low_zero_bits(m, n) + 1 >= bit_length(m, n)


cdef Status powmod(Context *context, limb *z, const limb *x, Py_ssize_t xn, const limb *e,
                   Py_ssize_t en, const limb *m, Py_ssize_t n, const Ring *prepared) noexcept nogil:
    require(en >= 1 and e[en - 1] != 0 and n >= 1 and m[n - 1] != 0 and (n > 1 or m[0] > 1))
    if remainder(context, z, x, xn, m, n):
        return FAILED
    if is_predecessor(z, m, n):
        if not e[0] & 1:
            set_one(z, n)
        return OK
    if z[0] <= 1 and not trimmed(z + 1, n - 1) or en == 1 == e[0]:
        return OK
    if n == 1 and m[0] & 1:
        return word_power(context, z, z[0], e, en, m[0])
    cdef Mark mark = context.scratch
    cdef int64_t bits = bit_length(e, en)
    cdef Ring ring
    if splits(m, n, e, en):
        if split_power(context, z, z, e, en, m, n):
            return FAILED
    elif (share_ring(context, &ring, prepared) if prepared
          else open_ring(context, &ring, m, n, bits)):
        return FAILED
    else:
        if MONTGOMERY <= ring.form <= DIGITWISE and bits <= SHORT_EXPONENT:
            ring.form = BARRETT
        if to_ring(&ring, z, z, n) or ring_power(&ring, z, e, bits) or from_ring(&ring, z, z):
            return FAILED
    release(context, mark)
    return OK
