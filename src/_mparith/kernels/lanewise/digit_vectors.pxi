"""Between limbs, digits, and columns: sums of digits whose carries have yet to be passed on."""
from _mparith.bits.contract cimport unlikely
from _mparith.bits.word cimport limb
from _mparith.kernels.digit_table cimport DIGIT_BITS
from _mparith.kernels.digits cimport (
    DIGIT_MASK, digits_of, factor_of, overflows, pack_digits, slide_in, unpack_digits,
)
from _mparith.kernels.lanes cimport LANES, splat_word, store_words, vword


cdef enum:
    VECTOR_BYTES = LANES * DIGIT_BITS // 8


cdef inline vword carried(vword columns, vword *spill) noexcept nogil:
    # The digits of these columns. The top lane of `spill` is the carry in, and then the carry out.
    cdef vword over = columns >> DIGIT_BITS, mask = splat_word(DIGIT_MASK)
    cdef vword digits = (columns & mask) + slide_in(over, spill[0], 1)
    spill[0] = over
    while unlikely(overflows(digits)):
        over = digits >> DIGIT_BITS
        digits = (digits & mask) + slide_in(over, splat_word(0), 1)
        spill[0] = spill[0] + over
    return digits


cdef inline vword unpack_vector(const limb *x, Py_ssize_t n, Py_ssize_t k,
                                int shift) noexcept nogil:
    # Vector k of x[:n] << 8 * shift.
    return unpack_digits(x, 8 * n, k * VECTOR_BYTES - shift)


cdef inline void pack_vector(limb *z, Py_ssize_t n, Py_ssize_t k, vword digits) noexcept nogil:
    # Vector k of z[:n]. Vectors must come in order.
    pack_digits(<char *>z + k * VECTOR_BYTES, 8 * n - k * VECTOR_BYTES, digits)


cdef inline void to_digits(limb *z, Py_ssize_t vectors, const limb *x, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t k
    for k in range(vectors):
        (<vword *>z)[k] = factor_of(unpack_vector(x, n, k, 0))


cdef bint from_digits(limb *z, Py_ssize_t n, const limb *x, Py_ssize_t vectors) noexcept nogil:
    cdef limb top[LANES]
    cdef size_t bits = 64 * n
    cdef Py_ssize_t k
    z[n - 1] = 0
    for k in range(vectors):
        pack_vector(z, n, k, digits_of((<const vword *>x)[k]))
    if 8 * n >= vectors * VECTOR_BYTES:
        return False
    store_words(top, digits_of(splat_word(x[bits // DIGIT_BITS])))
    return top[0] >> bits % DIGIT_BITS != 0
