cimport _mparith.limbs as natural
from _mparith.bits.contract cimport unlikely
from _mparith.bits.word cimport add64, limb, sub64
from _mparith.kernels cimport kernels
from _mparith.limbs cimport (
    BARE_PRODUCT, BARE_QUOTIENT, FAILED, LONG_PASS, OK, Context, Status, add_1, bit_length,
    differing, divide, divide_1, divide_few, gcd, gcd_of_pairs, is_few, long_add, long_sub,
    multiply as multiply_limbs, remainder_1, take, trimmed, try_remainder,
)


cdef inline object add_word(Kind *kind, View x, limb y, bint opposite):
    # Needs |x| > y.
    cdef Py_ssize_t i, n = length(x)
    z = allocate(kind, n + 1)
    cdef limb *limbs = limbs_of(z)
    for i in range(n):
        limbs[i], y = sub64(x.limbs[i], y, 0) if opposite else add64(x.limbs[i], y, 0)
    limbs[n] = y
    return finish(z, n + (y != 0), x.size < 0)


cdef object add(Kind *kind, View x, View y):
    if length(x) < length(y):
        x, y = y, x
    cdef Py_ssize_t xn = length(x), yn = length(y)
    cdef Call call
    if yn == 1 and 1 < xn <= natural.SHORT_PASS:
        return add_word(kind, x, y.limbs[0], (x.size ^ y.size) < 0)
    if (x.size ^ y.size) >= 0:
        z = allocate(kind, xn + 1)
        if unlikely(xn >= LONG_PASS):
            end(&call, long_add(begin(&call), limbs_of(z), x.limbs, xn, y.limbs, yn))
        else:
            limbs_of(z)[xn] = natural.add(limbs_of(z), x.limbs, xn, y.limbs, yn)
        return finish(z, xn + 1, x.size < 0)
    if xn == yn:
        xn = yn = differing(x.limbs, y.limbs, xn)
        if xn and x.limbs[xn - 1] < y.limbs[xn - 1]:
            x, y = y, x
    z = allocate(kind, xn)
    if unlikely(xn >= LONG_PASS):
        end(&call, long_sub(begin(&call), limbs_of(z), x.limbs, xn, y.limbs, yn))
    else:
        natural.sub(limbs_of(z), x.limbs, xn, y.limbs, yn)
    return finish(z, xn, x.size < 0)


cdef object subtract(Kind *kind, View x, View y):
    return add(kind, x, negated(y))


cdef object multiply_few(Kind *kind, View x, View y):
    if length(x) < length(y):
        x, y = y, x
    cdef Py_ssize_t xn = length(x), yn = length(y)
    if xn > natural.SHORT_PASS or yn == 0 or may_exceed_limit(xn + yn):
        return multiply(kind, x, y)
    cdef Number *z = allocate_number(kind, xn + yn)
    if yn == 1:
        z.limbs[xn] = kernels.mul_1(z.limbs, x.limbs, xn, y.limbs[0])
    elif x.limbs == y.limbs:
        kernels.sqr(z.limbs, x.limbs, xn)
    else:
        kernels.mul(z.limbs, x.limbs, xn, y.limbs, yn)
    return finish_trimmed(z, xn + yn - (z.limbs[xn + yn - 1] == 0), (x.size ^ y.size) < 0)


cdef object multiply(Kind *kind, View x, View y):
    if length(x) < length(y):
        x, y = y, x
    cdef Py_ssize_t xn = length(x), yn = length(y)
    cdef Call call
    if yn == 0:
        return finish(allocate(kind, 0), 0, False)
    if may_exceed_limit(xn + yn):
        require_bits(bit_length(x.limbs, xn) + bit_length(y.limbs, yn) - 1)
    z = allocate(kind, xn + yn)
    if xn > BARE_PRODUCT:
        end(&call, multiply_limbs(begin(&call), limbs_of(z), x.limbs, xn, y.limbs, yn))
    elif yn == 1:
        limbs_of(z)[xn] = kernels.mul_1(limbs_of(z), x.limbs, xn, y.limbs[0])
    else:
        natural.schoolbook_product(limbs_of(z), x.limbs, xn, y.limbs, yn)
    return finish(z, xn + yn, (x.size ^ y.size) < 0)


cdef inline Py_ssize_t quotient_room(View x, View y) except -1:
    if y.size == 0:
        raise ZeroDivisionError("integer division or modulo by zero")
    return length(x) - length(y) + 2  # one more limb, for rounding down


cdef inline Status divide_down(Context *context, limb *q, Py_ssize_t qn, limb *r,
                               View x, View y) noexcept nogil:
    # The magnitudes of the floor quotient and its remainder. Either may be NULL.
    # Needs x no shorter than y.
    cdef Py_ssize_t xn = length(x), yn = length(y)
    cdef bint signs_differ = (x.size ^ y.size) < 0
    cdef bint wanted = r != NULL
    if signs_differ and not r:
        r = take(context, yn)
        if not r:
            return FAILED
    if divide(context, q, r, x.limbs, xn, y.limbs, yn):
        return FAILED
    if q:
        q[qn - 1] = 0
    if signs_differ and trimmed(r, yn):
        if wanted:
            natural.sub_n(r, y.limbs, r, yn)
        if q:
            add_1(q, q, qn, 1)
    return OK


cdef inline bint rounds_to_minus_one(View x, View y) noexcept:
    # For an x shorter than y, whose quotient is otherwise 0.
    return x.size and (x.size ^ y.size) < 0


cdef object remainder_of_shorter(Kind *kind, View x, View y):
    return add(kind, x, y) if rounds_to_minus_one(x, y) else from_view(kind, x)


cdef inline bint is_bare_quotient(View x, View y) noexcept:
    return y.size == 1 and <size_t>x.size <= BARE_QUOTIENT


cdef object floor_divide(Kind *kind, View x, View y):
    if is_bare_quotient(x, y):
        q = allocate(kind, x.size)
        divide_1(limbs_of(q), x.limbs, x.size, y.limbs[0])
        return finish(q, x.size, False)
    if length(x) < length(y):
        return from_word(kind, rounds_to_minus_one(x, y), True)
    cdef Py_ssize_t qn = quotient_room(x, y)
    cdef Call call
    q = allocate(kind, qn)
    end(&call, divide_down(begin(&call), limbs_of(q), qn, NULL, x, y))
    return finish(q, qn, (x.size ^ y.size) < 0)


cdef inline object finish_residue(object r, View x, View y):
    # x % y, from |x| % y in r. Needs y > 0.
    if x.size < 0 and trimmed(limbs_of(r), y.size):
        natural.sub_n(limbs_of(r), y.limbs, limbs_of(r), y.size)
    return finish(r, y.size, False)


cdef object modulo(Kind *kind, View x, View y):
    if is_bare_quotient(x, y):
        return from_word(kind, remainder_1(x.limbs, x.size, y.limbs[0]), False)
    if is_prepared(x, y):
        r = allocate(kind, y.size)
        if try_remainder(limbs_of(r), x.limbs, length(x), &prepared):
            return finish_residue(r, x, y)
    if is_few(length(x), y.size):
        r = allocate(kind, y.size)
        divide_few(NULL, limbs_of(r), x.limbs, length(x), y.limbs, y.size)
        return finish_residue(r, x, y)
    if length(x) < length(y):
        return remainder_of_shorter(kind, x, y)
    cdef Py_ssize_t qn = quotient_room(x, y)
    cdef Call call
    r = allocate(kind, length(y))
    end(&call, divide_down(begin(&call), NULL, qn, limbs_of(r), x, y))
    return finish(r, length(y), y.size < 0)


cdef object divide_with_remainder(Kind *kind, View x, View y):
    if length(x) < length(y):
        return from_word(kind, rounds_to_minus_one(x, y), True), remainder_of_shorter(kind, x, y)
    cdef Py_ssize_t qn = quotient_room(x, y)
    cdef Call call
    q, r = allocate(kind, qn), allocate(kind, length(y))
    end(&call, divide_down(begin(&call), limbs_of(q), qn, limbs_of(r), x, y))
    return finish(q, qn, (x.size ^ y.size) < 0), finish(r, length(y), y.size < 0)


cdef object gcd_of(View a, View b):
    if length(a) < length(b):
        a, b = b, a
    a, b = magnitude(a), magnitude(b)
    if b.size == 0:
        return from_view(integer_kind, a)
    cdef limb hi, lo
    if b.size == 1 and not b.limbs[0] & (b.limbs[0] - 1):
        lo = a.limbs[0] | b.limbs[0]
        return from_word(integer_kind, lo & -lo, False)
    if a.size <= 2:
        hi, lo = gcd_of_pairs(a.limbs[1] if a.size == 2 else 0, a.limbs[0],
                              b.limbs[1] if b.size == 2 else 0, b.limbs[0])
        return from_limbs(integer_kind, 0, hi, lo, False)
    cdef Call call
    g = allocate(integer_kind, b.size)
    end(&call, gcd(begin(&call), limbs_of(g), NULL, NULL, a.limbs, a.size, b.limbs, b.size))
    return finish(g, b.size, False)
