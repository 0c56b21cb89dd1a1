from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t

cimport _mparith.integer as arithmetic
cimport _mparith.limbs as natural
from _mparith.bits.pair cimport add_pair, sub_pair
from _mparith.bits.word cimport div64, limb, mul64
from _mparith.integer cimport (
    Call, Operand, allocate, as_integer, begin, end, finish, from_limbs, from_view, from_word,
    integer_kind, is_exact, length, limbs_of, magnitude, read_index, view_of,
)
from _mparith.limbs cimport (
    BARE_QUOTIENT, FAILED, OK, Context, Status, add, clear, divide, divide_exactly,
    divide_exactly_1, divide_one_block, is_one_block, low_zero_bits, multiply as multiply_limbs,
    remove_factor, sub, take, trimmed,
)
from _mparith.python cimport copy_bytes, pace_objects


def gcd(a: SupportsIndex = 0, b: SupportsIndex = 0, /, *more: SupportsIndex) -> Integer:
    """Return the greatest common divisor of any number of integers. It is never negative.

    >>> gcd(2**100, 6**50, -40)
    Integer(8)
    """
    cdef Operand x, y
    _keep_a, _keep_b = read_index(a, &x), read_index(b, &y)
    result = arithmetic.gcd_of(x.view, y.view)
    cdef Py_ssize_t i
    for i, b in enumerate(more):
        pace_objects(i)
        _keep_b = read_index(b, &y)
        result = arithmetic.gcd_of(view_of(result), y.view)
    return result


cdef Status bezout(Context *context, limb *g, limb *s, limb *t, bint *s_negative,
                   View a, View b) noexcept nogil:
    # g[:bn] = a * s[:bn] + b * t[:an + 1], where t is positive just if s is negative or zero, which
    # `s_negative` reports. Needs a and b positive, and a no shorter.
    cdef Py_ssize_t n = a.size + b.size
    cdef limb hi, lo
    if a.size == 1:
        natural.gcd(context, g, s, s_negative, a.limbs, 1, b.limbs, 1)
        hi, lo = mul64(a.limbs[0], s[0])
        hi, lo = add_pair(hi, lo, 0, g[0]) if s_negative[0] else sub_pair(hi, lo, 0, g[0])
        t[0], t[1] = div64(hi, lo, b.limbs[0])[0], 0
        return OK
    cdef limb *product = take(context, n)
    if not product or natural.gcd(context, g, s, s_negative, a.limbs, a.size, b.limbs, b.size):
        return FAILED
    cdef Py_ssize_t sn = trimmed(s, b.size)
    if multiply_limbs(context, product, a.limbs, a.size, s, sn):
        return FAILED
    clear(product + a.size + sn, b.size - sn)
    if s_negative[0]:
        add(product, product, n, g, b.size)
    else:
        sub(product, product, n, g, b.size)
    n = max(trimmed(product, n), b.size)
    clear(t + n - b.size + 1, a.size + b.size - n)
    return divide(context, t, NULL, product, n, b.limbs, b.size)


def gcdext(a: SupportsIndex, b: SupportsIndex, /) -> tuple[Integer, Integer, Integer]:
    """Return (g, s, t) with g = gcd(a, b) = a * s + b * t, and s and t as small as they can be.

    >>> gcdext(240, 46)
    (Integer(2), Integer(-9), Integer(47))
    """
    cdef Operand first, second
    _keep_a, _keep_b = read_index(a, &first), read_index(b, &second)
    cdef bint swapped = length(first.view) < length(second.view), s_negative
    cdef View x = second.view if swapped else first.view, y = first.view if swapped else second.view
    cdef Call call
    if y.size == 0:
        g = from_view(integer_kind, magnitude(x))
        s, t = from_word(integer_kind, x.size != 0, x.size < 0), from_word(integer_kind, 0, False)
    else:
        g, s = allocate(integer_kind, length(y)), allocate(integer_kind, length(y))
        t = allocate(integer_kind, length(x) + 1)
        end(&call, bezout(begin(&call), limbs_of(g), limbs_of(s), limbs_of(t), &s_negative,
                          magnitude(x), magnitude(y)))
        g, s = finish(g, length(y), False), finish(s, length(y), s_negative != (x.size < 0))
        t = finish(t, length(x) + 1, s_negative == (y.size < 0))
    return (g, t, s) if swapped else (g, s, t)


cdef object lcm_of(View a, View b):
    if length(a) < length(b):
        a, b = b, a
    a, b = magnitude(a), magnitude(b)
    if b.size == 0:
        return from_word(integer_kind, 0, False)
    cdef limb hi, lo
    if a.size == 1:
        lo = natural.word_gcd(a.limbs[0], b.limbs[0])
        hi, lo = mul64(a.limbs[0], b.limbs[0] // lo)
        return from_limbs(integer_kind, 0, hi, lo, False)
    g = arithmetic.gcd_of(a, b)
    if view_of(g).size > 1 or limbs_of(g)[0] > 1:
        rest = arithmetic.floor_divide(integer_kind, b, view_of(g))
        b = view_of(rest)
    return arithmetic.multiply(integer_kind, a, b)


cdef object lcm_by_halves(list values):
    # One at a time, each value would cost a pass over the whole result.
    if len(values) == 1:
        return values[0]
    PyErr_CheckSignals()
    cdef Operand x, y
    _keep_x = read_index(lcm_by_halves(values[:len(values) // 2]), &x)
    _keep_y = read_index(lcm_by_halves(values[len(values) // 2:]), &y)
    return lcm_of(x.view, y.view)


def lcm(a: SupportsIndex = 1, b: SupportsIndex = 1, /, *more: SupportsIndex) -> Integer:
    """Return the least common multiple of any number of integers. It is never negative.

    >>> lcm(4, -6, 10)
    Integer(60)
    """
    cdef Operand x, y
    if more:
        values = [as_integer(value) for value in (a, b, *more)]
        return lcm_by_halves(values) if all(values) else from_word(integer_kind, 0, False)
    _keep_a, _keep_b = read_index(a, &x), read_index(b, &y)
    return lcm_of(x.view, y.view)


cdef object exact_quotient(View x, View d):
    cdef Py_ssize_t xn = length(x), dn = length(d), n = max(xn - dn + 1, 0)
    if dn == 0:
        raise ZeroDivisionError("division by zero")
    cdef bint exact = xn == 0
    cdef Call call
    q = allocate(integer_kind, n)
    if dn == 1 and 0 < xn <= BARE_QUOTIENT:
        exact = divide_exactly_1(limbs_of(q), x.limbs, xn, d.limbs[0])
    elif is_one_block(x.limbs, xn, d.limbs, dn):
        exact = divide_one_block(limbs_of(q), x.limbs, xn, d.limbs, dn)
    elif n:
        end(&call, divide_exactly(begin(&call), limbs_of(q), &exact, x.limbs, xn, d.limbs, dn))
    if not exact:
        raise ValueError("the division is not exact")
    return finish(q, n, (x.size ^ d.size) < 0)


def divexact(x: SupportsIndex, d: SupportsIndex, /) -> Integer:
    """Return x // d, where d is known to divide x. If it does not, raise ValueError.

    >>> divexact(10**20, -5**20)
    Integer(-1048576)
    """
    if is_exact(x) and is_exact(d):
        return exact_quotient(view_of(x), view_of(d))
    cdef Operand dividend, divisor
    _keep_x, _keep_d = read_index(x, &dividend), read_index(d, &divisor)
    return exact_quotient(dividend.view, divisor.view)


def remove(x: SupportsIndex, f: SupportsIndex, /) -> tuple[Integer, int]:
    """Return (rest, count), where x = rest * f**count and f does not divide rest. Needs f > 1.

    remove(0, f) is (0, 0).

    >>> remove(-7000, 10)
    (Integer(-7), 3)
    """
    cdef Operand number, factor
    _keep_x, _keep_f = read_index(x, &number), read_index(f, &factor)
    cdef View divisor = factor.view
    if divisor.size <= 0 or divisor.size == 1 and divisor.limbs[0] == 1:
        raise ValueError("the factor to remove must be at least 2")
    cdef Py_ssize_t n = length(number.view)
    cdef int64_t count = 0
    cdef Call call
    cdef Py_ssize_t skipped = 0
    if divisor.size == 1 and divisor.limbs[0] == 2 and n:  # whole limbs of zeros need no copying
        skipped = low_zero_bits(number.view.limbs, n) >> 6
        n -= skipped
    rest = allocate(integer_kind, n)
    copy_bytes(limbs_of(rest), number.view.limbs + skipped, n * sizeof(limb))
    if n:
        end(&call,
            remove_factor(begin(&call), limbs_of(rest), &n, &count, divisor.limbs, divisor.size))
    return finish(rest, n, number.view.size < 0), count + 64 * skipped
