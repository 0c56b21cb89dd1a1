"""Go's draws within one word.

For a uniform word w, the high word of w * n lies in [0, n), but B % n of those values arise from
one more w than the others. Products that share a high word have low words n apart, so the window
[B % n, B), whose length is a multiple of n, holds equally many for each. We draw again outside it.
As B % n < n, the division is needed only when the low word is below n.

D. Lemire, "Fast Random Integer Generation in an Interval", ACM TOMACS 29(1), 2019.
"""
from libc.stdint cimport int64_t, uint32_t

from _mparith.bits.contract cimport likely
from _mparith.bits.word cimport add32, limb, mul32, mul64, rem32, rem64


cdef inline limb uint64n(Source source, limb n) except? MAYBE_RAISED:
    # Uniform on [0, n), where n = 0 stands for B.
    cdef limb hi, lo
    if n & (n - 1) == 0:
        return next_word(source) & (n - 1)
    while True:
        hi, lo = mul64(next_word(source), n)
        if likely(lo >= n) or lo >= rem64(1, 0, n):
            return hi


cdef inline uint32_t uint32n(Source source, uint32_t n) except? MAYBE_RAISED:
    # The same value from the same words, with the product in three 32-bit limbs. Needs n >= 1.
    cdef limb word
    cdef uint32_t p0, p1, p2, middle, carry
    if n & (n - 1) == 0:
        return next_word(source) & (n - 1)
    while True:
        word = next_word(source)
        p1, p0 = mul32(<uint32_t>word, n)
        p2, middle = mul32(word >> 32, n)
        p1, carry = add32(p1, middle, 0)
        if likely(p1 != 0) or p0 >= rem32(rem32(1, 0, n), 0, n):
            return p2 + carry


cdef inline double unit_float(limb word) noexcept nogil:
    return <int64_t>(word << 11 >> 11) * (1.0 / 9007199254740992.0)  # 2**-53
