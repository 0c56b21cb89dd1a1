"""A running sum of three limbs, such as one column of a product needs."""
from _mparith.bits.word cimport add64, limb, mul64


cdef extern from * nogil:
    """
    #if defined(__x86_64__) && !MPARITH_PURE32
    #define MPARITH_CARRY_CHAIN 1
    /* Compilers move each carry through a register, which doubles the cost. */
    #define mparith_chain(s, hi, lo) \\
        __asm__("add %4, %0; adc %3, %1; adc $0, %2" \\
                : "+&r"((s)->low), "+r"((s)->middle), "+r"((s)->high) : "r"(hi), "r"(lo) : "cc")
    #define mparith_chain_limbs(s, x, carries) \\
        __asm__("add %4, %0; adc %5, %1; adc %6, %2; adc $0, %3" \\
                : "+&r"((s)->low), "+&r"((s)->middle), "+r"((s)->high), "+r"(*(carries)) \\
                : "m"((x)[0]), "m"((x)[1]), "m"((x)[2]) : "cc")
    #else
    #define MPARITH_CARRY_CHAIN 0
    #define mparith_chain(s, hi, lo) ((void)0)
    #define mparith_chain_limbs(s, x, carries) ((void)0)
    #endif
    """
    const bint CARRY_CHAIN "MPARITH_CARRY_CHAIN"
    void chain "mparith_chain"(Column *column, limb hi, limb lo)
    void chain_limbs "mparith_chain_limbs"(Column *column, const limb *x, limb *carries)

cdef struct Column:
    limb low
    limb middle
    limb high


cdef inline void add_product(Column *column, limb x, limb y) noexcept nogil:
    cdef limb hi, lo, carry
    hi, lo = mul64(x, y)
    if CARRY_CHAIN:
        chain(column, hi, lo)
    else:
        column.low, carry = add64(column.low, lo, 0)
        column.middle, carry = add64(column.middle, hi, carry)
        column.high += carry


cdef inline void add_three_limbs(Column *column, const limb *x, limb *carries) noexcept nogil:
    # Adds x[:3], and counts a carry out of the top.
    cdef limb carry
    if CARRY_CHAIN:
        chain_limbs(column, x, carries)
    else:
        column.low, carry = add64(column.low, x[0], 0)
        column.middle, carry = add64(column.middle, x[1], carry)
        column.high, carry = add64(column.high, x[2], carry)
        carries[0] += carry


cdef inline limb next_column(Column *column) noexcept nogil:
    # Returns the finished limb, and keeps what it carries.
    cdef limb low = column.low
    column[0] = Column(column.middle, column.high, 0)
    return low
