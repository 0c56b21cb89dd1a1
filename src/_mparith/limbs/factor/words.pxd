from _mparith.bits.word cimport limb


cdef enum:
    MOST_WORD_PRIMES = 15  # the product of the first 16 primes needs two words

cdef struct WordFactors:
    int count
    limb primes[MOST_WORD_PRIMES]  # rising
    int exponents[MOST_WORD_PRIMES]

# Needs x != 0.
cdef Status factor_word(Context *context, WordFactors *factors, limb x) noexcept nogil
