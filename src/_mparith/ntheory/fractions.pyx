"""Continued fractions, and fractions from residues. Both come of Euclid's algorithm."""
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t

from _mparith.bits.pair cimport mul_add
from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    Call, View, allocate, as_number, begin, end, from_limbs, from_view, from_word, gcd_of,
    integer_kind, limbs_of, unlimited, view_of,
)
from _mparith.limbs cimport (
    FAILED, OK, Context, Matrix, Pair, Quotients, Status, append_quotient, bit_length, compare_n,
    open_matrix, polled_clear, polled_copy, polled_shift_left, polled_shift_right, reduce_to_floor,
    take, trim_pair, word_gcd,
)
from _mparith.ntheory cimport as_modulus
from _mparith.python cimport pace
from _mparith.rational cimport (
    Family, assemble, bottom_of, construct, family_of, top_of, within_limit,
)

from _mparith.ntheory import isqrt
from _mparith.rational import Rational


cdef Family *family = family_of(Rational())


cdef Status open_pair(Context *context, Pair *pair, View a, View b, int shift) noexcept nogil:
    # Of a and b, both shifted left. Needs 0 < a < b.
    cdef Py_ssize_t n = b.size + 1
    cdef limb *x = take(context, 2 * n)
    pair.value[0], pair.value[1], pair.n = x, x + n, n
    if (not x or polled_clear(context, x, n)
            or polled_shift_left(context, x, a.limbs, a.size, shift)
            or polled_shift_left(context, x + n, b.limbs, b.size, shift)):
        return FAILED
    trim_pair(pair)
    return OK


cdef Status find_quotients(Context *context, Quotients *quotients, View a, View b) noexcept nogil:
    # Needs 0 < a < b, with no common factor.
    cdef Pair pair
    cdef Matrix m
    if open_pair(context, &pair, a, b, 0) or open_matrix(context, &m, 0, 0):
        return FAILED
    m.quotients = quotients
    if reduce_to_floor(context, &pair, &m, 0):
        return FAILED
    # One number is now 1, so the other is the last quotient, or what that still lacks.
    cdef int order = compare_n(pair.value[1], pair.value[0], pair.n)
    cdef int larger = order > 0 if order else quotients.reduced
    return append_quotient(context, &m, larger, pair.value[larger], pair.n)


def continued_fraction(x: SupportsIndex | Rational | Fraction | Decimal | float,
                       /) -> list[Integer]:
    """Return the terms of the simple continued fraction of a rational number.

    The first is floor(x), the others are positive, and the last of several is above 1. A float or
    a Decimal counts at its exact value.

    >>> [int(term) for term in continued_fraction(Rational(-355, 113))]
    [-4, 1, 6, 16]
    """
    x = construct(family, x, None)
    whole, rest = divmod(top_of(x), bottom_of(x))
    cdef list terms = [whole]
    if not rest:
        return terms
    cdef View a = view_of(rest), b = view_of(bottom_of(x))
    cdef Call call
    cdef Py_ssize_t i
    # After the first, there are under 1.45 terms to a bit of a (Lamé), mostly of two words each.
    storage = allocate(integer_kind, 3 * bit_length(a.limbs, a.size) + b.size + 8)
    cdef limb *term = limbs_of(storage)
    cdef Quotients quotients = Quotients(term, 1, 1)
    term[0] = 0
    end(&call, find_quotients(begin(&call), &quotients, a, b))
    for i in range(quotients.count):
        pace(i)
        terms.append(from_word(integer_kind, term[1], False) if term[0] == 1
                     else from_view(integer_kind, View(term + 1, term[0])))
        term += term[0] + 1
    return terms


cdef inline object next_part(object term, object part, object before):
    cdef View x = view_of(term), y = view_of(part), z = view_of(before)
    cdef limb high, low
    if x.size == y.size == z.size == 1:
        high, low = mul_add(x.limbs[0], y.limbs[0], z.limbs[0])
        return from_limbs(integer_kind, 0, high, low, False)
    return term * part + before


def each_convergent(terms: Iterator[SupportsIndex]) -> Iterator[Rational]:
    cdef Py_ssize_t position = 0
    top = last_bottom = from_word(integer_kind, 1, False)
    bottom = last_top = from_word(integer_kind, 0, False)
    for term in terms:
        PyErr_CheckSignals()
        term = as_number(term)
        if position and view_of(term).size <= 0:
            raise ValueError(f"terms[{position}] is not positive, as all after the first must be")
        top, last_top = next_part(term, top, last_top), top
        bottom, last_bottom = next_part(term, bottom, last_bottom), bottom
        position += 1
        yield assemble(family, top, bottom)


def convergents(terms: Iterable[SupportsIndex], /) -> Iterator[Rational]:
    """Return an iterator over the values of a continued fraction, cut off after each of its terms.

    The terms may go on for ever. All but the first must be positive.

    >>> [str(x) for x in convergents([3, 7, 15, 1])]
    ['3', '22/7', '333/106', '355/113']
    """
    return each_convergent(iter(terms))


cdef Status reduce_to_bits(Context *context, limb *z, View a, View m, int64_t bits) noexcept nogil:
    # z = r, s, t and u, each as long as m, with r = t * a and s = -u * a modulo m. Euclid's steps
    # stop short of taking r or s below 2**bits, which a shift puts at the edge of a limb.
    cdef Py_ssize_t i, n = m.size
    cdef Pair pair
    cdef Matrix steps
    if (open_pair(context, &pair, a, m, -bits & 63) or open_matrix(context, &steps, 1, n)
            or reduce_to_floor(context, &pair, &steps, (bits + 63) >> 6)
            or polled_clear(context, z, 4 * n)):
        return FAILED
    for i in range(2):
        if (polled_shift_right(context, pair.value[i], pair.value[i], pair.n, -bits & 63)
                or polled_copy(context, z + i * n, pair.value[i], min(pair.n, n))
                or polled_copy(context, z + (2 + i) * n, steps.entry[1][1 - i], steps.n)):
            return FAILED
    return OK


cdef tuple first_remainder_within(object a, object m, object bound):
    # (r, t) with r = t * a modulo m. Needs 0 <= a < m.
    cdef Py_ssize_t n = view_of(m).size
    cdef int64_t bits = bound.bit_length()
    cdef Call call
    if a <= bound:
        return a, from_word(integer_kind, 1, False)
    storage = allocate(integer_kind, 4 * n)
    cdef limb *z = limbs_of(storage)
    end(&call, reduce_to_bits(begin(&call), z, view_of(a), view_of(m), bits))
    r, t = from_view(integer_kind, View(z, n)), from_view(integer_kind, View(z + 2 * n, n))
    s, u = from_view(integer_kind, View(z + n, n)), from_view(integer_kind, View(z + 3 * n, -n))
    if r > s:
        r, t, s, u = s, u, r, t
    while r > bound:
        q, rest = divmod(s, r)
        r, t, s, u = rest, u - q * t, r, t
    return r, t


cdef object reconstruct_word(limb a, limb m):
    # Or None. Needs a < m < 2**63. A remainder r is within the bound if 2 * r**2 < m.
    cdef limb q, r = a, s = m, t = 1, u = 0
    cdef bint negative = False
    while r >> 31 or 2 * r * r >= m:
        q = s // r
        r, s, t, u, negative = s - q * r, r, u + q * t, t, not negative
    if t >> 31 or 2 * t * t >= m or word_gcd(r, t) != 1:
        return None
    return assemble(family, from_word(integer_kind, r, negative), from_word(integer_kind, t, False))


cdef object reconstruct(object a, object m):
    # Or None. Needs 0 <= a < m.
    with unlimited():
        bound = isqrt((m - 1) >> 1)
        top, bottom = first_remainder_within(a, m, bound)
        if view_of(bottom).size < 0:
            top, bottom = -top, -bottom
        if bottom > bound or gcd_of(view_of(top), view_of(bottom)) != 1:
            return None
    return within_limit(assemble(family, top, bottom))


def rational_reconstruct(a: SupportsIndex, m: SupportsIndex, /) -> Rational:
    """Return the fraction that is a modulo m, with both parts at most isqrt((m - 1) // 2).

    There is at most one. If there is none, raise ValueError.

    >>> rational_reconstruct(-22 * pow(7, -1, 10007), 10007)
    Rational(-22, 7)
    """
    a, m = as_number(a), as_modulus(m)
    a = a % m
    cdef bint is_word = view_of(m).size == 1 and not limbs_of(m)[0] >> 63
    fraction = reconstruct_word(limbs_of(a)[0], limbs_of(m)[0]) if is_word else reconstruct(a, m)
    if fraction is None:
        raise ValueError("no fraction with both parts at most isqrt((m - 1) // 2) is a modulo m")
    return fraction
