from cpython.sequence cimport PySequence_GetItem

from _mparith.bits.word cimport word_bits
from _mparith.integer cimport (
    Operand, allocate, check_limit, finish, from_word, length, limbs_of, require_bits, subtract,
    view_of,
)
from _mparith.limbs cimport bit_length as count_bits, bits_at, shift_right
from _mparith.python cimport LIMBS_BETWEEN_PAUSES, next_piece, pace, pause

from _mparith.compat.conventions import PositionError


cdef enum:
    BITS_BETWEEN_PAUSES = 1 << 18

cdef int64_t FAR = <int64_t>1 << 61  # beyond the bits of any number


cdef inline limb low_mask(int64_t count) noexcept:
    return <limb>-1 if count >= 64 else (<limb>1 << count) - 1


cdef Span span_of(object index, int64_t bits) except *:
    start, stop, step = index.indices(bits)
    cdef int64_t count = len(range(start, stop, step))
    return Span(start if count else 0, step if count > 1 else 1, count)


cdef int64_t position_of(object index, int64_t bits) except? -1:
    cdef Operand operand
    _keep_alive = read_integer(index, &operand)
    if operand.view.size > 1:
        raise PositionError("a bit's position must be below 2**64")
    cdef int64_t distance = (0 if not operand.view.size else FAR if operand.view.size < -1
                             else min(operand.view.limbs[0], <limb>FAR))
    return bits - distance if operand.view.size < 0 else distance


cdef inline limb word_from(View x, int64_t position, Py_ssize_t lowest) noexcept:
    cdef Py_ssize_t i = position >> 6
    return (limb_at(x, i, lowest) >> (position & 63)
            | limb_at(x, i + 1, lowest) << 1 << (63 - (position & 63)))


cdef object gather(View x, Span span):
    # Needs the span to lie within max(bit_length(x), 1).
    cdef Py_ssize_t i, n = (span.count + 63) >> 6, lowest = lowest_limb(x)
    cdef int64_t position = span.start
    cdef limb word
    cdef int j
    z = allocate(mpz_kind, n)
    cdef Py_ssize_t done = 0
    if span.step == 1 and x.size >= 0 and 1 < n < LIMBS_BETWEEN_PAUSES:
        shift_right(limbs_of(z), x.limbs + (position >> 6), n, position & 63)
        done = n - 1  # The top limb may need bits from the next.
    for i in range(done, n):
        if span.step == 1:
            word = word_from(x, position + 64 * i, lowest)
        else:
            word = 0
            for j in range(min(span.count - 64 * i, 64)):
                word |= (limb_at(x, position >> 6, lowest) >> (position & 63) & 1) << j
                position += span.step
        limbs_of(z)[i] = word & low_mask(span.count - 64 * i)
        pace(i if span.step == 1 else 64 * i + 63)
    return finish(z, n, False)


cdef object subscript(View x, object index):
    cdef int64_t bits = max(count_bits(x.limbs, length(x)), 1), position
    if isinstance(index, slice):
        return gather(x, span_of(index, bits))
    position = position_of(index, bits)
    return <int>(x.size < 0 if position < 0 else bit_at(x, position))


cdef object ones(limb count):
    require_bits(min(count, <limb>FAR))
    cdef Py_ssize_t whole = count >> 6
    z = allocate(mpz_kind, whole + 1)
    fill(limbs_of(z), whole, True)
    limbs_of(z)[whole] = low_mask(count & 63)
    return finish(z, whole + 1, False)


cdef inline void put_word(limb *z, int64_t position, limb word, limb mask) noexcept:
    # Touches only limbs that the mask reaches.
    cdef int shift = position & 63
    z += position >> 6
    z[0] ^= (z[0] ^ word << shift) & mask << shift
    mask = mask >> 1 >> (63 - shift)
    if mask:
        z[1] ^= (z[1] ^ word >> (64 - shift)) & mask


cdef void scatter(limb *z, Span span, Source *source, int64_t first, int64_t last) noexcept:
    cdef int64_t position
    cdef limb word
    cdef int j
    while first < last:
        word = limb_at(source.x, first >> 6, source.lowest) ^ source.flip
        position = span.start + first * span.step
        if span.step == 1:
            put_word(z, position, word, low_mask(last - first))
        else:
            for j in range(min(last - first, 64)):
                put_word(z, position + j * span.step, word >> j, 1)
        first += 64


cdef object inverted(View x):
    cdef limb one = 1
    return subtract(mpz_kind, View(&one, -1), x)


cdef int64_t bits_before_zeros(Source *source, int64_t count) except -1:
    # The bit length of the source's first `count` bits.
    cdef Py_ssize_t i = (count + 63) >> 6
    cdef limb word
    if (source.x.size < 0) == (source.flip != 0):
        i = min(i, length(source.x))
    while i:
        i -= 1
        word = (limb_at(source.x, i, source.lowest) ^ source.flip) & low_mask(count - 64 * i)
        if word:
            return 64 * i + word_bits(word)
        pace(i)
    return 0


cdef object with_bits(View x, Span span, View y):
    cdef Source source = Source(y, lowest_limb(y), -<limb>(x.size < 0))
    if x.size < 0:
        _keep_alive = inverted(x)
        x = view_of(_keep_alive)
    cdef int64_t bits = count_bits(x.limbs, x.size), done = 0, piece
    if span.step > 0:  # Zeros above x need no room.
        span.count = min(span.count, max(bits_before_zeros(&source, span.count),
                                         (bits - span.start + span.step - 1) // span.step))
    if span.count and top_of_span(span) >= bits:
        bits = top_of_span(span) + 1
        require_bits(bits if span.step > 0 else 0)
    cdef Py_ssize_t n = (bits + 63) >> 6
    z = widened(x, n, n + n // 4 + 1 if n > x.size else n + 1)
    while done < span.count:
        piece = next_piece(span.count - done, BITS_BETWEEN_PAUSES)
        scatter(limbs_of(z), span, &source, done, done + piece)
        done += piece
    z = finish(z, n, False)
    return inverted(view_of(z)) if source.flip else z


def pack(lst: list[SupportsIndex], n: SupportsIndex, /) -> mpz:
    """Return the integer whose fields of n bits, lowest first, are the items of the list.

    >>> pack([1, 2], 4)
    mpz(33)
    """
    cdef limb width = as_count(n)
    if not isinstance(lst, list):
        raise TypeError(f"pack() takes a list, not {type(lst).__name__}")
    cdef Operand field
    cdef Py_ssize_t i, j, size = 0, work = 0
    cdef int64_t bits
    z = None
    # From the top, where the first field that is not 0 gives the size.
    for i in range(len(lst) - 1, -1, -1):
        _keep_alive = read_integer(PySequence_GetItem(lst, i), &field)
        bits = count_bits(field.view.limbs, length(field.view))
        if field.view.size < 0 or <limb>bits > width:
            raise TypeError(f"each item must be from 0 to 2**{width} - 1")
        if bits and z is None:
            check_limit(<object>i * <object>width + <object>bits)
            size = (i * width + bits + 63) >> 6
            z = widened(View(&field.limbs[0], 0), size + 1, size + 1)
        for j in range(field.view.size):
            put_word(limbs_of(z), i * width + 64 * j, field.view.limbs[j], low_mask(bits - 64 * j))
            work += 1
            pace(work)
        pace(i)
    return from_word(mpz_kind, 0, False) if z is None else finish(z, size, False)


def unpack(x: SupportsIndex, n: SupportsIndex, /) -> list[mpz]:
    """Return the fields of n bits in x, lowest first.

    >>> unpack(33, 4)
    [mpz(1), mpz(2)]
    """
    cdef Operand operand
    _keep_alive = read_integer(x, &operand)
    cdef View value = operand.view
    cdef int64_t width = min(as_count(n), <limb>FAR), start = 0, work = 0
    if value.size < 0 or width == 0:
        raise ValueError("unpack() needs x >= 0 and n > 0")
    cdef int64_t bits = max(count_bits(value.limbs, value.size), 1)
    cdef list fields = []
    while start < bits:
        if width <= 64:
            fields.append(from_word(
                mpz_kind, bits_at(value.limbs, value.size, start) & low_mask(width), False))
        else:
            fields.append(gather(value, Span(start, 1, min(width, bits - start))))
        start, work = start + width, work + 16 + (width >> 6)
        if work > BITS_BETWEEN_PAUSES:
            work = pause()
    return fields
