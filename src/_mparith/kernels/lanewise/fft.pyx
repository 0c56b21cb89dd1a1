"""The complex FFT, depth first, with the pointwise product done in the leaves.

There is no bit reversal: the spectrum's order matters only in that both operands share it.
"""
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy

from _mparith.bits.word cimport limb
from _mparith.kernels.butterflies cimport Complex, dft, inverse_dft, times, times_conjugate
from _mparith.kernels.fft_table cimport ODD_CONSTANTS, FftKernels, pass_radix, twiddle_room
from _mparith.kernels.lanes cimport LANES, splat_word, store_words, vword
from _mparith.kernels.reals cimport (
    FieldReader, bits_of, field_reader, mul_add_real, read_balanced, real_of, splat_real, transpose,
    vreal,
)


cdef enum Job:
    FORWARD
    MULTIPLY
    SQUARE


cdef inline void butterfly(Complex *v, int radix, const Complex *w, const double *odd_roots,
                           bint inverse) noexcept nogil:
    cdef int j
    if inverse:
        inverse_dft(v, radix, odd_roots)
    for j in range(1, radix):
        v[j] = times_conjugate(v[j], w[j - 1]) if inverse else times(v[j], w[j - 1])
    if not inverse:
        dft(v, radix, odd_roots)


cdef inline void broadcast(Complex *w, int radix, const double *twiddles) noexcept nogil:
    cdef int j
    for j in range(radix - 1):
        w[j] = Complex(splat_real(twiddles[2 * j]), splat_real(twiddles[2 * j + 1]))


cdef inline void fixed_pass(Complex *data, Py_ssize_t stride, int radix, const double *twiddles,
                            bint inverse) noexcept nogil:
    cdef Complex v[8]
    cdef Complex w[7]
    cdef double odd_roots[12]
    cdef Py_ssize_t i
    cdef int j
    broadcast(w, radix, twiddles)
    if radix & 1:  # only the first pass is odd, and its constants come just before it
        memcpy(odd_roots, twiddles - <int>ODD_CONSTANTS, sizeof(odd_roots))
    for i in range(stride):
        for j in range(radix):
            v[j] = data[i + j * stride]
        butterfly(v, radix, w, odd_roots, inverse)
        for j in range(radix):
            data[i + j * stride] = v[j]


cdef inline void any_pass(Complex *data, Py_ssize_t stride, int radix, const double *twiddles,
                          bint inverse) noexcept nogil:
    if radix == 4:
        fixed_pass(data, stride, 4, twiddles, inverse)
    elif radix == 2:
        fixed_pass(data, stride, 2, twiddles, inverse)
    elif radix == 8 and LANES == 8:
        fixed_pass(data, stride, 8, twiddles, inverse)
    elif radix == 3:
        fixed_pass(data, stride, 3, twiddles, inverse)
    elif radix == 5:
        fixed_pass(data, stride, 5, twiddles, inverse)
    else:
        fixed_pass(data, stride, 7, twiddles, inverse)


cdef inline void transpose_points(Complex *v) noexcept nogil:
    cdef vreal re[LANES]
    cdef vreal im[LANES]
    cdef int j
    for j in range(LANES):
        re[j], im[j] = v[j].re, v[j].im
    transpose(re)
    transpose(im)
    for j in range(LANES):
        v[j] = Complex(re[j], im[j])


cdef inline const double *leaves(Job job, Complex *data, const Complex *other, size_t vectors,
                                 const double *twiddles) noexcept nogil:
    cdef Complex v[8]
    cdef Complex w[7]
    cdef const Complex *lane_twiddles
    cdef int j
    cdef const Complex *stop = data + vectors
    while data != stop:
        lane_twiddles = <const Complex *>(twiddles + twiddle_room(LANES))
        for j in range(LANES):
            v[j] = data[j]
        broadcast(w, LANES, twiddles)
        butterfly(v, LANES, w, NULL, False)
        transpose_points(v)
        butterfly(v, LANES, lane_twiddles, NULL, False)
        if job != FORWARD:
            for j in range(LANES):
                v[j] = times(v[j], v[j] if job == SQUARE else other[j])
            butterfly(v, LANES, lane_twiddles, NULL, True)
            transpose_points(v)
            butterfly(v, LANES, w, NULL, True)
        for j in range(LANES):
            data[j] = v[j]
        data, other = data + <int>LANES, other + <int>LANES
        twiddles = <const double *>(lane_twiddles + <int>LANES - 1)
    return twiddles


cdef const double *any_leaves(Job job, Complex *data, const Complex *other, size_t vectors,
                              const double *twiddles) noexcept nogil:
    if job == FORWARD:
        return leaves(FORWARD, data, other, vectors, twiddles)
    if job == SQUARE:
        return leaves(SQUARE, data, other, vectors, twiddles)
    return leaves(MULTIPLY, data, other, vectors, twiddles)


cdef const double *descend(Job job, Complex *data, const Complex *other, size_t vectors,
                           const double *twiddles) noexcept nogil:
    # Returns the twiddles of the next block.
    if vectors == LANES:
        return any_leaves(job, data, other, vectors, twiddles)
    cdef int k, radix = pass_radix(vectors * LANES, LANES)
    cdef size_t stride = vectors >> 2 if radix == 4 else vectors // radix
    cdef const double *below = twiddles + twiddle_room(radix)
    any_pass(data, stride, radix, twiddles, False)
    if stride == LANES:
        below = any_leaves(job, data, other, vectors, below)
    else:
        for k in range(radix):
            below = descend(job, data + k * stride, other + k * stride, stride, below)
    if job != FORWARD:
        any_pass(data, stride, radix, twiddles, True)
    return below


cdef void forward(double *data, Py_ssize_t n, const double *twiddles) noexcept nogil:
    descend(FORWARD, <Complex *>data, <Complex *>data, n // LANES, twiddles + <int>ODD_CONSTANTS)


cdef void convolve(double *data, const double *other, Py_ssize_t n,
                   const double *twiddles) noexcept nogil:
    descend(MULTIPLY if other else SQUARE, <Complex *>data, <Complex *>(other or data), n // LANES,
            twiddles + <int>ODD_CONSTANTS)


cdef void split(double *data, Py_ssize_t n, const uint8_t *source, Py_ssize_t groups,
                int bits) noexcept nogil:
    # A field whose top bit is set counts as negative, and the next field makes up for it. So no
    # carry runs, and digits are at most 2**(bits - 1) in magnitude.
    cdef FieldReader reader = field_reader(bits)
    cdef Py_ssize_t i, count
    cdef vreal *target
    cdef int part
    for part in range(2):
        target, count = <vreal *>data + part, min(groups, n // 8)
        for i in range(count):
            read_balanced(target + i * (16 // LANES), source + i * bits, &reader)
        for i in range(count * (8 // LANES), n // LANES):
            target[2 * i] = splat_real(0)
        source, groups = source + count * bits, groups - count


cdef inline void add_signed(uint8_t *z, const uint8_t *stop, int64_t addend) noexcept nogil:
    cdef limb word, total
    while addend and z < stop:
        memcpy(&word, z, 8)
        total = word + <limb>addend
        memcpy(z, &total, 8)
        addend = (addend >> 63) + (total < word)
        z += 8


cdef void join(double *data, Py_ssize_t n, int bits, limb *spare) noexcept nogil:
    # Each lane carries through its own run of the digits, and the runs are stitched at the end.
    #
    # Adding a double near 1.5 * 2**52 rounds a value, and leaves it in the low bits. The bits of
    # this one are bias * (2**bits - 1); so if a carry holds `bias` extra, the sum holds
    # bias * 2**bits, and the next carry holds `bias` again. Nothing is ever negative.
    cdef limb mask = (<limb>1 << bits) - 1, bias = <limb>0x4338000000000000ULL // mask
    cdef vreal rounder = real_of(splat_word(bias * mask)), scale = splat_real(1.0 / n)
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
    store_words(z + LANES * run_bytes, splat_word(0))
    store_words(spare, carry - splat_word(bias))
    for j in range(LANES):
        add_signed(z + (j + 1) * run_bytes, z + LANES * run_bytes + 8, spare[j])


cdef FftKernels kernels = FftKernels(LANES, split, forward, convolve, join)
table = PyCapsule_New(&kernels, NULL, NULL)
