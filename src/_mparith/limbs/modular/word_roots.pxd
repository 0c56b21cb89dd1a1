from _mparith.bits.word cimport limb


cdef enum:
    FEW_ROOTS = 64

# z[:count] = the x with x**k = a modulo p, rising; or False, if there is none.
# Needs p an odd prime, 0 < a < p, k > 0, and count = gcd(k, p - 1) <= FEW_ROOTS.
cdef bint roots_modulo_word(limb *z, limb a, limb k, limb p, limb count) noexcept nogil
