"""For an odd d, one q below B**n makes x - q * d a multiple of B**n, and each of its limbs is the
lowest limb left times 1 / d mod B. If d divides x, that q is the quotient; and it is so just if
x - q * d is zero. That whole product is taken, so the check is a proof. An even d is shifted only
to find q, a block of limbs at a time.

T. Jebelean, "An Algorithm for Exact Division", J. Symbolic Computation 15, 1993.
"""
from _mparith.bits.column cimport Column, add_product, next_column
from _mparith.bits.contract cimport is_positive, require, stay_scalar
from _mparith.bits.reciprocal cimport odd_inverse
from _mparith.bits.word cimport div64, funnel_right, mul64, sub64, trailing_zeros


cdef inline limb word_from_below(limb *q, const limb *x, Py_ssize_t n, limb odd,
                                 bint keep) noexcept nogil:
    # With two limbs of the inverse, two limbs of q wait for only two products in a row.
    cdef limb inverse = odd_inverse(odd), c = 0, borrow, u1, u0, q1, q0, lo
    cdef limb upper = -mul64(mul64(inverse, odd)[0], inverse)[1]
    cdef Py_ssize_t i = n & 1
    if i:
        q0 = mul64(x[0], inverse)[1]
        c = mul64(q0, odd)[0]
        if keep:
            q[0] = q0
    while i < n:
        u0, borrow = sub64(x[i], c, 0)
        u1, borrow = sub64(x[i + 1], borrow, 0)
        q1, q0 = mul64(u0, inverse)
        q1 += mul64(u0, upper)[1] + mul64(u1, inverse)[1]
        c, lo = mul64(q1, odd)
        c += borrow + (u1 < lo)  # the middle limb of the product is u1, so this is its carry
        if keep:
            q[i], q[i + 1] = q0, q1
        i += 2
    return c


cdef limb divide_from_below(limb *q, const limb *x, Py_ssize_t n, limb odd) noexcept nogil:
    require(odd & 1)
    return word_from_below(q, x, n, odd, True)


cdef limb scaled_remainder(const limb *x, Py_ssize_t n, limb odd) noexcept nogil:
    require(n >= 1 and odd & 1)
    if FEWEST_FROM_BELOW <= n <= HENSEL_LIMBS:
        return odd - word_from_below(NULL, x, n, odd, False)
    return remainder_1(x, n, odd)


cdef bint divide_exactly_1(limb *q, const limb *x, Py_ssize_t n, limb d) noexcept nogil:
    require(n >= 1 and d != 0)
    cdef int twos = trailing_zeros(d)
    cdef limb rest = 0
    if n < FEWEST_FROM_BELOW:
        while n:
            n -= 1
            q[n], rest = div64(rest, x[n], d)
        return rest == 0
    if x[0] & ((d & -d) - 1):
        return False
    if twos or d == 1:
        shift_down(q, x, n, twos)  # first, while the inverse is on its way
        x = q
    return d >> twos == 1 or word_from_below(q, x, n, d >> twos, True) == 0


cdef inline bint solve_column(Column *column, limb *q, const limb *u, Py_ssize_t n, const limb *odd,
                              limb inverse, int k) noexcept nogil:
    # Returns whether more columns follow.
    cdef int i
    for i in range(k):  # the newest limb of q comes last
        add_product(column, q[i], odd[k - i])
    q[k] = mul64(u[k] - column.low, inverse)[1]
    if k + 1 == n:
        return False
    add_product(column, q[k], odd[0])
    next_column(column)
    return True


cdef inline bint solve_four(Column *column, limb *q, const limb *u, Py_ssize_t n, const limb *odd,
                            limb inverse, int k) noexcept nogil:
    return (solve_column(column, q, u, n, odd, inverse, k)
            and solve_column(column, q, u, n, odd, inverse, k + 1)
            and solve_column(column, q, u, n, odd, inverse, k + 2)
            and solve_column(column, q, u, n, odd, inverse, k + 3))


cdef void solve_block(limb *q, const limb *u, Py_ssize_t n, const limb *odd,
                      limb inverse) noexcept nogil:
    # q[:n] = u[:n] / odd[:n] mod B**n. q may be u. The columns are spelt out, so that each unrolls.
    require(1 <= n <= EXACT_BLOCK == 16)
    cdef Column column = Column(0, 0, 0)
    if (solve_four(&column, q, u, n, odd, inverse, 0)
            and solve_four(&column, q, u, n, odd, inverse, 4)
            and solve_four(&column, q, u, n, odd, inverse, 8)):
        solve_four(&column, q, u, n, odd, inverse, 12)


cdef inline const limb *without_twos(limb *z, const limb *x, Py_ssize_t n, limb above,
                                     int twos) noexcept nogil:
    # (x[:n] + above * B**n) >> twos, modulo B**n: in z, or x itself. Needs n >= 1.
    if not twos:
        return x
    cdef limb power = <limb>1 << (64 - twos), spill = above * power, hi, lo
    while n:
        n -= 1
        hi, lo = mul64(x[n], power)
        z[n], spill = hi | spill, lo
        stay_scalar()
    return z


cdef inline const limb *low_odd_part(limb *z, Py_ssize_t n, const limb *d,
                                     Py_ssize_t dn) noexcept nogil:
    # d's odd part modulo B**n: in z, or d itself. Needs d[0] != 0.
    cdef Py_ssize_t i
    cdef int twos = trailing_zeros(d[0])
    if n > dn:
        for i in range(n):
            z[i] = d[i] if i < dn else 0
            stay_scalar()
        d = z
    return without_twos(z, d, n, d[n] if n < dn else 0, twos)


cdef inline limb inverse_of_odd_part(const limb *d) noexcept nogil:
    return odd_inverse(funnel_right(d[1], d[0], trailing_zeros(d[0])))


cdef bint divide_one_block(limb *q, const limb *x, Py_ssize_t xn, const limb *d,
                           Py_ssize_t dn) noexcept nogil:
    require(is_one_block(x, xn, d, dn))
    cdef limb odd[EXACT_BLOCK]
    cdef limb product[3 * EXACT_BLOCK + 1]
    cdef limb inverse = inverse_of_odd_part(d)
    cdef Py_ssize_t i, qn = xn - dn + 1
    if x[xn - 1] < d[dn - 1] and qn > 1:
        qn -= 1
        q[qn] = 0
    solve_block(q, without_twos(q, x, qn, x[qn], trailing_zeros(d[0])), qn,
                low_odd_part(odd, qn, d, dn), inverse)
    product[xn] = 0
    if qn < dn:
        schoolbook_product(product, d, dn, q, qn)
    else:
        schoolbook_product(product, q, qn, d, dn)
    # The limbs between agree by the choice of q. The lowest holds the bits shifted out of x.
    cdef limb differences = product[xn] | product[0] ^ x[0]
    for i in range(qn, xn):
        differences |= product[i] ^ x[i]
        stay_scalar()
    return differences == 0


cdef Status divide_in_blocks(Context *context, limb *q, bint *exact, const limb *x, Py_ssize_t xn,
                             const limb *d, Py_ssize_t dn) noexcept nogil:
    # u = x - q * d so far. If d divides x, that is a multiple of d, so it never borrows.
    cdef limb room[EXACT_BLOCK]
    cdef const limb *odd = low_odd_part(room, EXACT_BLOCK, d, dn)
    cdef limb inverse = inverse_of_odd_part(d)
    cdef int twos = trailing_zeros(d[0])
    cdef Py_ssize_t n, done = 0, qn = xn - dn + 1
    cdef Mark mark = context.scratch
    cdef limb *u = take(context, xn + 1 + dn + EXACT_BLOCK)
    if not u:
        return FAILED
    cdef limb *product = u + xn + 1
    copy(u, x, xn)
    u[xn] = 0
    if x[xn - 1] < d[dn - 1]:
        qn -= 1
        q[qn] = 0
    exact[0] = True
    while done < qn and exact[0]:
        n = qn - done
        n = n if n <= EXACT_BLOCK else min((n + 1) // 2, <Py_ssize_t>EXACT_BLOCK)
        solve_block(q + done, without_twos(q + done, u + done, n, u[done + n], twos), n, odd,
                    inverse)
        if multiply(context, product, d, dn, q + done, n):
            return FAILED
        exact[0] = not sub(u + done, u + done, xn + 1 - done, product, dn + n)
        done += n
    exact[0] = exact[0] and low_zero_limbs(u, xn + 1) == xn + 1
    release(context, mark)
    return OK


cdef Status divide_from_above(Context *context, limb *q, bint *exact, const limb *x, Py_ssize_t xn,
                              const limb *d, Py_ssize_t dn) noexcept nogil:
    # Low zeros beyond those that d can take pass straight to an exact quotient.
    cdef Py_ssize_t zeros = max(min(low_zero_limbs(x, xn) - low_zero_limbs(d, dn) - 1, xn - dn), 0)
    cdef Mark mark = context.scratch
    cdef limb *r = take(context, dn)
    if (not r or polled_clear(context, q, zeros)
            or divide(context, q + zeros, r, x + zeros, xn - zeros, d, dn)):
        return FAILED
    exact[0] = trimmed(r, dn) == 0
    release(context, mark)
    return OK


cdef Status divide_exactly(Context *context, limb *q, bint *exact, const limb *x, Py_ssize_t xn,
                           const limb *d, Py_ssize_t dn) noexcept nogil:
    require(xn >= dn and is_positive(x, xn) and is_positive(d, dn))
    cdef Py_ssize_t qn = xn - dn + 1
    if (xn > BARE_QUOTIENT or min(qn, dn) > EXACT_FROM_BELOW or not x[0] or not d[0]
            or dn <= NARROW_EXACT):
        return divide_from_above(context, q, exact, x, xn, d, dn)
    return divide_in_blocks(context, q, exact, x, xn, d, dn)
