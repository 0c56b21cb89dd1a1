"""The lesser of two numbers and their distance, which are all that a binary gcd waits for.

Both differences are taken at once, and the borrow of one picks the results. Compilers order the
operands first or build masks instead, which makes each step up to twice as long.
"""
from _mparith.bits.pair cimport sub_pair
from _mparith.bits.word cimport limb, sub64


cdef extern from * nogil:
    """
    #if defined(__x86_64__) && !MPARITH_PURE32
    #define MPARITH_PICKS 1
    #define mparith_pick_words(a, b, below) do { \\
        uint64_t old = *(a); \\
        __asm__("sub %1, %0; cmovc %3, %0; cmovc %4, %1; sbb %2, %2" \\
                : "+&r"(*(a)), "+&r"(*(b)), "=r"(*(below)) : "r"(*(b) - old), "r"(old) : "cc"); \\
    } while (0)
    #define mparith_pick_pairs(a1, a0, b1, b0, below) do { \\
        uint64_t old1 = *(a1), old0 = *(a0), hi = *(b1), lo = *(b0); \\
        __asm__("sub %3, %1; sbb %2, %0" : "+r"(hi), "+&r"(lo) : "r"(old1), "r"(old0) : "cc"); \\
        __asm__("sub %3, %1; sbb %2, %0; cmovc %6, %1; cmovc %5, %0;" \\
                "cmovc %8, %3; cmovc %7, %2; sbb %4, %4" \\
                : "+&r"(*(a1)), "+&r"(*(a0)), "+&r"(*(b1)), "+&r"(*(b0)), "=r"(*(below)) \\
                : "r"(hi), "r"(lo), "r"(old1), "r"(old0) : "cc"); \\
    } while (0)
    #else
    #define MPARITH_PICKS 0
    #define mparith_pick_words(a, b, below) ((void)(*(below) = 0))
    #define mparith_pick_pairs(a1, a0, b1, b0, below) ((void)(*(below) = 0))
    #endif
    """
    const bint PICKS "MPARITH_PICKS"
    void pick_words "mparith_pick_words"(limb *a, limb *b, limb *below)
    void pick_pairs "mparith_pick_pairs"(limb *a1, limb *a0, limb *b1, limb *b0, limb *below)


# a, b = |a - b|, min(a, b). Both return a mask of whether a was the less.

cdef inline limb order_words(limb *a, limb *b) noexcept nogil:
    cdef limb below
    if PICKS:
        pick_words(a, b, &below)
    else:
        below = -<limb>(a[0] < b[0])
        a[0], b[0] = max(a[0], b[0]) - min(a[0], b[0]), min(a[0], b[0])
    return below


cdef inline limb order_pairs(limb *a1, limb *a0, limb *b1, limb *b0) noexcept nogil:
    cdef limb below, hi, lo
    if PICKS:
        pick_pairs(a1, a0, b1, b0, &below)
        return below
    lo, below = sub64(a0[0], b0[0], 0)
    hi, below = sub64(a1[0], b1[0], below)
    below = -below
    b1[0] ^= (a1[0] ^ b1[0]) & below
    b0[0] += lo & below
    a1[0], a0[0] = sub_pair(hi ^ below, lo ^ below, below, below)
    return below
