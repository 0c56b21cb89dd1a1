"""Each operation on one item, with int's meaning, whatever the formats of its operands.

These define the results. A quicker loop does as many items as it can, and leaves them the rest.
Operands that are not marked ANY_SIZE have at most WIDEST limbs. Scratch is released by the caller.
"""
from libc.math cimport isinf, isnan
from libc.stdint cimport int64_t

from _mparith.arrays.formats cimport Format, load, order_of, store
from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    View, compare_with_double, length, magnitude, nearest_quotient, negated,
)
from _mparith.kernels cimport linear_kernels
from _mparith.kernels.table cimport Logic, apply_logic
from _mparith.limbs cimport (
    FAILED, OK, Context, Status, add, add_1, bit_length, clear, copy_padded, distance, divide, gcd,
    is_prime, log2_of, low_zero_bits, multiply, nth_root, power, power_room, powmod, remainder,
    shift_down, shift_up, sub_n, take, trimmed,
)


cdef enum Outcome:  # of a comparison; its operation names those for which it holds
    BELOW = 1
    EQUAL = 2
    ABOVE = 4
    UNORDERED = 8

cdef enum Part:
    QUOTIENT = 1
    REMAINDER = 2
    TOWARD_ZERO = 4

cdef struct Task:
    Context *context
    int variant  # which of the operations that share a function
    const Format *format  # of the results; for a comparison, one in which to try it
    limb *results[2]  # the items to write
    Fault fault
    int64_t bits  # of a result that is too large,
    bint negative  # and its sign

cdef limb ONE = 1


cdef inline Status fail(Task *task, Fault fault) noexcept nogil:
    task.fault = fault
    return FAILED


cdef Status too_large(Task *task, int64_t bits, bint negative) noexcept nogil:
    task.bits, task.negative = bits, negative
    return fail(task, TOO_LARGE)


cdef inline View signed_view(const limb *x, Py_ssize_t n, bint negative) noexcept nogil:
    while n and not x[n - 1]:
        n -= 1
    return View(x, -n if negative else n)


cdef inline int64_t bits_in(View x) noexcept nogil:
    return bit_length(x.limbs, length(x))


cdef Status put(Task *task, View x, int which=0) noexcept nogil:
    if store(task.format, task.results[which], x):
        return OK
    return too_large(task, bits_in(x), x.size < 0)


cdef Status put_sum(Task *task, View x, View y) noexcept nogil:
    if length(x) < length(y):
        x, y = y, x
    cdef Py_ssize_t n = length(x)
    cdef limb *z = take(task.context, n + 1)
    if not z:
        return FAILED
    if (x.size ^ y.size) >= 0:
        z[n] = add(z, x.limbs, n, y.limbs, length(y))
        return put(task, signed_view(z, n + 1, x.size < 0))
    cdef bint swapped = distance(z, x.limbs, n, y.limbs, length(y))
    return put(task, signed_view(z, n, (x.size < 0) != swapped))


cdef Status put_product(Task *task, View x, View y) noexcept nogil:
    cdef limb *z = take(task.context, length(x) + length(y))
    if not z or multiply(task.context, z, x.limbs, length(x), y.limbs, length(y)):
        return FAILED
    return put(task, signed_view(z, length(x) + length(y), (x.size ^ y.size) < 0))


cdef Status exact_sum(Task *task, const View *x) noexcept nogil:
    return put_sum(task, x[0], negated(x[1]) if task.variant else x[1])


cdef Status exact_product(Task *task, const View *x) noexcept nogil:
    return put_product(task, x[0], x[0] if task.variant else x[1])


cdef Status exact_copy(Task *task, const View *x) noexcept nogil:
    return put(task, x[0])


cdef Status exact_negative(Task *task, const View *x) noexcept nogil:
    return put(task, magnitude(x[0]) if task.variant else negated(x[0]))


cdef Status exact_complement(Task *task, const View *x) noexcept nogil:
    return put_sum(task, negated(x[0]), View(&ONE, -1))


cdef Status exact_sign(Task *task, const View *x) noexcept nogil:
    return put(task, View(&ONE, (x[0].size > 0) - (x[0].size < 0)))


cdef Status exact_division(Task *task, const View *x) noexcept nogil:
    cdef Py_ssize_t dn = length(x[1]), xn = max(length(x[0]), dn), qn = xn - dn + 1
    cdef bint opposite = (x[0].size ^ x[1].size) < 0, negative = x[0].size < 0
    if not dn:
        return fail(task, BY_ZERO)
    cdef limb *r = take(task.context, xn + qn + 1)
    if not r:
        return FAILED
    cdef limb *q = r + xn
    copy_padded(r, xn, x[0].limbs, length(x[0]))
    if divide(task.context, q, r, r, xn, x[1].limbs, dn):
        return FAILED
    q[qn] = 0
    if opposite and not task.variant & TOWARD_ZERO and trimmed(r, dn):
        q[qn], negative = add_1(q, q, qn, 1), not negative
        sub_n(r, x[1].limbs, r, dn)
    if task.variant & QUOTIENT and put(task, signed_view(q, qn + 1, opposite)):
        return FAILED
    if task.variant & REMAINDER:
        return put(task, signed_view(r, dn, negative), task.variant & QUOTIENT)
    return OK


cdef Status exact_ratio(Task *task, const View *x) noexcept nogil:
    cdef View top = View(&ONE, 1) if task.variant else x[0], bottom = x[not task.variant]
    cdef double ratio = 0
    if not bottom.size:
        return fail(task, BY_ZERO)
    if nearest_quotient(task.context, &ratio, top, bottom):
        return FAILED
    if isinf(ratio):
        return fail(task, TOO_LARGE_FOR_FLOAT)
    (<double *>task.results[0])[0] = ratio
    return OK


cdef inline int64_t clamped(View count) noexcept nogil:
    # Needs count >= 0. The cap is far past every width.
    cdef limb cap = <limb>1 << 40
    return cap if count.size > 1 else min(count.limbs[0], cap) if count.size else 0


cdef Status exact_power(Task *task, const View *x) noexcept nogil:
    cdef Py_ssize_t n = length(x[0])
    if x[1].size <= 0:
        return fail(task, NEGATIVE_POWER) if x[1].size else put(task, View(&ONE, 1))
    cdef bint negative = x[0].size < 0 and x[1].limbs[0] & 1
    if bits_in(x[0]) <= 1:
        return put(task, View(x[0].limbs, -n if negative else n))
    cdef int64_t exponent = clamped(x[1])
    if (bits_in(x[0]) - 1) * exponent > 64 * task.format.n:
        return too_large(task, <int64_t>(log2_of(x[0].limbs, n) * exponent) + 2, negative)
    cdef Py_ssize_t zn = power_room(x[0].limbs, n, exponent)
    cdef limb *z = take(task.context, zn)
    if not z or power(task.context, z, zn, x[0].limbs, n, exponent):
        return FAILED
    return put(task, signed_view(z, zn, negative))


cdef Status exact_left_shift(Task *task, const View *x) noexcept nogil:
    if x[1].size < 0:
        return fail(task, NEGATIVE_COUNT)
    cdef int64_t count = clamped(x[1])
    cdef Py_ssize_t n = length(x[0]), whole = count >> 6
    if not n:
        return put(task, x[0])
    if whole > task.format.n:
        return too_large(task, bits_in(x[0]) + count, x[0].size < 0)
    cdef limb *z = take(task.context, whole + n + 1)
    if not z:
        return FAILED
    clear(z, whole)
    z[whole + n] = shift_up(z + whole, x[0].limbs, n, count & 63)
    return put(task, signed_view(z, whole + n + 1, x[0].size < 0))


cdef Status exact_right_shift(Task *task, const View *x) noexcept nogil:
    if x[1].size < 0:
        return fail(task, NEGATIVE_COUNT)
    cdef int64_t count = clamped(x[1])
    cdef bint negative = x[0].size < 0
    cdef Py_ssize_t n = length(x[0]) - (count >> 6)
    if n <= 0:
        return put(task, View(&ONE, -negative))
    cdef limb *z = take(task.context, n + 1)
    if not z:
        return FAILED
    shift_down(z, x[0].limbs + (count >> 6), n, count & 63)
    z[n] = add_1(z, z, n, negative and low_zero_bits(x[0].limbs, length(x[0])) < count)
    return put(task, signed_view(z, n + 1, negative))


cdef Status exact_logic(Task *task, const View *x) noexcept nogil:
    cdef Format both = Format(max(length(x[0]), length(x[1])) + 1, True, NULL)
    cdef limb *z = take(task.context, 2 * both.n)
    cdef Py_ssize_t j
    if not z:
        return FAILED
    store(&both, z, x[0])
    store(&both, z + both.n, x[1])
    for j in range(both.n):
        z[j] = apply_logic(<Logic>task.variant, z[j], z[both.n + j])
    return put(task, load(&both, z, z))


cdef inline bint holds(int variant, int order) noexcept nogil:
    return variant >> (order + 1) & 1


cdef inline Status put_truth(Task *task, bint truth) noexcept nogil:
    (<char *>task.results[0])[0] = truth
    return OK


cdef Status exact_comparison(Task *task, const View *x) noexcept nogil:
    return put_truth(task, holds(task.variant, order_of(x[0], x[1])))


cdef inline bint holds_with_double(int variant, View x, double y, bint reflected) noexcept nogil:
    if isnan(y):
        return variant & UNORDERED != 0
    cdef int order = compare_with_double(x, y)
    return holds(variant, -order if reflected else order)


cdef Status exact_extreme(Task *task, const View *x) noexcept nogil:
    return put(task, x[holds(task.variant, order_of(x[1], x[0]))])


cdef Status exact_clip(Task *task, const View *x) noexcept nogil:
    cdef View raised = x[order_of(x[1], x[0]) > 0]
    return put(task, x[2] if order_of(x[2], raised) < 0 else raised)


cdef Status exact_constant(Task *task, const View *x) noexcept nogil:
    return put_truth(task, task.variant)


cdef Status exact_gcd(Task *task, const View *x) noexcept nogil:
    # Or, as its variant, the least common multiple.
    cdef View a = magnitude(x[0]), b = magnitude(x[1])
    if a.size < b.size:
        a, b = b, a
    if not b.size:
        return put(task, b if task.variant else a)
    cdef limb *g = take(task.context, 2 * b.size)
    if not g or gcd(task.context, g, NULL, NULL, a.limbs, a.size, b.limbs, b.size):
        return FAILED
    cdef View common = signed_view(g, b.size, False)
    if not task.variant:
        return put(task, common)
    if divide(task.context, g + b.size, NULL, b.limbs, b.size, g, common.size):
        return FAILED
    return put_product(task, a, signed_view(g + b.size, b.size - common.size + 1, False))


cdef Status exact_isqrt(Task *task, const View *x) noexcept nogil:
    cdef Py_ssize_t n = (x[0].size + 1) // 2
    cdef bint is_square = False
    if x[0].size <= 0:
        return fail(task, NEGATIVE_ROOT) if x[0].size else put(task, x[0])
    cdef limb *z = take(task.context, n)
    if not z or nth_root(task.context, z, &is_square, x[0].limbs, x[0].size, 2):
        return FAILED
    return put(task, signed_view(z, n, False))


cdef Status exact_is_prime(Task *task, const View *x) noexcept nogil:
    cdef bint prime = False
    if x[0].size > 0 and is_prime(task.context, &prime, x[0].limbs, x[0].size):
        return FAILED
    return put_truth(task, prime)


cdef Status exact_bit_length(Task *task, const View *x) noexcept nogil:
    # Or, as its variant, the count of ones.
    task.results[0][0] = (linear_kernels.popcount(x[0].limbs, length(x[0])) if task.variant
                          else bits_in(x[0]))
    return OK


cdef Status invert_in_place(Task *task, limb *z, View m, Fault fault) noexcept nogil:
    # z[:m.size] becomes its inverse modulo m > 1.
    cdef limb *g = take(task.context, m.size)
    cdef bint negative = False
    if not g or gcd(task.context, g, z, &negative, z, trimmed(z, m.size), m.limbs, m.size):
        return FAILED
    if bits_in(signed_view(g, m.size, False)) != 1:
        return fail(task, fault)
    if negative:
        sub_n(z, m.limbs, z, m.size)
    return OK


cdef Status exact_powmod(Task *task, const View *x) noexcept nogil:
    cdef View exponent = x[1], modulus = x[2]
    cdef View m = magnitude(modulus)
    if bits_in(m) <= 1:
        return put(task, View(NULL, 0)) if m.size else fail(task, ZERO_MODULUS)
    cdef limb *z = take(task.context, m.size)
    if not z or remainder(task.context, z, x[0].limbs, length(x[0]), m.limbs, m.size):
        return FAILED
    if x[0].size < 0 and trimmed(z, m.size):
        sub_n(z, m.limbs, z, m.size)
    if exponent.size < 0 and invert_in_place(task, z, m, NOT_INVERTIBLE):
        return FAILED
    if not exponent.size:
        copy_padded(z, m.size, &ONE, 1)
    elif bits_in(exponent) > 1 and powmod(task.context, z, z, trimmed(z, m.size), exponent.limbs,
                                          length(exponent), m.limbs, m.size, NULL):
        return FAILED
    if modulus.size < 0 and trimmed(z, m.size):
        sub_n(z, m.limbs, z, m.size)
    return put(task, signed_view(z, m.size, modulus.size < 0))
