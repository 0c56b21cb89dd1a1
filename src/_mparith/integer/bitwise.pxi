"""In two's complement, -m has m's low zero limbs, then one limb negated, then the rest of m
complemented. So logic is plain masking between a few places, and a negative result is ~z + 1.
"""
cimport _mparith.limbs as natural
from _mparith.bits.contract cimport stay_scalar, unlikely
from _mparith.bits.word cimport LIMB_MAX, limb
from _mparith.kernels cimport linear_kernels
from _mparith.kernels.lanes cimport LANES, load_words, splat_word, store_words, vword
from _mparith.kernels.table cimport AND, OR, XOR, Logic, Masks, apply_logic
from _mparith.limbs cimport (
    LONG_PASS, SHORT_LOGIC, add_1, bit_length, clear, copy, long_clear, long_shift_left,
    long_shift_right, low_zero_bits, low_zero_limbs,
)
from _mparith.python cimport LIMBS_BETWEEN_PAUSES, copy_bytes, next_piece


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


cdef inline object shift_left_few(Kind *kind, View x, int bits):
    # Needs a length from 2 to LONG_PASS, and bits < 64.
    cdef Py_ssize_t n = length(x)
    cdef Number *z = allocate_number(kind, n + 1)
    z.limbs[n] = natural.shift_up(z.limbs, x.limbs, n, bits)
    return finish_trimmed(z, n + (z.limbs[n] != 0), x.size < 0)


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
        limbs_of(z)[whole + n] = natural.shift_up(limbs_of(z) + whole, x.limbs, n, bits & 63)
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
        natural.shift_down(limbs, x.limbs + (bits >> 6), n, bits & 63)
    if x.size < 0 and low_zero_bits(x.limbs, length(x)) < bits:
        limbs[n] = add_1(limbs, limbs, n, 1)
        n += 1
    return finish(z, n, x.size < 0)


cdef int apply_in_lanes(Logic logic, limb *z, const limb *x, const limb *y, Py_ssize_t n,
                        Masks masks) except -1:
    cdef Py_ssize_t piece
    while n:
        piece = next_piece(n, LIMBS_BETWEEN_PAUSES)
        linear_kernels.logic(logic, z, x, y, piece, &masks)
        z, x, y, n = z + piece, x + piece, y + piece, n - piece
    return 0


cdef inline int apply_each(Logic logic, limb *z, const limb *x, const limb *y, Py_ssize_t n,
                           Masks masks) except -1:
    cdef vword a, b
    if unlikely(n > SHORT_LOGIC):
        return apply_in_lanes(logic, z, x, y, n, masks)
    while n >= LANES:
        n -= LANES
        a, b = load_words(x + n) ^ splat_word(masks.x), load_words(y + n) ^ splat_word(masks.y)
        store_words(z + n, splat_word(masks.z)
                    ^ (a & b if logic == AND else a | b if logic == OR else a ^ b))
    while n:
        n -= 1
        z[n] = apply_logic(logic, x[n] ^ masks.x, y[n] ^ masks.y) ^ masks.z
        stay_scalar()
    return 0


cdef inline object combine(Logic logic, Kind *kind, View x, View y):
    if <size_t>(x.size | y.size) >= LONG_PASS:  # or either is negative
        return combine_any(logic, kind, x, y)
    if x.size < y.size:
        x, y = y, x
    cdef Py_ssize_t n = y.size if logic == AND else x.size
    z = allocate(kind, n)
    apply_each(logic, limbs_of(z), x.limbs, y.limbs, y.size, Masks(0, 0, 0))
    copy(limbs_of(z) + y.size, x.limbs + y.size, n - y.size)
    return finish(z, n, False)


cdef inline Py_ssize_t turning_point(View x) noexcept:
    # The limb that two's complement negates, or -1.
    return low_zero_limbs(x.limbs, -x.size) if x.size < 0 else -1


cdef inline limb mask_at(View x, Py_ssize_t i, Py_ssize_t turn) noexcept:
    return -<limb>(x.size < 0 and i >= turn)


cdef inline limb limb_at(View x, Py_ssize_t i, Py_ssize_t turn) noexcept:
    return ((x.limbs[i] if i < length(x) else 0) ^ mask_at(x, i, turn)) + (i == turn)


cdef inline object combine_any(Logic logic, Kind *kind, View x, View y):
    if length(x) < length(y):
        x, y = y, x
    cdef limb x_sign = -<limb>(x.size < 0), y_sign = -<limb>(y.size < 0)
    cdef limb z_sign = apply_logic(logic, x_sign, y_sign)
    cdef Py_ssize_t i = 0, stop, yn = length(y)
    # Beyond y, its sign either hides x's limbs or lets them through to the magnitude unchanged.
    cdef Py_ssize_t n = length(x) if apply_logic(logic, ~x_sign, y_sign) != z_sign else yn
    cdef Py_ssize_t x_turn, y_turn
    result = allocate(kind, n + 1)
    cdef limb *z = limbs_of(result)
    if yn and x.limbs[0] and y.limbs[0]:  # as a rule, all turning is done in the lowest limb
        z[0] = apply_logic(logic, (x.limbs[0] ^ x_sign) - x_sign, (y.limbs[0] ^ y_sign) - y_sign)
        z[0] ^= z_sign
        apply_each(logic, z + 1, x.limbs + 1, y.limbs + 1, yn - 1, Masks(x_sign, y_sign, z_sign))
        i = yn
    if i < n:
        x_turn, y_turn = turning_point(View(x.limbs, max(x.size, -n))), turning_point(y)
    while i < n:
        stop = yn if i < yn else n
        stop = min(stop, x_turn if x_turn >= i else n, y_turn if y_turn >= i else n)
        if stop == i:
            z[i] = apply_logic(logic, limb_at(x, i, x_turn), limb_at(y, i, y_turn)) ^ z_sign
            stop += 1
        elif i < yn:
            apply_each(logic, z + i, x.limbs + i, y.limbs + i, stop - i,
                       Masks(mask_at(x, i, x_turn), mask_at(y, i, y_turn), z_sign))
        elif i < x_turn:
            apply_each(OR, z + i, x.limbs + i, x.limbs + i, stop - i, Masks(0, 0, LIMB_MAX))
        else:
            copy_bytes(z + i, x.limbs + i, (stop - i) * sizeof(limb))
        i = stop
    if not z_sign:
        return finish(result, n, False)
    z[n] = add_1(z, z, n, 1)
    return finish(result, n + 1, True)


cdef object bit_and(Kind *kind, View x, View y):
    return combine(AND, kind, x, y)


cdef object bit_or(Kind *kind, View x, View y):
    if x.size == -1 and x.limbs[0] == 1 or y.size == -1 and y.limbs[0] == 1:
        return from_word(kind, 1, True)
    return combine(OR, kind, x, y)


cdef object bit_xor(Kind *kind, View x, View y):
    return combine(XOR, kind, x, y)
