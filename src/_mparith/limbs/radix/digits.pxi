"""Digits are grouped into chunks, as many as fit a limb, and `radix` converts the chunks.

A base that is a power of two needs no arithmetic: its chunks are fields of bits.
"""
from libc.math cimport log2
from libc.string cimport memcpy

from _mparith.bits.contract cimport require
from _mparith.bits.reciprocal cimport divide_2_by_1, reciprocal_1
from _mparith.bits.word cimport mul64, trailing_zeros


cdef struct Base:
    int digits  # in a chunk
    limb power  # base**digits, unless the base is a power of two
    int bits  # in a digit, or 0 unless the base is a power of two
    double digits_per_bit  # rounded up

cdef Base bases[37]
cdef const char *ALPHABET = b"0123456789abcdefghijklmnopqrstuvwxyz"
cdef limb decimal_reciprocal = reciprocal_1(10_000_000_000_000_000_000ULL)
cdef limb EACH_BYTE = 0x0101010101010101ULL


cdef Py_ssize_t digits_needed(int64_t bits, int base) noexcept nogil:
    return <Py_ssize_t>(bits * bases[base].digits_per_bit) + 1


cdef Py_ssize_t limbs_needed(Py_ssize_t digits, int base) noexcept nogil:
    return (digits + bases[base].digits - 1) // bases[base].digits


cdef inline void write_8_decimals(uint8_t *text, limb value) noexcept nogil:
    # Split into 2, 4 and then 8 fields of one word. Each reciprocal is exact over its range.
    cdef limb high = value // 10_000
    value = high | (value - 10_000 * high) << 32
    high = (value * 5243 >> 19) & <limb>0x0000007F0000007FULL
    value = high | (value - 100 * high) << 16
    high = (value * 103 >> 10) & <limb>0x000F000F000F000FULL
    value = (high | (value - 10 * high) << 8) + EACH_BYTE * c"0"
    memcpy(text, &value, 8)


cdef inline uint8_t *write_decimal_limb(uint8_t *stop, limb x) noexcept nogil:
    cdef limb first
    while True:
        stop -= 8
        write_8_decimals(stop, x % 100_000_000)
        x //= 100_000_000
        if not x:
            memcpy(&first, stop, 8)
            return stop + trailing_zeros(first & EACH_BYTE * 15 | <limb>1 << 56) // 8


cdef inline uint8_t *write_19_decimals(uint8_t *stop, limb chunk) noexcept nogil:
    # Five more zeros go before them.
    cdef limb high = chunk // 100_000_000
    write_8_decimals(stop - 8, chunk - high * 100_000_000)
    write_8_decimals(stop - 16, high % 100_000_000)
    write_8_decimals(stop - 24, high // 100_000_000)
    return stop - 19


cdef uint8_t *write_short_decimal(uint8_t *stop, const limb *x, Py_ssize_t n) noexcept nogil:
    # A pass divides twice, so that two chains of products run side by side.
    require(n <= SHORT_DECIMAL and (n == 0 or x[n - 1] != 0))
    cdef limb q[SHORT_DECIMAL]
    cdef limb d = bases[10].power, first, second, digit  # 10**19 has its top bit set
    cdef Py_ssize_t i
    while n > 2:
        first = second = 0
        for i in range(n - 1, -1, -1):
            digit, first = divide_2_by_1(first, x[i], d, decimal_reciprocal)
            q[i], second = divide_2_by_1(second, digit, d, decimal_reciprocal)
        stop = write_19_decimals(write_19_decimals(stop, first), second)
        x, n = &q[0], n - 1 - (q[n - 2] == 0)
    while n == 2:
        digit = x[1] >= d
        q[0], first = divide_2_by_1(x[1] - (d & -digit), x[0], d, decimal_reciprocal)
        stop, q[1] = write_19_decimals(stop, first), digit
        x, n = &q[0], 1 + digit
    return write_decimal_limb(stop, x[0] if n else 0)


cdef inline limb read_8_decimals(const uint8_t *text) noexcept nogil:
    cdef limb value
    memcpy(&value, text, 8)
    value &= EACH_BYTE * 15
    value = (value * 10 + (value >> 8)) & <limb>0x00FF00FF00FF00FFULL
    value = (value * 100 + (value >> 16)) & <limb>0x0000FFFF0000FFFFULL
    return (value * 10_000 + (value >> 32)) & <limb>0xFFFFFFFFULL


cdef inline void write_chunk(uint8_t *text, int count, limb chunk, int base) noexcept nogil:
    cdef int bits = bases[base].bits
    if base == 10:
        while count >= 8:
            count -= 8
            write_8_decimals(text + count, chunk % 100_000_000)
            chunk //= 100_000_000
        while count:
            count -= 1
            text[count], chunk = c"0" + chunk % 10, chunk // 10
    elif bits:
        while count:
            count -= 1
            text[count], chunk = ALPHABET[chunk & (base - 1)], chunk >> bits
    else:
        while count:
            count -= 1
            text[count], chunk = ALPHABET[chunk % base], chunk // base


cdef inline limb read_chunk(const uint8_t *text, int count, int base) noexcept nogil:
    cdef limb chunk = 0
    cdef int i
    while base == 10 and count >= 8:
        chunk = chunk * 100_000_000 + read_8_decimals(text)
        text, count = text + 8, count - 8
    for i in range(count):
        chunk = chunk * base + digit_values[text[i]]
    return chunk


cdef Status write_digits(Context *context, uint8_t *text, Py_ssize_t count,
                         const limb *x, Py_ssize_t n, int base) noexcept nogil:
    require(2 <= base <= 36)
    cdef Base info = bases[base]
    cdef Py_ssize_t i, size = limbs_needed(count, base)
    cdef Mark mark = context.scratch
    cdef limb *chunks = NULL
    cdef int width
    if not info.bits:
        chunks = take(context, size)
        if (not chunks or polled_copy(context, chunks, x, n)
                or polled_clear(context, chunks + n, size - n)
                or to_chunks(context, chunks, size, info.power)):
            return FAILED
    for i in range(size):
        if charge(context, 2 * info.digits):
            return FAILED
        width = min(count, info.digits)
        count -= width
        write_chunk(text + count, width,
                    chunks[i] if chunks else bits_at(x, n, i * info.digits * info.bits), base)
    release(context, mark)
    return OK


cdef Status read_digits(Context *context, limb *z, const uint8_t *text, Py_ssize_t count,
                        int base) noexcept nogil:
    require(2 <= base <= 36)
    cdef Base info = bases[base]
    cdef Py_ssize_t i, size = limbs_needed(count, base)
    cdef int64_t position
    cdef limb chunk
    cdef int width
    if info.bits and polled_clear(context, z, size):
        return FAILED
    for i in range(size):
        if charge(context, 2 * info.digits):
            return FAILED
        width = min(count, info.digits)
        count -= width
        chunk = read_chunk(text + count, width, base)
        if not info.bits:
            z[i] = chunk
            continue
        position = i * info.digits * info.bits
        z[position >> 6] |= chunk << (position & 63)
        if position & 63:
            z[(position >> 6) + 1] = chunk >> (64 - (position & 63))
    return OK if info.bits else from_chunks(context, z, size, info.power)


cdef void fill_bases() noexcept:
    cdef int i
    for i in range(256):
        digit_values[i] = NOT_A_DIGIT
    for i in range(36):
        digit_values[<uint8_t>ALPHABET[i]] = digit_values[ALPHABET[i] - 32 * (i >= 10)] = i
    for i in range(2, 37):
        # The margin covers the roundings here and in digits_needed, in any rounding mode.
        bases[i] = Base(0, 1, 0, (1 + 2.0 ** -48) / log2(i))
        if i & (i - 1) == 0:
            bases[i].bits = trailing_zeros(i)
            bases[i].digits = 64 // bases[i].bits
            continue
        while not mul64(bases[i].power, i)[0]:
            bases[i].power *= i
            bases[i].digits += 1


fill_bases()
