from _mparith.bits.word cimport limb


cdef struct Span:
    const limb *limbs
    Py_ssize_t n  # trimmed

cdef struct Power:
    Span base  # below the modulus
    Span exponent

# z[i * n:][:n] = powers[i] modulo the ring's m, for each i < count. Needs count >= 1, and no
# base zero. It is faster when every base is the same vector. The ring is only read.
cdef Status power_many(Context *context, limb *z, const Power *powers, Py_ssize_t count,
                       const Ring *ring) noexcept nogil
