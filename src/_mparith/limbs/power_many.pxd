from _mparith.bits.word cimport limb
from _mparith.limbs.context cimport Context, Status
from _mparith.limbs.ring cimport Ring


cdef struct Span:
    const limb *limbs
    Py_ssize_t n  # trimmed

cdef struct Power:
    Span base  # below the modulus
    Span exponent

# z[i * n:][:n] = powers[i] modulo the ring's m, for each i < count. Needs count >= 1.
# It is faster when every base is the same vector. The ring is only read.
cdef Status power_many(Context *context, limb *z, const Power *powers, Py_ssize_t count,
                       const Ring *ring) noexcept nogil
