from _mparith.bits.pair cimport add_pair, sub_pair
from _mparith.bits.word cimport div64, limb, mul64
from _mparith.integer.call cimport Call, begin, end
from _mparith.integer.layout cimport length, limbs_of, magnitude, view_of
from _mparith.integer.pyint cimport Operand, read_index
from _mparith.integer.storage cimport allocate, finish, from_limbs, from_view, from_word, integer_kind
from _mparith.limbs cimport gcd as euclid
from _mparith.limbs.context cimport FAILED, OK, Context, Status, take
from _mparith.limbs.divide cimport divide
from _mparith.limbs.linear cimport add, clear, sub, trimmed
from _mparith.limbs.multiply cimport multiply


cdef object gcd_of(View a, View b):
    if length(a) < length(b):
        a, b = b, a
    a, b = magnitude(a), magnitude(b)
    if b.size == 0:
        return from_view(integer_kind, a)
    cdef limb hi, lo
    if a.size <= 2:
        hi, lo = euclid.gcd_of_pairs(a.limbs[1] if a.size == 2 else 0, a.limbs[0],
                                     b.limbs[1] if b.size == 2 else 0, b.limbs[0])
        return from_limbs(integer_kind, 0, hi, lo, False)
    cdef Call call
    g = allocate(integer_kind, b.size)
    end(&call, euclid.gcd(begin(&call), limbs_of(g), NULL, NULL, a.limbs, a.size, b.limbs, b.size))
    return finish(g, b.size, False)


def gcd(a: SupportsIndex = 0, b: SupportsIndex = 0, /, *more: SupportsIndex) -> Integer:
    """Return the greatest common divisor of any number of integers. It is never negative.

    >>> gcd(2**100, 6**50, -40)
    Integer(8)
    """
    cdef Operand x, y
    _keep_a, _keep_b = read_index(a, &x), read_index(b, &y)
    result = gcd_of(x.view, y.view)
    for b in more:
        _keep_b = read_index(b, &y)
        result = gcd_of(view_of(result), y.view)
    return result


cdef Status bezout(Context *context, limb *g, limb *s, limb *t, bint *s_negative,
                   View a, View b) noexcept nogil:
    # g[:bn] = a * s[:bn] + b * t[:an + 1], where t is positive just if s is negative or zero, which
    # `s_negative` reports. Needs a and b positive, and a no shorter.
    cdef Py_ssize_t n = a.size + b.size
    cdef limb hi, lo
    if a.size == 1:
        euclid.gcd(context, g, s, s_negative, a.limbs, 1, b.limbs, 1)
        hi, lo = mul64(a.limbs[0], s[0])
        hi, lo = add_pair(hi, lo, 0, g[0]) if s_negative[0] else sub_pair(hi, lo, 0, g[0])
        t[0], t[1] = div64(hi, lo, b.limbs[0])[0], 0
        return OK
    cdef limb *product = take(context, n)
    if (not product or euclid.gcd(context, g, s, s_negative, a.limbs, a.size, b.limbs, b.size)
            or multiply(context, product, a.limbs, a.size, s, b.size)):
        return FAILED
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
