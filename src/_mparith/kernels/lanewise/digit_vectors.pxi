"""Between limbs, digits, and columns: sums of digits whose carries have yet to be passed on."""
from libc.stdint cimport uint8_t

from _mparith.bits.contract cimport unlikely
from _mparith.bits.word cimport LIMB_MAX, limb
from _mparith.kernels.digit_moves cimport lanes_sharing_bits, pack_digits, slide_in, unpack_digits
from _mparith.kernels.digit_table cimport DIGIT_BITS, VECTOR_BITS
from _mparith.kernels.lanes cimport splat_word, vword


cdef enum:
    VECTOR_BYTES = VECTOR_BITS // 8


cdef inline vword digit_mask() noexcept nogil:
    return splat_word(LIMB_MAX >> (64 - DIGIT_BITS))


cdef inline vword carried(vword columns, vword *spill) noexcept nogil:
    # The digits of these columns. The top lane of `spill` is the carry in, and then the carry out.
    cdef vword over = columns >> DIGIT_BITS
    cdef vword digits = (columns & digit_mask()) + slide_in(over, spill[0], 1)
    spill[0] = over
    while unlikely(lanes_sharing_bits(digits, ~digit_mask())):
        over = digits >> DIGIT_BITS
        digits = (digits & digit_mask()) + slide_in(over, splat_word(0), 1)
        spill[0] = spill[0] + over
    return digits


cdef inline limb first_bytes(Py_ssize_t count) noexcept nogil:
    # Needs count < 64.
    return (<limb>1 << max(count, 0)) - 1


cdef inline void unpack(vword *z, Py_ssize_t vectors, const limb *x, Py_ssize_t n,
                        int shift) noexcept nogil:
    # z = x[:n] << 8 * shift. Needs vectors >= 1, and shift < 64.
    cdef const uint8_t *source = <const uint8_t *>x - shift
    cdef Py_ssize_t i, left = 8 * n + shift
    z[0] = unpack_digits(source, first_bytes(min(left, 63)) & ~first_bytes(shift))
    for i in range(1, vectors):
        source, left = source + <int>VECTOR_BYTES, left - VECTOR_BYTES
        z[i] = unpack_digits(source, LIMB_MAX) if left >= 64 else unpack_digits(source,
                                                                                first_bytes(left))


cdef inline void pack_vector(limb *z, Py_ssize_t n, Py_ssize_t i, vword digits) noexcept nogil:
    # Vector i of z[:n]. Vectors must come in order.
    cdef Py_ssize_t left = 8 * n - i * VECTOR_BYTES
    if left >= 64:
        pack_digits(<uint8_t *>z + i * VECTOR_BYTES, LIMB_MAX, digits)
    else:
        pack_digits(<uint8_t *>z + i * VECTOR_BYTES, first_bytes(left), digits)


cdef void to_digits(limb *z, Py_ssize_t vectors, const limb *x, Py_ssize_t n) noexcept nogil:
    unpack(<vword *>z, vectors, x, n, 0)


cdef void from_digits(limb *z, Py_ssize_t n, const limb *x, Py_ssize_t vectors) noexcept nogil:
    cdef Py_ssize_t i
    z[n - 1] = 0
    for i in range(vectors):
        pack_vector(z, n, i, (<const vword *>x)[i])
