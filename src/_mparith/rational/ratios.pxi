"""Common factors are cancelled before multiplying, so that each gcd has operands of the size of a
part and not of a product (Knuth, TAOCP 4.5.1). Parts of one limb stay in registers, and other
short values that are not part of the result stay on the stack.
"""
from cpython.mem cimport PyObject_Free, PyObject_Malloc
from cpython.ref cimport Py_INCREF, Py_XDECREF
from libc.math cimport fabs, frexp, isinf, isnan, ldexp
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport likely
from _mparith.bits.pair cimport add_pair, pair_below, sub_pair
from _mparith.bits.word cimport div64, funnel_left, limb, mul64, rem64, trailing_zeros
from _mparith.integer cimport (
    OPERAND_LIMBS, Call, Operand, Small, add, add_small, allocate, begin, compare, end, finish,
    floor_divide, from_limbs, from_view, from_word, gcd_of, hash_of, integer_kind, length, limbs_of,
    magnitude, multiply_few, negated, number_of, power, true_divide, view_of,
)
from _mparith.kernels cimport kernels
from _mparith.kernels.table cimport WordMatrix
from _mparith.limbs cimport (
    BARE_PRODUCT, FAILED, OK, Context, Status, add_1, bit_length, bits_at, cancel_with_word, clear,
    compare as compare_limbs, divide_exactly_1, finish_words, gcd_of_pairs, gcd_with_word,
    multiply as multiply_limbs, negate, sub_1, take, trimmed, word_gcd,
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


cdef inline limb over(limb a, limb g) noexcept:
    return div64(0, a, g)[0]


cdef inline object word_product(Kind *kind, limb a, limb b, bint negative):
    cdef limb hi, lo
    hi, lo = mul64(a, b)
    return from_limbs(kind, 0, hi, lo, negative)


cdef inline bint is_long_by_word(View x, View y) noexcept:
    return length(y) == 1 and 0 < length(x) <= UNPOLLED


cdef inline View signed_view(const limb *limbs, Py_ssize_t n, bint negative) noexcept:
    # Needs a number of n or n - 1 limbs.
    n -= limbs[n - 1] == 0
    return View(limbs, -n if negative else n)


cdef inline View divided(limb *q, View x, limb factor) noexcept:
    # x over a factor of it: in q, or x itself.
    if factor == 1:
        return x
    divide_exactly_1(q, x.limbs, length(x), factor)
    return signed_view(q, length(x), x.size < 0)


# Each of these leaves its result in an operand: in the operand's own limbs if it is short, and
# then returns None; or else in the Integer that it returns.

cdef inline object common_factor(Operand *g, View x, View y):
    if is_long_by_word(y, x):
        x, y = y, x
    if is_long_by_word(x, y):
        g.limbs[0] = gcd_with_word(x.limbs, length(x), y.limbs[0])
        g.view = View(&g.limbs[0], 1)
    elif length(x) == length(y) == 2:
        g.limbs[1], g.limbs[0] = gcd_of_pairs(x.limbs[1], x.limbs[0], y.limbs[1], y.limbs[0])
        g.view = signed_view(g.limbs, 2, False)
    else:
        result = gcd_of(x, y)
        g.view = view_of(result)
        return result
    return None


cdef object cancel(Kind *kind, Operand *x, View g):
    # Divide x by its factor g.
    cdef Py_ssize_t n = length(x.view)
    if g.size == 1 and 0 < n <= OPERAND_LIMBS:
        x.view = divided(x.limbs, x.view, g.limbs[0])
        return None
    if is_long_by_word(x.view, g):
        quotient = allocate(kind, n)
        divide_exactly_1(limbs_of(quotient), x.view.limbs, n, g.limbs[0])
        quotient = finish(quotient, n, x.view.size < 0)
    else:
        quotient = floor_divide(kind, magnitude(x.view), g)
        if x.view.size < 0:
            number_of(quotient).size = -number_of(quotient).size
    x.view = view_of(quotient)
    return quotient


cdef inline object scale(Kind *kind, Operand *z, View x, View y):
    # z = x * y.
    if length(x) < length(y) or is_one(x):
        x, y = y, x
    if is_one(y):
        z.view = x
    elif 0 < length(y) <= length(x) and length(x) + length(y) <= BARE_PRODUCT:
        kernels.mul(z.limbs, x.limbs, length(x), y.limbs, length(y))
        z.view = signed_view(z.limbs, length(x) + length(y), (x.size ^ y.size) < 0)
    else:
        result = product(kind, x, y)
        z.view = view_of(result)
        return result
    return None


cdef object cancel_both(Kind *kind, Operand *x, Operand *y):
    # Divide x and y by their gcd. Returns what `cancel` did, unless that is all None. Needs y > 0.
    cdef Operand g
    if is_one(magnitude(x.view)) or is_one(y.view):
        return None
    _keep_g = common_factor(&g, x.view, y.view)
    if is_one(g.view):
        return None
    first, second = cancel(kind, x, g.view), cancel(kind, y, g.view)
    return None if first is None and second is None else (first, second)


cdef inline object as_part(Kind *kind, object made, View x):
    return from_view(kind, x) if made is None else made


cdef inline object product(Kind *kind, View x, View y):
    return from_view(kind, x) if is_one(y) else multiply_few(kind, x, y)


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
    cdef Operand x, y
    x.view, y.view = top, bottom
    cdef tuple made = <tuple>cancel_both(kind, &x, &y) or (None, None)
    return assemble(family, as_part(kind, made[0], x.view), as_part(kind, made[1], y.view))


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


cdef inline bint has_words_and_more(Ratio *x, Ratio *y) noexcept:
    return is_long_by_word(x.top, y.top) and is_long_by_word(x.bottom, y.bottom)


cdef inline limb cancel_into(object z, View *x, limb y) noexcept:
    # Returns the gcd of x and y, and divides x by it, using the fresh z.
    cdef limb g = cancel_with_word(limbs_of(z), x.limbs, length(x[0]), y)
    if g != 1:
        x[0] = signed_view(limbs_of(z), length(x[0]), x.size < 0)
    return g


cdef inline object times_word(object z, View x, limb y, bint negative):
    # |x| * y, in a fresh z with room for one more limb, where x may already lie.
    limbs_of(z)[length(x)] = kernels.mul_1(limbs_of(z), x.limbs, length(x), y)
    return finish(z, length(x) + 1, negative)


cdef object add_to_longer(Family *family, Ratio *x, Ratio *y):
    # Needs `has_words_and_more`, and x != -y.
    cdef View b = x.bottom, top
    bottom = allocate(family.integer, b.size + 1)
    cdef limb d = y.bottom.limbs[0], g = cancel_into(bottom, &b, d)
    total = cross_sum(family.integer, x.top, over(d, g), b, y.top)
    if g != 1:
        top = view_of(total)
        g = gcd_with_word(top.limbs, length(top), g)
        divided(limbs_of(total), top, g)
        total, d = finish(total, length(top), top.size < 0), over(d, g)
    return assemble(family, total, times_word(bottom, b, d, False))


cdef object add_ratios(Family *family, Ratio *x, Ratio *y):
    if likely(in_words(x, y)):
        return add_words(family, x, y)
    cdef Kind *kind = family.integer
    if is_one(x.bottom) or x.bottom.size < y.bottom.size:
        x, y = y, x
    cdef Operand g, b, d, left, right
    if is_one(y.bottom):
        _keep_right = scale(kind, &right, y.top, x.bottom)
        return assemble(family, add(kind, x.top, right.view), from_view(kind, x.bottom))
    if has_words_and_more(x, y):
        return add_to_longer(family, x, y)
    b.view, d.view = x.bottom, y.bottom
    _keep_g = common_factor(&g, b.view, d.view)
    if not is_one(g.view):
        _keep_b, _keep_d = cancel(kind, &b, g.view), cancel(kind, &d, g.view)
    _keep_left = scale(kind, &left, x.top, d.view)
    _keep_right = scale(kind, &right, y.top, b.view)
    total = add(kind, left.view, right.view)
    d.view = y.bottom
    if not is_one(g.view):
        # Only a factor of g can still divide both parts.
        left.view = view_of(total)
        _keep_right = common_factor(&right, left.view, g.view)
        if not is_one(right.view):
            made, _keep_d = cancel(kind, &left, right.view), cancel(kind, &d, right.view)
            total = as_part(kind, made, left.view)
    return assemble(family, total, product(kind, b.view, d.view))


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


cdef object multiply_longer(Family *family, Ratio *x, Ratio *y):
    # Needs `has_words_and_more`.
    cdef View a = x.top, b = x.bottom
    top, bottom = allocate(family.integer, length(a) + 1), allocate(family.integer, b.size + 1)
    cdef limb c = y.top.limbs[0], d = y.bottom.limbs[0]
    cdef limb g = cancel_into(top, &a, d), h = cancel_into(bottom, &b, c)
    return assemble(family, times_word(top, a, over(c, h), (x.top.size ^ y.top.size) < 0),
                    times_word(bottom, b, over(d, g), False))


cdef object multiply_ratios(Family *family, Ratio *x, Ratio *y):
    cdef Kind *kind = family.integer
    if x.top.limbs == y.top.limbs and x.bottom.limbs == y.bottom.limbs:  # nothing to cancel
        return assemble(family, product(kind, x.top, y.top), product(kind, x.bottom, y.bottom))
    if likely(in_words(x, y)):
        return multiply_words(family, x, y)
    if has_words_and_more(y, x):
        x, y = y, x
    if has_words_and_more(x, y):
        return multiply_longer(family, x, y)
    cdef Operand a, b, c, d
    a.view, b.view, c.view, d.view = x.top, x.bottom, y.top, y.bottom
    _keep_ad, _keep_cb = cancel_both(kind, &a, &d), cancel_both(kind, &c, &b)
    return assemble(family, product(kind, a.view, c.view), product(kind, b.view, d.view))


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
