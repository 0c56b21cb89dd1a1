cimport _mparith.limbs.linear as linear
from _mparith.bits.contract cimport unlikely
from _mparith.bits.word cimport limb
from _mparith.integer.call cimport Call, begin, end
from _mparith.integer.layout cimport length, limbs_of, negated
from _mparith.integer.settings cimport may_exceed_limit, require_bits
from _mparith.integer.storage cimport allocate, finish, from_view, from_word
from _mparith.kernels.select cimport kernels
from _mparith.limbs.context cimport FAILED, OK, Context, Status, take
from _mparith.limbs.divide cimport divide
from _mparith.limbs.divide_long cimport divide_few, is_few
from _mparith.limbs.divide_short cimport divide_1, remainder_1
from _mparith.limbs.linear cimport add_1, bit_length, differing, trimmed
from _mparith.limbs.multiply cimport multiply as multiply_limbs
from _mparith.limbs.passes cimport LONG_PASS, long_add, long_sub


cdef enum:
    BARE_PRODUCT = 20  # up to this many limbs, a product is one kernel call and needs no context
    BARE_QUOTIENT = 1000  # likewise, for a dividend over one limb


cdef object add(Kind *kind, View x, View y):
    if length(x) < length(y):
        x, y = y, x
    cdef Py_ssize_t xn = length(x), yn = length(y)
    cdef Call call
    if (x.size ^ y.size) >= 0:
        z = allocate(kind, xn + 1)
        if unlikely(xn >= LONG_PASS):
            end(&call, long_add(begin(&call), limbs_of(z), x.limbs, xn, y.limbs, yn))
        else:
            limbs_of(z)[xn] = linear.add(limbs_of(z), x.limbs, xn, y.limbs, yn)
        return finish(z, xn + 1, x.size < 0)
    if xn == yn:
        xn = yn = differing(x.limbs, y.limbs, xn)
        if xn and x.limbs[xn - 1] < y.limbs[xn - 1]:
            x, y = y, x
    z = allocate(kind, xn)
    if unlikely(xn >= LONG_PASS):
        end(&call, long_sub(begin(&call), limbs_of(z), x.limbs, xn, y.limbs, yn))
    else:
        linear.sub(limbs_of(z), x.limbs, xn, y.limbs, yn)
    return finish(z, xn, x.size < 0)


cdef object subtract(Kind *kind, View x, View y):
    return add(kind, x, negated(y))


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
    elif x.limbs == y.limbs:
        kernels.sqr(limbs_of(z), x.limbs, xn)
    else:
        kernels.mul(limbs_of(z), x.limbs, xn, y.limbs, yn)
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
    if signs_differ and not r:
        r = take(context, yn)
        if not r:
            return FAILED
    if divide(context, q, r, x.limbs, xn, y.limbs, yn):
        return FAILED
    if q:
        q[qn - 1] = 0
    if signs_differ and trimmed(r, yn):
        linear.sub_n(r, y.limbs, r, yn)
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


cdef object modulo(Kind *kind, View x, View y):
    if is_bare_quotient(x, y):
        return from_word(kind, remainder_1(x.limbs, x.size, y.limbs[0]), False)
    if is_few(x.size, y.size):
        r = allocate(kind, y.size)
        divide_few(NULL, limbs_of(r), x.limbs, x.size, y.limbs, y.size)
        return finish(r, y.size, False)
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
