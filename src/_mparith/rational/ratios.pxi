"""Common factors are cancelled before multiplying, so that each gcd has operands of the size of a
part and not of a product (Knuth, TAOCP 4.5.1). Parts of one limb stay in registers.
"""
from cpython.mem cimport PyObject_Free, PyObject_Malloc
from cpython.ref cimport Py_INCREF, Py_XDECREF
from libc.math cimport fabs, frexp, isinf, isnan, ldexp
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport likely
from _mparith.bits.pair cimport add_pair, pair_below, sub_pair
from _mparith.bits.word cimport div64, funnel_left, limb, mul64, rem64, trailing_zeros
from _mparith.integer cimport (
    Call, Small, add, add_small, allocate, begin, compare, end, finish, floor_divide, from_limbs,
    from_view, from_word, gcd_of, hash_of, integer_kind, length, limbs_of, magnitude, multiply,
    negated, number_of, power, true_divide, view_of,
)
from _mparith.kernels cimport kernels
from _mparith.kernels.table cimport WordMatrix
from _mparith.limbs cimport (
    FAILED, HENSEL_LIMBS, OK, Context, Status, add_1, bit_length, bits_at, clear,
    compare as compare_limbs, divide_1, divide_from_below, finish_words, gcd_of_pairs,
    multiply as multiply_limbs, negate, remainder_1, shift_right, sub_1, take, trimmed,
)
from _mparith.python.types cimport POOLING, PyObject_Init, revive, steal


cdef enum:
    SPARE_DEPTH = 32
    UNPOLLED = 4096  # limbs that a linear pass may cover without a context

cdef Fields *spare[SPARE_DEPTH]
cdef int spare_count = 0
cdef limb ONE = 1
cdef limb HASH_MODULUS = (<limb>1 << 61) - 1
cdef Py_hash_t HASH_OF_INFINITY = hash(float("inf"))


cdef object assemble(Family *family, object top, object bottom):
    global spare_count
    cdef Fields *z
    if POOLING and likely(spare_count > 0):
        spare_count -= 1
        z = spare[spare_count]
        revive(z, family.rational)
    else:
        z = <Fields *>PyObject_Malloc(sizeof(Fields))
        if not z:
            raise MemoryError("no memory for a rational number")
        PyObject_Init(&z.header, family.rational)
    Py_INCREF(top)
    Py_INCREF(bottom)
    z.top, z.bottom, z.hash = <PyObject *>top, <PyObject *>bottom, -1
    return steal(z)


cdef void deallocate(PyObject *dead) noexcept:
    global spare_count
    Py_XDECREF((<Fields *>dead).top)
    Py_XDECREF((<Fields *>dead).bottom)
    if not likely((<Kind *>dead.ob_type).tp_dealloc == deallocate):
        (<Kind *>dead.ob_type).tp_free(dead)
    elif POOLING and likely(spare_count < SPARE_DEPTH):
        spare[spare_count] = <Fields *>dead
        spare_count += 1
    else:
        PyObject_Free(dead)


cdef inline bint in_words(Ratio *x, Ratio *y) noexcept:
    return length(x.top) | x.bottom.size | length(y.top) | y.bottom.size == 1


cdef inline limb word_of(View x) noexcept:
    return x.limbs[0] if x.size else 0


cdef inline limb word_gcd(limb a, limb b) noexcept:
    # Needs b != 0.
    if a == 1 or b == 1:
        return 1
    return gcd_of_pairs(0, a, 0, b)[1] if a else b


cdef inline limb over(limb a, limb g) noexcept:
    return div64(0, a, g)[0]


cdef inline object word_product(Kind *kind, limb a, limb b, bint negative):
    cdef limb hi, lo
    hi, lo = mul64(a, b)
    return from_limbs(kind, 0, hi, lo, negative)


cdef inline bint is_long_by_word(View x, View y) noexcept:
    return length(y) == 1 and 0 < length(x) <= UNPOLLED


cdef inline limb gcd_with_word(View x, limb y) noexcept:
    cdef int twos = trailing_zeros(x.limbs[0] | y)
    y >>= trailing_zeros(y)
    if y == 1 or length(x) == 1:
        return word_gcd(x.limbs[0], y) << twos
    if length(x) <= HENSEL_LIMBS:
        return word_gcd(divide_from_below(NULL, x.limbs, length(x), y), y) << twos
    return word_gcd(remainder_1(x.limbs, length(x), y), y) << twos


cdef inline void divide_by_word(limb *q, View x, limb factor) noexcept:
    cdef int twos = trailing_zeros(factor)
    if factor >> twos == 1:
        shift_right(q, x.limbs, length(x), twos)
    elif length(x) <= HENSEL_LIMBS:
        divide_from_below(q, x.limbs, length(x), factor >> twos)
        shift_right(q, q, length(x), twos)
    else:
        divide_1(q, x.limbs, length(x), factor)


cdef object common_factor(View x, View y):
    if is_long_by_word(y, x):
        x, y = y, x
    if is_long_by_word(x, y):
        return from_word(integer_kind, gcd_with_word(x, y.limbs[0]), False)
    return gcd_of(x, y)


cdef object cancel(Kind *kind, View *x, View g):
    # Divide x by its factor g. The new view is valid for as long as the result is.
    if is_one(g):
        return None
    if g.size == 1 and length(x[0]) == 1:
        quotient = from_word(kind, over(x.limbs[0], g.limbs[0]), x.size < 0)
    elif is_long_by_word(x[0], g):
        quotient = allocate(kind, length(x[0]))
        divide_by_word(limbs_of(quotient), x[0], g.limbs[0])
        quotient = finish(quotient, length(x[0]), x.size < 0)
    else:
        quotient = floor_divide(kind, magnitude(x[0]), g)
        if x.size < 0:
            number_of(quotient).size = -number_of(quotient).size
    x[0] = view_of(quotient)
    return quotient


cdef object cancel_both(Kind *kind, View *x, View *y):
    # Divide x and y by their gcd, likewise. Needs y > 0.
    if is_one(magnitude(x[0])) or is_one(y[0]):
        return None
    g = common_factor(x[0], y[0])
    if is_one(view_of(g)):
        return None
    return cancel(kind, x, view_of(g)), cancel(kind, y, view_of(g))


cdef object product(Kind *kind, View x, View y):
    if length(x) < length(y):
        x, y = y, x
    if not is_long_by_word(x, y):
        return multiply(kind, x, y)
    if is_one(y):
        return from_view(kind, x)
    z = allocate(kind, length(x) + 1)
    limbs_of(z)[length(x)] = kernels.mul_1(limbs_of(z), x.limbs, length(x), y.limbs[0])
    return finish(z, length(x) + 1, (x.size ^ y.size) < 0)


cdef inline object scale(Kind *kind, View *x, View y):
    # Multiply x by y, in the manner of `cancel`.
    if is_one(y):
        return None
    if is_one(x[0]):
        x[0] = y
        return None
    result = product(kind, x[0], y)
    x[0] = view_of(result)
    return result


cdef object reduced(Family *family, View top, View bottom):
    cdef Kind *kind = family.integer
    cdef limb g
    if bottom.size == 0:
        raise ZeroDivisionError("the denominator is zero")
    if bottom.size < 0:
        top, bottom = negated(top), negated(bottom)
    if top.size == 0:
        bottom = View(&ONE, 1)
    if length(top) | bottom.size == 1:
        g = word_gcd(word_of(top), bottom.limbs[0])
        return assemble(family, from_word(kind, over(word_of(top), g), top.size < 0),
                        from_word(kind, over(bottom.limbs[0], g), False))
    parts = cancel_both(kind, &top, &bottom) or (from_view(kind, top), from_view(kind, bottom))
    return assemble(family, (<tuple>parts)[0], (<tuple>parts)[1])


cdef inline View scaled_word(limb *z, limb word, int twos) noexcept:
    clear(z, twos >> 6)
    z[twos >> 6], z[(twos >> 6) + 1] = word << (twos & 63), funnel_left(0, word, twos & 63)
    return View(z, trimmed(z, (twos >> 6) + 2))


cdef Ratio read_double(limb *top, limb *bottom, double x) noexcept:
    cdef int exponent
    cdef limb odd = <int64_t>(frexp(fabs(x), &exponent) * 9007199254740992.0)  # 2**53
    exponent = exponent + trailing_zeros(odd) - 53 if odd else 0
    cdef View above = scaled_word(top, odd >> trailing_zeros(odd) if odd else 0, max(exponent, 0))
    cdef View below = scaled_word(bottom, 1, max(-exponent, 0))
    if x < 0:
        above = negated(above)
    return Ratio(above, below)


cdef object from_double(Family *family, double x):
    if isnan(x):
        raise ValueError("cannot convert NaN to a rational number")
    if isinf(x):
        raise OverflowError("cannot convert infinity to a rational number")
    cdef limb parts[2][DOUBLE_LIMBS]
    cdef Ratio value = read_double(parts[0], parts[1], x)
    return assemble(family, from_view(family.integer, value.top),
                    from_view(family.integer, value.bottom))


cdef object to_float(Ratio *x):
    cdef Py_ssize_t dropped = min(length(x.top), x.bottom.size) - 3, n = length(x.top) - dropped
    cdef View top = View(x.top.limbs + dropped, n)
    cdef View bottom = View(x.bottom.limbs + dropped, x.bottom.size - dropped)
    if dropped > 100 and n < 18:
        # The leading limbs give two bounds, too small to overflow, that nearly always round alike.
        above = add(integer_kind, top, View(&ONE, 1))
        below = add(integer_kind, bottom, View(&ONE, 1))
        value = true_divide(integer_kind, view_of(above), bottom)
        if value == true_divide(integer_kind, top, view_of(below)):
            return -value if x.top.size < 0 else value
    return true_divide(integer_kind, x.top, x.bottom)


cdef inline object add_words(Family *family, Ratio *x, Ratio *y):
    cdef Kind *kind = family.integer
    cdef limb b = x.bottom.limbs[0], d = y.bottom.limbs[0], g = word_gcd(b, d), rest
    cdef Small s = Small(0, 0, x.top.size < 0), t = Small(0, 0, y.top.size < 0)
    if g != 1:
        b = over(b, g)
    s.hi, s.lo = mul64(word_of(x.top), d if g == 1 else over(d, g))
    t.hi, t.lo = mul64(word_of(y.top), b)
    if g == 1:
        return assemble(family, add_small(kind, s, t), word_product(kind, b, d, False))
    # As g >= 2, both terms are below B**2 / 2.
    if pair_below(s.hi, s.lo, t.hi, t.lo):
        s, t = t, s
    if s.negative == t.negative:
        s.hi, s.lo = add_pair(s.hi, s.lo, t.hi, t.lo)
    else:
        s.hi, s.lo = sub_pair(s.hi, s.lo, t.hi, t.lo)
    g = word_gcd(rem64(s.hi, s.lo, g), g)
    if g != 1:
        s.hi, rest = div64(0, s.hi, g)
        s.lo, d = div64(rest, s.lo, g)[0], over(d, g)
    return assemble(family, from_limbs(kind, 0, s.hi, s.lo, s.negative),
                    word_product(kind, b, d, False))


cdef inline object cross_sum(Kind *kind, View a, limb d, View b, View c):
    # a * d + b * c, in one pass each. Needs b positive and c of one limb.
    cdef Py_ssize_t an = length(a), n = max(an, b.size) + 2
    total = allocate(kind, n)
    cdef limb *z = limbs_of(total)
    cdef bint negative = a.size < 0
    z[an] = kernels.mul_1(z, a.limbs, an, d)
    z[an + 1] = 0
    clear(z + an + 2, n - an - 2)
    cdef limb *top = z + b.size
    if negative == (c.size < 0):
        add_1(top, top, n - b.size, kernels.addmul_1(z, b.limbs, b.size, c.limbs[0]))
    elif sub_1(top, top, n - b.size, kernels.submul_1(z, b.limbs, b.size, c.limbs[0])):
        negate(z, z, n)
        negative = not negative
    return finish(total, n, negative)


cdef object add_ratios(Family *family, Ratio *x, Ratio *y):
    if likely(in_words(x, y)):
        return add_words(family, x, y)
    cdef Kind *kind = family.integer
    if is_one(x.bottom) or x.bottom.size < y.bottom.size:
        x, y = y, x
    cdef View a = x.top, b = x.bottom, c = y.top, d = y.bottom, top
    if is_one(d):
        _keep_c = scale(kind, &c, b)
        return assemble(family, add(kind, a, c), from_view(kind, b))
    g = common_factor(b, d)
    if is_one(view_of(g)) and is_long_by_word(b, d) and is_long_by_word(a, c):
        return assemble(family, cross_sum(kind, a, d.limbs[0], b, c), product(kind, b, d))
    _keep_b, _keep_d = cancel(kind, &b, view_of(g)), cancel(kind, &d, view_of(g))
    _keep_a, _keep_c = scale(kind, &a, d), scale(kind, &c, b)
    total = add(kind, a, c)
    d = y.bottom
    if not is_one(view_of(g)):
        # Only a factor of g can still divide both parts.
        g, top = common_factor(view_of(total), view_of(g)), view_of(total)
        if not is_one(view_of(g)):
            total, _keep_d = cancel(kind, &top, view_of(g)), cancel(kind, &d, view_of(g))
    return assemble(family, total, product(kind, b, d))


cdef object subtract_ratios(Family *family, Ratio *x, Ratio *y):
    cdef Ratio opposite = Ratio(negated(y.top), y.bottom)
    return add_ratios(family, x, &opposite)


cdef inline object multiply_words(Family *family, Ratio *x, Ratio *y):
    cdef limb a = word_of(x.top), b = x.bottom.limbs[0], c = word_of(y.top), d = y.bottom.limbs[0]
    cdef limb g = word_gcd(a, d), h = word_gcd(c, b)
    if g | h != 1:
        a, b, c, d = over(a, g), over(b, h), over(c, h), over(d, g)
    return assemble(family, word_product(family.integer, a, c, (x.top.size ^ y.top.size) < 0),
                    word_product(family.integer, b, d, False))


cdef object multiply_ratios(Family *family, Ratio *x, Ratio *y):
    cdef Kind *kind = family.integer
    cdef View a = x.top, b = x.bottom, c = y.top, d = y.bottom
    if likely(a.limbs != c.limbs or b.limbs != d.limbs):  # A square has nothing to cancel.
        if likely(in_words(x, y)):
            return multiply_words(family, x, y)
        _keep_ad, _keep_cb = cancel_both(kind, &a, &d), cancel_both(kind, &c, &b)
    return assemble(family, product(kind, a, c), product(kind, b, d))


cdef object divide_ratios(Family *family, Ratio *x, Ratio *y):
    if y.top.size == 0:
        raise ZeroDivisionError("division by zero")
    cdef Ratio inverse = flipped(y)
    return multiply_ratios(family, x, &inverse)


cdef object floor_divide_ratios(Family *family, Ratio *x, Ratio *y):
    cdef Kind *kind = family.integer
    top, bottom = product(kind, x.top, y.bottom), product(kind, x.bottom, y.top)
    return floor_divide(kind, view_of(top), view_of(bottom))


cdef object left_over(Family *family, Ratio *x, Ratio *y, object quotient):
    cdef Ratio count = Ratio(negated(view_of(quotient)), View(&ONE, 1))
    multiple = multiply_ratios(family, y, &count)
    cdef Ratio taken = ratio_of(multiple)
    return add_ratios(family, x, &taken)


cdef object modulo_ratios(Family *family, Ratio *x, Ratio *y):
    return left_over(family, x, y, floor_divide_ratios(family, x, y))


cdef object divmod_ratios(Family *family, Ratio *x, Ratio *y):
    quotient = floor_divide_ratios(family, x, y)
    return quotient, left_over(family, x, y, quotient)


cdef object power_ratios(Family *family, Ratio *x, Ratio *y):
    cdef Kind *kind = family.integer
    if not is_one(y.bottom):
        return to_float(x) ** to_float(y)
    if y.top.size < 0 and x.top.size == 0:
        raise ZeroDivisionError("zero has no negative power")
    cdef Ratio base = flipped(x) if y.top.size < 0 else x[0]
    cdef View exponent = magnitude(y.top)
    # The longer part goes first, so that a result over the limit is refused before any work.
    if compare(magnitude(base.top), base.bottom) < 0:
        bottom = power(kind, base.bottom, exponent)
        return assemble(family, power(kind, base.top, exponent), bottom)
    top = power(kind, base.top, exponent)
    return assemble(family, top, power(kind, base.bottom, exponent))


cdef inline double leading(View x, int64_t *exponent) noexcept:
    # |x| / 2**exponent, with a relative error below 2**-51 in any rounding mode.
    exponent[0] = max(bit_length(x.limbs, length(x)) - 63, 0)
    return <int64_t>bits_at(x.limbs, length(x), exponent[0])


cdef inline int estimate_order(Ratio *x, Ratio *y) noexcept:
    # The sign of |x| - |y| if the leading bits show it, else 0. Needs both not zero.
    cdef int64_t a, b, c, d
    cdef double left = leading(x.top, &a) * leading(y.bottom, &d)
    cdef double right = leading(y.top, &c) * leading(x.bottom, &b)
    cdef int64_t shift = a + d - b - c
    if not -128 < shift < 128:
        return 1 if shift > 0 else -1
    left = ldexp(left, shift)
    return (left > right * 1.000000000001) - (right > left * 1.000000000001)


cdef Status cross_order(Context *context, int *order, Ratio *x, Ratio *y) noexcept nogil:
    cdef Py_ssize_t m = length(x.top) + y.bottom.size, n = length(y.top) + x.bottom.size
    cdef limb *z = take(context, m + n)
    if (not z
            or multiply_limbs(context, z, x.top.limbs, length(x.top), y.bottom.limbs, y.bottom.size)
            or multiply_limbs(context, z + m, y.top.limbs, length(y.top),
                              x.bottom.limbs, x.bottom.size)):
        return FAILED
    order[0] = compare_limbs(z, m, z + m, n)
    return OK


cdef int compare_ratios(Ratio *x, Ratio *y) except -2:
    cdef int order
    cdef limb s1, s0, t1, t0
    cdef Call call
    if x.top.size == 0 or y.top.size == 0 or (x.top.size ^ y.top.size) < 0:
        return compare(x.top, y.top)
    if likely(in_words(x, y)):
        s1, s0 = mul64(x.top.limbs[0], y.bottom.limbs[0])
        t1, t0 = mul64(y.top.limbs[0], x.bottom.limbs[0])
        order = pair_below(t1, t0, s1, s0) - pair_below(s1, s0, t1, t0)
    elif compare(x.bottom, y.bottom) == 0:
        return compare(x.top, y.top)
    else:
        order = estimate_order(x, y)
        if not order:
            end(&call, cross_order(begin(&call), &order, x, y))
    return -order if x.top.size < 0 else order


cdef Py_hash_t hash_ratio(Ratio *x) except -1:
    # As for every number in Python: the value modulo a prime, with its sign.
    cdef limb bottom = hash_of(x.bottom), hi, lo
    cdef Py_hash_t value = HASH_OF_INFINITY
    cdef WordMatrix steps
    if bottom == 1:
        return hash_of(x.top)
    if bottom:
        steps = finish_words(bottom, HASH_MODULUS)[0]
        hi, lo = mul64(hash_of(magnitude(x.top)), steps.m11)
        value = rem64(hi, lo, HASH_MODULUS)
    return value if x.top.size >= 0 else -2 if value == 1 else -value
