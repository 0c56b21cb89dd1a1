"""Python's hash of a number: its value modulo 2**61 - 1, with its sign."""
from _mparith.bits.word cimport limb
from _mparith.python cimport LIMBS_BETWEEN_PAUSES, next_piece


cdef inline Py_hash_t hash_of(View x) except -1:
    cdef limb prime = (<limb>1 << 61) - 1, total = 0
    cdef Py_ssize_t i = length(x), stop
    while i:
        stop = i - next_piece(i, LIMBS_BETWEEN_PAUSES)
        while i > stop:
            # B = 8 modulo the prime, so each step is a rotation. The total stays below 2**62 + 24.
            i -= 1
            total = (total << 3 & prime) + (total >> 58) + (x.limbs[i] & prime) + (x.limbs[i] >> 61)
    total = (total & prime) + (total >> 61)
    if total >= prime:
        total -= prime
    return <Py_hash_t>total if x.size >= 0 else -2 if total == 1 else -<Py_hash_t>total
