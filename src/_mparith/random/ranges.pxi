"""A draw below a bound n of 2**64 or more has a head, drawn up to the top HEAD_BITS bits of n, and
a tail of plain bits. That is uniform on a range that holds [0, n), so drawing again at n or above
leaves no bias. Only when the heads are equal, which is next to never, is the rest of n even read.
"""
from cpython.long cimport (
    PyLong_Check, PyLong_CheckExact, PyLong_FromLongLong, PyLong_FromUnsignedLongLong,
)
from cpython.number cimport PyNumber_Index
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memcpy

from _mparith.bits.contract cimport likely, unlikely
from _mparith.bits.word cimport LIMB_MAX, div64, funnel_left, limb, mul64, word_bits
from _mparith.integer cimport (
    OPERAND_LIMBS, Kind, Operand, Small, View, allocate, as_integer, check_limit, finish, from_int,
    from_view, from_word, integer_kind, is_exact, kind_of, length, limbs_of, may_exceed_limit, read,
    read_small_int, require_bits, to_int, view_of,
)
from _mparith.limbs cimport bit_length, bits_at, compare, low_zero_bits, trimmed
from _mparith.python.ints cimport IntDraft, finish_int, int_digits, int_length, start_int
from _mparith.python.threads cimport HAS_GIL


cdef enum:
    HEAD_BITS = 56  # short of a word, so that the head's own draw seldom divides or rejects
    DIGIT_BITS = 30
    DIGIT_MASK = (1 << 30) - 1
    LONG_DIGITS = 128
    FEW_LIMBS = 8  # up to here, single words cost less than a copy of unknown length


cdef inline int draw_bits(Source source, limb *z, int64_t bits) except -1:
    # Fills (bits + 63) // 64 limbs. Needs bits >= 1.
    cdef Py_ssize_t i, last = (bits - 1) >> 6
    if last < FEW_LIMBS:
        for i in range(last):
            z[i] = next_word(source)
    else:
        take_bytes(source, z, 8 * last)
    z[last] = next_word(source) & LIMB_MAX >> (-bits & 63)
    return 0


cdef bint is_below(const limb *z, Py_ssize_t size, object n) except -1:
    cdef Operand bound
    _keep_alive = read(n, &bound)
    return compare(z, size, bound.view.limbs, bound.view.size) < 0


cdef object below_wide(Source source, Kind *kind, object n, limb head, int64_t tail_bits):
    # Needs head = n >> tail_bits. A NULL kind stands for int.
    cdef Py_ssize_t joint = tail_bits >> 6, size = joint + 2
    cdef limb local[OPERAND_LIMBS]
    cdef limb *z = local
    cdef limb drawn
    result = None
    if kind or size > OPERAND_LIMBS:
        result = allocate(kind if kind else integer_kind, size)
        z = limbs_of(result)
    while True:
        z[joint] = 0
        draw_bits(source, z, tail_bits)
        drawn = uint64n(source, head + 1)
        z[joint] |= drawn << (tail_bits & 63)
        z[joint + 1] = funnel_left(0, drawn, tail_bits & 63)
        if likely(drawn < head) or is_below(z, size, n):
            break
    return finish(result, size, False) if kind else to_int(View(z, trimmed(z, size)))


cdef object below_any(Source source, object n):
    cdef Operand operand
    n = as_integer(n)
    _keep_alive = read(n, &operand)
    cdef const limb *bound = operand.view.limbs
    cdef Py_ssize_t size = operand.view.size
    if size <= 0:
        raise ValueError("empty range: the upper bound must be positive")
    cdef int64_t bits = bit_length(bound, size)
    if may_exceed_limit(size):
        require_bits(bits - (low_zero_bits(bound, (bits + 63) >> 6) == bits - 1))
    cdef Kind *kind = NULL if PyLong_Check(n) else kind_of(n)
    if size > 1:
        return below_wide(source, kind, n, bits_at(bound, size, bits - HEAD_BITS), bits - HEAD_BITS)
    cdef limb drawn = uint64n(source, bound[0])
    return from_word(kind, drawn, False) if kind else <object>drawn


cdef inline limb field_at(const limb *words, int64_t position) noexcept:
    # At least 57 bits from `position` on, and 60 if it is a multiple of 4.
    cdef limb field
    memcpy(&field, <const char *>words + (position >> 3), 8)
    return field >> (position & 7)


cdef inline object below_wide_int(Source source, object n, limb head, Py_ssize_t digits,
                                  int top_bits):
    # below_wide for an int. When the words are at hand and nothing rare happens, the digits are
    # cut straight from them. All but the top three lie within the tail.
    cdef int shared = 2 * DIGIT_BITS + top_bits - HEAD_BITS  # the tail's bits in those three
    cdef int64_t tail_bits = DIGIT_BITS * (digits - 3) + shared
    cdef Py_ssize_t tail_words = (tail_bits + 63) >> 6, i
    if (not HAS_GIL or not source.ready or source.used + tail_words >= source.ready
            or head & (head + 1) == 0):
        return below_wide(source, NULL, n, head, tail_bits)
    cdef const limb *words = source.buffer + source.used
    cdef limb drawn, low, field
    drawn, low = mul64(words[tail_words], head + 1)
    field = field_at(words, tail_bits - shared) & LIMB_MAX >> (64 - shared) | drawn << shared
    cdef uint32_t third = field & DIGIT_MASK, second = field >> DIGIT_BITS & DIGIT_MASK
    cdef uint32_t first = drawn >> (HEAD_BITS - top_bits)
    if unlikely(low <= head or drawn == head or not (first | second)):
        return below_wide(source, NULL, n, head, tail_bits)
    cdef Py_ssize_t kept = digits - (first == 0)
    cdef uint32_t *z = NULL
    cdef IntDraft *draft = start_int(kept, False, &z)
    for i in range(0, digits - 3, 2):
        field = field_at(words, DIGIT_BITS * i)
        z[i], z[i + 1] = field & DIGIT_MASK, field >> DIGIT_BITS & DIGIT_MASK
    z[kept - 1] = first
    z[digits - 3], z[digits - 2] = third, second
    source.used += tail_words + 1
    return finish_int(draft)


cdef object below(Source source, object n):
    if unlikely(not PyLong_CheckExact(n)):
        return below_any(source, n)
    cdef Small small
    cdef bint fits = read_small_int(n, &small) and not small.hi
    cdef Py_ssize_t digits = int_length(n)
    if unlikely(small.negative or not digits or may_exceed_limit((digits + 1) >> 1)):
        return below_any(source, n)
    if fits:
        return PyLong_FromUnsignedLongLong(uint64n(source, small.lo))
    cdef const uint32_t *top = int_digits(n) + digits - 3
    cdef int top_bits = word_bits(top[2])
    cdef limb leading = (<limb>top[2] << DIGIT_BITS | top[1]) << (34 - top_bits)
    leading |= <limb>top[0] << 4 >> top_bits
    return below_wide_int(source, n, leading >> (64 - HEAD_BITS), digits, top_bits)


cdef inline bint read_int64(object x, int64_t *value) noexcept:
    cdef Small small
    if not PyLong_CheckExact(x) or not read_small_int(x, &small) or small.hi or small.lo >> 63:
        return False
    value[0] = -small.lo if small.negative else small.lo
    return True


cdef object between(Source source, object start, object stop, bint endpoint):
    cdef int64_t low, high
    if read_int64(start, &low) and read_int64(stop, &high) and low < high:
        if not may_exceed_limit(1):
            return PyLong_FromLongLong(low + uint64n(source, <limb>high - <limb>low + endpoint))
    start, stop = exact_integer(start), exact_integer(stop)
    span = stop - start + 1 if endpoint else stop - start
    if span <= 0:
        relation = "exceed" if endpoint else "reach or exceed"
        raise ValueError(f"empty range: the lower bound must not {relation} the upper")
    require_members(start, stop, 1)
    return start + below(source, span)


cdef object stepped(Source source, object start, object stop, object step):
    cdef int64_t low, high, stride
    cdef limb index
    if read_int64(start, &low) and read_int64(stop, &high) and read_int64(step, &stride):
        if low < high and stride > 0 and not may_exceed_limit(1):
            index = uint64n(source, div64(0, <limb>high - <limb>low - 1, stride)[0] + 1)
            return PyLong_FromLongLong(low + index * <limb>stride)
    start, stop, step = exact_integer(start), exact_integer(stop), exact_integer(step)
    if not step:
        raise ValueError("the step must not be zero")
    if start >= stop if step > 0 else start <= stop:
        raise ValueError("empty range: the step does not lead from start towards stop")
    require_members(start, stop, step)
    return member_at(start, step, below(source, length_of(start, stop, step)))


cdef bint is_long_int(object x) noexcept:
    return PyLong_CheckExact(x) and int_length(x) >= LONG_DIGITS


cdef object length_of(object start, object stop, object step):
    span = start - stop
    if is_long_int(span) and PyLong_CheckExact(step) and int_length(step) > 1:
        # A short quotient takes int only a pass or two.
        if int_length(span) - int_length(step) > 2:
            span = from_int(integer_kind, span) // step
            return -PyNumber_Index(span)
    return -(span // step)


cdef object member_at(object start, object step, object index):
    if (PyLong_CheckExact(step) and PyLong_CheckExact(index)
            and int_length(step) > 2 and int_length(index) > 2
            and int_length(step) + int_length(index) >= LONG_DIGITS):
        return start + PyNumber_Index(from_int(integer_kind, step) * index)
    return start + step * index


cdef inline int64_t bits_in(object x) except -1:
    if not PyLong_CheckExact(x):
        return x.bit_length()
    cdef Py_ssize_t top = int_length(x) - 1
    return DIGIT_BITS * top + word_bits(int_digits(x)[top]) if top >= 0 else 0


cdef int64_t member_bits(object start, object stop, object step) except -1:
    # With two members or more, the step is at most twice the longest, and so the stop is at most
    # three times that.
    cdef int64_t first = bits_in(start), end = bits_in(stop)
    if first >= end - 2 or bits_in(step) >= end - 1 and abs(stop - start) <= abs(step):
        return first
    return end - 2


cdef inline bint may_pass_limit(object x) noexcept:
    return may_exceed_limit(int_length(x) // 2 + 1 if PyLong_CheckExact(x) else length(view_of(x)))


cdef inline int require_members(object start, object stop, object step) except -1:
    if may_pass_limit(start) or may_pass_limit(stop):
        require_bits(member_bits(start, stop, step))
    return 0


cdef object random_bits(Source source, object count):
    cdef int64_t bits
    if not read_int64(count, &bits):
        count = PyNumber_Index(count)
        if count > 0:
            check_limit(count)
        bits = max(count, -1)
    if bits < 0:
        raise ValueError("the number of bits must not be negative")
    require_bits(bits)
    if bits <= 64:
        return next_word(source) & (LIMB_MAX >> (64 - bits) if bits else 0)
    cdef Py_ssize_t size = (bits + 63) >> 6
    room = allocate(integer_kind, size)
    draw_bits(source, limbs_of(room), bits)
    return to_int(View(limbs_of(room), trimmed(limbs_of(room), size)))


cdef object exact_integer(object x):
    if PyLong_CheckExact(x) or is_exact(x):
        return x
    return from_view(kind_of(x), view_of(x)) if kind_of(x) else PyNumber_Index(x)
