"""Products of many factors, and remainders by many moduli, on trees balanced by length.

Each product needs room in z for one limb more than it has, and sets zn[0] to its trimmed length.
"""
from _mparith.bits.word cimport limb, mul64


cdef struct Factor:
    # Trimmed, and not zero. An array of these ends with one more, of which only `start` is set.
    const limb *limbs
    Py_ssize_t start  # the total length of those before it

cdef struct Packer:
    # Gathers short factors into fewer words, words[:count] and `pending`. Start from (words, 0, 1).
    # Neighbouring words multiply to B or more, so a product of n limbs needs at most 2n of them.
    limb *words
    Py_ssize_t count
    limb pending

# Needs count >= 1 and no word zero. z may be `words`.
cdef Status multiply_words(Context *context, limb *z, Py_ssize_t *zn, const limb *words,
                           Py_ssize_t count) noexcept nogil

# Needs count >= 1, and z disjoint from the factors.
cdef Status multiply_factors(Context *context, limb *z, Py_ssize_t *zn, const Factor *factors,
                             Py_ssize_t count) noexcept nogil

# x[:xn] modulo each of the moduli, at r + its `start` and padded to its length. Needs count >= 1.
cdef Status reduce_by_each(Context *context, limb *r, const limb *x, Py_ssize_t xn,
                           const Factor *moduli, Py_ssize_t count) noexcept nogil


cdef inline Py_ssize_t total_length(const Factor *factors, Py_ssize_t count) noexcept nogil:
    return factors[count].start - factors[0].start


cdef inline void pack(Packer *packer, limb factor) noexcept nogil:
    # Writes to words[count], whether or not that is kept, to save a branch.
    cdef limb hi, lo
    hi, lo = mul64(packer.pending, factor)
    packer.words[packer.count] = packer.pending
    packer.count += hi != 0
    packer.pending = factor if hi else lo


cdef inline Status multiply_packed(Context *context, limb *z, Py_ssize_t *zn,
                                   Packer *packer) noexcept nogil:
    packer.words[packer.count] = packer.pending
    return multiply_words(context, z, zn, packer.words, packer.count + 1)
