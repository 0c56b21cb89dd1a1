"""32 digits of 30 bits are exactly 15 limbs, so whole blocks convert with constant shifts."""
from cpython.long cimport PyLong_FromLongLong, PyLong_FromUnsignedLongLong
from libc.stdint cimport int64_t

from _mparith.bits.word cimport word_bits
from _mparith.limbs cimport bit_length
from _mparith.python cimport pace
from _mparith.python.ints cimport (
    IntDraft, discard_int, finish_int, int_digits, int_length, int_negative, start_int,
)


cdef enum:
    DIGIT_BITS = 30
    DIGIT_MASK = (1 << 30) - 1
    BLOCK_DIGITS = 32
    BLOCK_LIMBS = 15


cdef inline void pack(limb *z, const uint32_t *digits, int count) noexcept:
    # Digits go in pairs. The fixed bound lets the compiler unroll the loop.
    cdef limb pending = 0, pair
    cdef int i, index, offset
    for i in range(0, BLOCK_DIGITS, 2):
        if i >= count:
            break
        index, offset = DIGIT_BITS * i >> 6, DIGIT_BITS * i & 63
        pair = digits[i] | (<limb>digits[i + 1] << DIGIT_BITS if i + 1 < count else 0)
        pending |= pair << offset
        z[index] = pending
        if offset > 4:
            pending = pair >> (64 - offset)
            z[index + 1] = pending


cdef inline void unpack(uint32_t *digits, int count, const limb *x, Py_ssize_t n) noexcept:
    cdef limb field
    cdef int i, index, offset
    for i in range(0, BLOCK_DIGITS, 2):
        if i >= count:
            break
        index, offset = DIGIT_BITS * i >> 6, DIGIT_BITS * i & 63
        field = x[index] >> offset
        if offset > 4 and index + 1 < n:
            field |= x[index + 1] << (64 - offset)
        digits[i] = field & DIGIT_MASK
        if i + 1 < count:
            digits[i + 1] = field >> DIGIT_BITS & DIGIT_MASK


cdef inline Py_ssize_t room_for(object x) noexcept:
    return (DIGIT_BITS * (int_length(x) + 1) + 63) >> 6


cdef inline int64_t int_bits(object x) noexcept:
    # Needs x != 0.
    return DIGIT_BITS * (int_length(x) - 1) + word_bits(int_digits(x)[int_length(x) - 1])


cdef Py_ssize_t pack_int(limb *z, object x) except -1:
    # Needs room_for(x) limbs. Returns how many hold the value; they may need trimming.
    cdef const uint32_t *digits = int_digits(x)
    cdef Py_ssize_t count = int_length(x)
    while count >= BLOCK_DIGITS:
        pack(z, digits, BLOCK_DIGITS)
        z, digits, count = z + BLOCK_LIMBS, digits + BLOCK_DIGITS, count - BLOCK_DIGITS
        pace(<size_t>count // BLOCK_DIGITS)
    pack(z, digits, count)
    return (DIGIT_BITS * int_length(x) + 63) >> 6


cdef int unpack_blocks(uint32_t *digits, Py_ssize_t count, const limb *x, Py_ssize_t n) except -1:
    while count > BLOCK_DIGITS:
        unpack(digits, BLOCK_DIGITS, x, BLOCK_LIMBS)
        digits, count = digits + BLOCK_DIGITS, count - BLOCK_DIGITS
        x, n = x + BLOCK_LIMBS, n - BLOCK_LIMBS
        pace(<size_t>count // BLOCK_DIGITS)
    unpack(digits, count, x, n)
    return 0


cdef object to_int(View x):
    cdef Py_ssize_t n = length(x)
    if n == 0:
        return 0
    if x.size == 1:
        return PyLong_FromUnsignedLongLong(x.limbs[0])
    if x.size == -1 and x.limbs[0] >> 63 == 0:
        return PyLong_FromLongLong(-<int64_t>x.limbs[0])
    cdef Py_ssize_t count = (<size_t>bit_length(x.limbs, n) + DIGIT_BITS - 1) // DIGIT_BITS
    cdef uint32_t *digits = NULL
    cdef IntDraft *draft = start_int(count, x.size < 0, &digits)
    if count <= BLOCK_DIGITS:
        unpack(digits, count, x.limbs, n)
        return finish_int(draft)
    try:
        unpack_blocks(digits, count, x.limbs, n)
    except BaseException:
        discard_int(draft)
        raise
    return finish_int(draft)


cdef object from_int(Kind *kind, object x):
    cdef Small small
    if read_small_int(x, &small):
        return from_limbs(kind, 0, small.hi, small.lo, small.negative)
    require_bits(int_bits(x))
    z = allocate(kind, room_for(x))
    return finish(z, pack_int(limbs_of(z), x), int_negative(x))


cdef object read_long_int(object x, Operand *operand):
    cdef Py_ssize_t n
    if room_for(x) <= OPERAND_LIMBS:
        if int_length(x) < BLOCK_DIGITS:
            pack(operand.limbs, int_digits(x), int_length(x))
        else:
            pack_int(operand.limbs, x)
        # From the top digit, so that the length need not wait for the limbs.
        n = (int_bits(x) + 63) >> 6
        operand.view = View(&operand.limbs[0], -n if int_negative(x) else n)
        return None
    z = allocate(integer_kind, room_for(x))
    set_size(number_of(z), pack_int(limbs_of(z), x), int_negative(x))
    operand.view = view_of(z)
    return z
