"""Word primitives. With B the word's modulus, each is defined by the equation above it.

The 64-bit ones use the machine's wide instructions where it has them. Otherwise, and in the
pure32 build, they are made from the 32-bit ones.
"""
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

ctypedef uint64_t limb

cdef extern from * nogil:
    """
    #ifndef MPARITH_PURE32
    #define MPARITH_PURE32 0
    #endif

    #if defined(__SIZEOF_INT128__) && !MPARITH_PURE32
    #define MPARITH_WIDE_MUL 1
    static inline uint64_t mparith_wide_mul(uint64_t x, uint64_t y, uint64_t *hi) {
        unsigned __int128 product = (unsigned __int128)x * y;
        *hi = (uint64_t)(product >> 64);
        return (uint64_t)product;
    }
    #else
    #define MPARITH_WIDE_MUL 0
    #define mparith_wide_mul(x, y, hi) (*(hi) = 0)
    #endif

    #if defined(__x86_64__) && !MPARITH_PURE32
    #define MPARITH_WIDE_DIV 1
    static inline uint64_t mparith_wide_div(uint64_t hi, uint64_t lo, uint64_t y, uint64_t *r) {
        /* volatile: the instruction can trap, so it must stay behind its guard. */
        __asm__ volatile("divq %2" : "+a"(lo), "+d"(hi) : "r"(y) : "cc");
        *r = hi;
        return lo;
    }
    #else
    #define MPARITH_WIDE_DIV 0
    #define mparith_wide_div(hi, lo, y, r) (*(r) = 0)
    #endif

    #if defined(__x86_64__) && !defined(__LZCNT__)
    /* bsr is slow on AMD. A processor without lzcnt runs it as bsr, which gives the count xor 63;
     * counting a word that has no leading zeros yields that 63, or else 0. */
    static inline int mparith_lzcnt_or_bsr(uint64_t x) {
        __asm__("lzcnt %0, %0" : "+r"(x) : : "cc");
        return (int)x;
    }
    #define mparith_leading_zeros(x) (mparith_lzcnt_or_bsr(x) ^ mparith_lzcnt_or_bsr(UINT64_MAX))
    #else
    #define mparith_leading_zeros(x) __builtin_clzll(x)
    #endif
    """
    const bint PURE32 "MPARITH_PURE32"
    const bint WIDE_MUL "MPARITH_WIDE_MUL"
    const bint WIDE_DIV "MPARITH_WIDE_DIV"
    const limb LIMB_MAX "UINT64_MAX"
    uint64_t wide_mul "mparith_wide_mul"(uint64_t x, uint64_t y, uint64_t *hi)
    uint64_t wide_div "mparith_wide_div"(uint64_t hi, uint64_t lo, uint64_t y, uint64_t *r)

    # Both need x != 0.
    int leading_zeros "mparith_leading_zeros"(uint64_t x)
    int trailing_zeros "__builtin_ctzll"(uint64_t x)


cdef inline uint64_t join32(uint32_t hi, uint32_t lo) noexcept nogil:
    return (<uint64_t>hi << 32) | lo


# x + y + carry = carry_out * B + sum, giving (sum, carry_out). Needs carry <= 1.

cdef inline (uint8_t, uint8_t) add8(uint8_t x, uint8_t y, uint8_t carry) noexcept nogil:
    cdef uint32_t total = <uint32_t>x + y + carry
    return <uint8_t>total, <uint8_t>(total >> 8)


cdef inline (uint16_t, uint16_t) add16(uint16_t x, uint16_t y, uint16_t carry) noexcept nogil:
    cdef uint32_t total = <uint32_t>x + y + carry
    return <uint16_t>total, <uint16_t>(total >> 16)


cdef inline (uint32_t, uint32_t) add32(uint32_t x, uint32_t y, uint32_t carry) noexcept nogil:
    cdef uint64_t total = <uint64_t>x + y + carry
    return <uint32_t>total, <uint32_t>(total >> 32)


cdef inline (uint64_t, uint64_t) add64(uint64_t x, uint64_t y, uint64_t carry) noexcept nogil:
    cdef uint32_t lo, hi, c
    if PURE32:
        lo, c = add32(<uint32_t>x, <uint32_t>y, <uint32_t>carry)
        hi, c = add32(x >> 32, y >> 32, c)
        return join32(hi, lo), c
    cdef uint64_t partial = x + y, total = partial + carry
    return total, <uint64_t>(partial < x) + <uint64_t>(total < partial)


# x - y - borrow = difference - borrow_out * B, giving (difference, borrow_out). Needs borrow <= 1.

cdef inline (uint8_t, uint8_t) sub8(uint8_t x, uint8_t y, uint8_t borrow) noexcept nogil:
    cdef uint32_t total = <uint32_t>x - y - borrow
    return <uint8_t>total, <uint8_t>(total >> 31)


cdef inline (uint16_t, uint16_t) sub16(uint16_t x, uint16_t y, uint16_t borrow) noexcept nogil:
    cdef uint32_t total = <uint32_t>x - y - borrow
    return <uint16_t>total, <uint16_t>(total >> 31)


cdef inline (uint32_t, uint32_t) sub32(uint32_t x, uint32_t y, uint32_t borrow) noexcept nogil:
    cdef uint64_t total = <uint64_t>x - y - borrow
    return <uint32_t>total, <uint32_t>(total >> 63)


cdef inline (uint64_t, uint64_t) sub64(uint64_t x, uint64_t y, uint64_t borrow) noexcept nogil:
    cdef uint32_t lo, hi, b
    if PURE32:
        lo, b = sub32(<uint32_t>x, <uint32_t>y, <uint32_t>borrow)
        hi, b = sub32(x >> 32, y >> 32, b)
        return join32(hi, lo), b
    cdef uint64_t partial = x - y
    return partial - borrow, <uint64_t>(x < y) + <uint64_t>(partial < borrow)


# x * y = hi * B + lo, giving (hi, lo).

cdef inline (uint32_t, uint32_t) mul32(uint32_t x, uint32_t y) noexcept nogil:
    cdef uint64_t product = <uint64_t>x * y
    return <uint32_t>(product >> 32), <uint32_t>product


cdef inline (uint64_t, uint64_t) mul64(uint64_t x, uint64_t y) noexcept nogil:
    cdef uint64_t hi, lo
    if WIDE_MUL:
        lo = wide_mul(x, y, &hi)
        return hi, lo
    cdef uint32_t p0, p1, p2, p3, cross_hi, cross_lo, c
    p1, p0 = mul32(<uint32_t>x, <uint32_t>y)
    p3, p2 = mul32(x >> 32, y >> 32)
    cross_hi, cross_lo = mul32(x >> 32, <uint32_t>y)
    p1, c = add32(p1, cross_lo, 0)
    p2, c = add32(p2, cross_hi, c)
    p3 += c
    cross_hi, cross_lo = mul32(<uint32_t>x, y >> 32)
    p1, c = add32(p1, cross_lo, 0)
    p2, c = add32(p2, cross_hi, c)
    return join32(p3 + c, p2), join32(p1, p0)


# hi * B + lo = quotient * y + remainder, giving (quotient, remainder). Needs hi < y.

cdef inline (uint32_t, uint32_t) div32(uint32_t hi, uint32_t lo, uint32_t y) noexcept nogil:
    return <uint32_t>(join32(hi, lo) // y), <uint32_t>(join32(hi, lo) % y)


cdef inline (uint32_t, uint64_t) _div_halves(uint64_t hi, uint32_t lo, uint64_t y) noexcept nogil:
    # One step of long division in base 2**32. Needs hi < y and y >= 2**63; the estimate from
    # y's top half is then at most 2 too large (Knuth, TAOCP 4.3.1, Theorem B).
    cdef uint32_t quotient = <uint32_t>-1
    cdef uint64_t top, rest, carry
    if hi >> 32 < y >> 32:
        quotient = div32(hi >> 32, <uint32_t>hi, y >> 32)[0]
    top, rest = mul64(quotient, y)
    rest, carry = sub64(join32(<uint32_t>hi, lo), rest, 0)
    top = (hi >> 32) - top - carry
    while top:
        quotient -= 1
        rest, carry = add64(rest, y, 0)
        top += carry
    return quotient, rest


cdef inline (uint64_t, uint64_t) div64(uint64_t hi, uint64_t lo, uint64_t y) noexcept nogil:
    cdef uint64_t quotient, rest
    if WIDE_DIV:
        quotient = wide_div(hi, lo, y, &rest)
        return quotient, rest
    if hi == 0 and not PURE32:
        return lo // y, lo % y
    cdef int shift = leading_zeros(y)
    cdef uint32_t q1, q0
    y <<= shift
    q1, rest = _div_halves(funnel_left(hi, lo, shift), (lo << shift) >> 32, y)
    q0, rest = _div_halves(rest, <uint32_t>(lo << shift), y)
    return join32(q1, q0), rest >> shift


# (hi * B + lo) mod y, for any hi. Needs y != 0.

cdef inline uint32_t rem32(uint32_t hi, uint32_t lo, uint32_t y) noexcept nogil:
    return div32(div32(0, hi, y)[1], lo, y)[1]


cdef inline uint64_t rem64(uint64_t hi, uint64_t lo, uint64_t y) noexcept nogil:
    return div64(div64(0, hi, y)[1], lo, y)[1]


# The high word of (hi, lo) << shift, and the low word of (hi, lo) >> shift. Need 0 <= shift < 64.

cdef inline uint64_t funnel_left(uint64_t hi, uint64_t lo, int shift) noexcept nogil:
    return (hi << shift) | (lo >> 1 >> (63 - shift))


cdef inline uint64_t funnel_right(uint64_t hi, uint64_t lo, int shift) noexcept nogil:
    return (lo >> shift) | (hi << 1 << (63 - shift))


cdef inline int word_bits(uint64_t x) noexcept nogil:
    return 64 - leading_zeros(x) if x else 0
