"""-m is ~(m - 1) in two's complement. The borrow of that subtraction, and the carry that turns a
negative result back into a magnitude, die within a few limbs; the rest is plain masking.
"""
cimport _mparith.limbs.linear as linear
from _mparith.bits.contract cimport unlikely
from _mparith.bits.word cimport add64, limb, sub64
from _mparith.integer.call cimport Call, begin, end
from _mparith.integer.layout cimport length, limbs_of
from _mparith.integer.pyint cimport to_int
from _mparith.integer.settings cimport check_limit, may_exceed_limit, require_bits
from _mparith.integer.storage cimport allocate, finish, from_word
from _mparith.kernels.lanes cimport LANES, load_words, splat_word, store_words, vword
from _mparith.limbs.linear cimport add_1, bit_length, clear, copy, low_zero_bits
from _mparith.limbs.passes cimport LONG_PASS, long_clear, long_shift_left, long_shift_right
from _mparith.pauses cimport LIMBS_BETWEEN_PAUSES, copy_bytes, next_piece, pace


cdef enum Logic:
    AND
    OR
    XOR

cdef int64_t HUGE_COUNT = <int64_t>1 << 61  # more bits than any number has


cdef inline int64_t shift_count(View count) except -1:
    if count.size < 0:
        raise ValueError("negative shift count")
    if count.size == 0:
        return 0
    return HUGE_COUNT if count.size > 1 else min(count.limbs[0], <limb>HUGE_COUNT)


cdef object shift_left(Kind *kind, View x, View count):
    cdef int64_t bits = shift_count(count)
    if bits == HUGE_COUNT and x.size:
        check_limit(to_int(count))
    return shift_left_by(kind, x, bits)


cdef object shift_right(Kind *kind, View x, View count):
    return shift_right_by(kind, x, shift_count(count))


cdef object shift_left_by(Kind *kind, View x, int64_t bits):
    cdef Py_ssize_t n = length(x), whole = bits >> 6
    if n == 0:
        return from_word(kind, 0, False)
    if may_exceed_limit(whole + n + 1):
        require_bits(bit_length(x.limbs, n) + bits)
    z = allocate(kind, whole + n + 1)
    cdef Call call
    if unlikely(whole + n >= LONG_PASS):
        end(&call, long_clear(begin(&call), limbs_of(z), whole))
        end(&call, long_shift_left(begin(&call), limbs_of(z) + whole, x.limbs, n, bits & 63))
    else:
        clear(limbs_of(z), whole)
        limbs_of(z)[whole + n] = linear.shift_left(limbs_of(z) + whole, x.limbs, n, bits & 63)
    return finish(z, whole + n + 1, x.size < 0)


cdef object shift_right_by(Kind *kind, View x, int64_t bits):
    cdef Py_ssize_t n = length(x) - (bits >> 6)
    if n <= 0:
        return from_word(kind, x.size < 0, True)
    z = allocate(kind, n + 1)
    cdef limb *limbs = limbs_of(z)
    cdef Call call
    if unlikely(n >= LONG_PASS):
        end(&call, long_shift_right(begin(&call), limbs, x.limbs + (bits >> 6), n, bits & 63))
    else:
        linear.shift_right(limbs, x.limbs + (bits >> 6), n, bits & 63)
    if x.size < 0 and low_zero_bits(x.limbs) < bits:
        limbs[n] = add_1(limbs, limbs, n, 1)
        n += 1
    return finish(z, n, x.size < 0)


cdef inline limb apply(Logic logic, limb x, limb y) noexcept:
    return x & y if logic == AND else x | y if logic == OR else x ^ y


cdef inline void apply_each(Logic logic, limb *z, const limb *x, const limb *y, Py_ssize_t n,
                            limb x_sign, limb y_sign) noexcept:
    cdef limb z_sign = apply(logic, x_sign, y_sign)
    cdef vword a, b
    while n >= LANES:
        n -= LANES
        a, b = load_words(x + n) ^ splat_word(x_sign), load_words(y + n) ^ splat_word(y_sign)
        store_words(z + n, splat_word(z_sign)
                    ^ (a & b if logic == AND else a | b if logic == OR else a ^ b))
    while n:
        n -= 1
        z[n] = apply(logic, x[n] ^ x_sign, y[n] ^ y_sign) ^ z_sign


cdef inline object combine(Logic logic, Kind *kind, View x, View y):
    if <size_t>(x.size | y.size) >= LONG_PASS:  # or either is negative
        return combine_any(logic, kind, x, y)
    if x.size < y.size:
        x, y = y, x
    cdef Py_ssize_t n = y.size if logic == AND else x.size
    z = allocate(kind, n)
    apply_each(logic, limbs_of(z), x.limbs, y.limbs, y.size, 0, 0)
    copy(limbs_of(z) + y.size, x.limbs + y.size, n - y.size)
    return finish(z, n, False)


cdef inline object combine_any(Logic logic, Kind *kind, View x, View y):
    if length(x) < length(y):
        x, y = y, x
    cdef limb x_sign = -<limb>(x.size < 0), y_sign = -<limb>(y.size < 0)
    cdef limb z_sign = apply(logic, x_sign, y_sign)
    cdef Py_ssize_t i = 0, yn = length(y)
    # Beyond y, its sign either hides x's limbs or lets them through to the magnitude unchanged.
    cdef Py_ssize_t n = length(x) if apply(logic, ~x_sign, y_sign) != z_sign else yn
    cdef limb x_borrow = x_sign & 1, y_borrow = y_sign & 1, carry = z_sign & 1, a, b
    result = allocate(kind, n + 1)
    cdef limb *z = limbs_of(result)
    while i < n and x_borrow | y_borrow | carry:
        a, x_borrow = sub64(x.limbs[i], 0, x_borrow)
        b, y_borrow = sub64(y.limbs[i] if i < yn else 0, 0, y_borrow)
        z[i], carry = add64(apply(logic, a ^ x_sign, b ^ y_sign) ^ z_sign, 0, carry)
        pace(i)
        i += 1
    cdef Py_ssize_t piece
    while i < yn:
        piece = next_piece(yn - i, LIMBS_BETWEEN_PAUSES)
        apply_each(logic, z + i, x.limbs + i, y.limbs + i, piece, x_sign, y_sign)
        i += piece
    if i < n:
        copy_bytes(z + i, x.limbs + i, (n - i) * sizeof(limb))
    z[n] = carry
    return finish(result, n + 1, z_sign != 0)


cdef object bit_and(Kind *kind, View x, View y):
    return combine(AND, kind, x, y)


cdef object bit_or(Kind *kind, View x, View y):
    return combine(OR, kind, x, y)


cdef object bit_xor(Kind *kind, View x, View y):
    return combine(XOR, kind, x, y)
