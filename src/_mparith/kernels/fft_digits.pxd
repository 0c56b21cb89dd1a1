"""Between limbs and the FFT's digits. `fft_table` gives the contracts."""
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy

from _mparith.bits.word cimport limb
from _mparith.kernels.fft_table cimport TILE_WIDTH
from _mparith.kernels.lanes cimport LANES, splat_word, store_words, vword
from _mparith.kernels.reals cimport (
    FieldReader, bits_of, field_reader, mul_add_real, read_balanced, real_of, splat_real, transpose,
    vreal,
)


cdef inline void split(double *data, Py_ssize_t n, const uint8_t *source, Py_ssize_t groups,
                       Py_ssize_t upper, int bits) noexcept nogil:
    # A field whose top bit is set counts as negative, and the next field makes up for it. So no
    # carry runs, and digits are at most 2**(bits - 1) in magnitude.
    cdef FieldReader reader = field_reader(bits)
    cdef Py_ssize_t i, count
    cdef vreal *target
    cdef int part
    for part in range(2):
        target, count = <vreal *>data + part, max(min(groups, n // 8), 0)
        for i in range(count):
            read_balanced(target + i * (16 // LANES), source + i * bits, &reader)
        for i in range(count * (8 // LANES), n // LANES):
            target[2 * i] = splat_real(0)
        source, groups = source + upper * bits, groups - upper


cdef inline int64_t add_signed(uint8_t *z, const uint8_t *stop, int64_t addend) noexcept nogil:
    # Returns what is carried past `stop`.
    cdef limb word, total
    while addend and z < stop:
        memcpy(&word, z, 8)
        total = word + <limb>addend
        memcpy(z, &total, 8)
        addend = (addend >> 63) + (total < word)
        z += 8
    return addend


cdef inline Py_ssize_t join_runs(double *data, Py_ssize_t n, Py_ssize_t points, int bits,
                                 limb *spare) noexcept nogil:
    # Each lane carries through its own run of the digits. The runs replace the data, and what
    # each carries out is left in `spare`. Returns the bytes in a run.
    #
    # Adding a double near 1.5 * 2**52 rounds a value, and leaves it in the low bits. The bits of
    # this one are bias * (2**bits - 1); so if a carry holds `bias` extra, the sum holds
    # bias * 2**bits, and the next carry holds `bias` again. Nothing is ever negative.
    cdef limb mask = (<limb>1 << bits) - 1, bias = <limb>0x4338000000000000ULL // mask
    cdef vreal rounder = real_of(splat_word(bias * mask)), scale = splat_real(1.0 / points)
    cdef vword carry = splat_word(bias), pending = splat_word(0), low, high, pair
    cdef vword *words = <vword *>spare
    cdef Py_ssize_t i, run = 2 * n // (LANES * LANES), run_bytes = run * LANES * bits // 8
    cdef vreal v[LANES]
    cdef int j, filled = 0
    for i in range(run):
        for j in range(LANES):
            v[j] = (<vreal *>data)[2 * (j % (LANES // 2) * run + i) + j // (LANES // 2)]
        transpose(v)
        for j in range(0, LANES, 2):
            low = bits_of(mul_add_real(v[j], scale, rounder)) + carry
            high = bits_of(mul_add_real(v[j + 1], scale, rounder)) + (low >> bits)
            carry = high >> bits
            pair = (low & splat_word(mask)) | (high & splat_word(mask)) << bits
            pending = pending | pair << filled
            filled += 2 * bits
            if filled >= 64:
                words[0] = pending
                words, filled = words + 1, filled - 64
                pending = pair >> (2 * bits - filled)
    words[0] = pending

    # Backward, so that what overshoots the end of one run is overwritten by the start of the next.
    cdef uint8_t *z = <uint8_t *>data
    for i in range((run_bytes - 1) // (8 * LANES), -1, -1):
        for j in range(LANES):
            v[j] = (<vreal *>spare)[i * LANES + j]
        transpose(v)
        for j in range(LANES):
            store_words(z + j * run_bytes + i * 8 * LANES, bits_of(v[j]))
    store_words(spare, carry - splat_word(bias))
    return run_bytes


cdef inline void join(double *data, Py_ssize_t n, int bits, limb *spare) noexcept nogil:
    cdef Py_ssize_t run_bytes = join_runs(data, n, n, bits, spare)
    cdef uint8_t *z = <uint8_t *>data
    cdef int j
    store_words(z + LANES * run_bytes, splat_word(0))
    for j in range(LANES):
        add_signed(z + (j + 1) * run_bytes, z + LANES * run_bytes + 8, spare[j])


cdef inline void join_halves(double *data, Py_ssize_t points, int bits, limb *spare,
                             int64_t *carries) noexcept nogil:
    cdef Py_ssize_t run_bytes = join_runs(data, TILE_WIDTH, points, bits, spare)
    cdef uint8_t *z = <uint8_t *>data
    cdef int half, j
    for half in range(2):
        carries[half] = 0
        for j in range(half * (LANES // 2), (half + 1) * (LANES // 2)):
            carries[half] = add_signed(z + j * run_bytes, z + (j + 1) * run_bytes, carries[half])
            carries[half] += <int64_t>spare[j]
