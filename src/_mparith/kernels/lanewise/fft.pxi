"""The complex FFT, depth first, with the pointwise product done in the leaves.

There is no bit reversal: the spectrum's order matters only in that both operands share it.
"""
from cpython.pycapsule cimport PyCapsule_New
from libc.string cimport memcpy

from _mparith.bits.contract cimport prefetch
from _mparith.kernels.butterflies cimport Complex, dft, inverse_dft, times, times_conjugate
from _mparith.kernels.fft_digits cimport join, join_halves, split
from _mparith.kernels.fft_table cimport (
    ODD_CONSTANTS, ROW_POINTS, ROW_STRIDE, TILE_WIDTH, TWIST_STEP, FftKernels, pass_radix,
    twiddle_room,
)
from _mparith.kernels.lanes cimport LANES
from _mparith.kernels.reals cimport splat_real, transpose, vreal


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


cdef inline void fetch(const Complex *point, Py_ssize_t ahead) noexcept nogil:
    # Arithmetic on this part of a matrix hides the wait for the next.
    prefetch(<const double *>point + 2 * ahead)
    if LANES == 8:
        prefetch(<const double *>point + 2 * ahead + 8)


cdef inline void fixed_pass(Complex *data, Py_ssize_t stride, Py_ssize_t width, int radix,
                            const double *twiddles, bint inverse, bint fetches) noexcept nogil:
    # On the first `width` vectors of each part.
    cdef Complex v[8]
    cdef Complex w[7]
    cdef double odd_roots[12]
    cdef Py_ssize_t i
    cdef int j
    broadcast(w, radix, twiddles)
    if radix & 1:  # only the first pass is odd, and its constants come just before it
        memcpy(odd_roots, twiddles - <int>ODD_CONSTANTS, sizeof(odd_roots))
    for i in range(width):
        for j in range(radix):
            v[j] = data[i + j * stride]
            if fetches:
                fetch(data + i + j * stride, TILE_WIDTH)
        butterfly(v, radix, w, odd_roots, inverse)
        for j in range(radix):
            data[i + j * stride] = v[j]


cdef inline void any_pass(Complex *data, Py_ssize_t stride, Py_ssize_t width, int radix,
                          const double *twiddles, bint inverse, bint fetches) noexcept nogil:
    if radix == 4:
        fixed_pass(data, stride, width, 4, twiddles, inverse, fetches)
    elif radix == 2:
        fixed_pass(data, stride, width, 2, twiddles, inverse, fetches)
    elif radix == 8 and LANES == 8:
        fixed_pass(data, stride, width, 8, twiddles, inverse, fetches)
    elif radix == 3:
        fixed_pass(data, stride, width, 3, twiddles, inverse, fetches)
    elif radix == 5:
        fixed_pass(data, stride, width, 5, twiddles, inverse, fetches)
    else:
        fixed_pass(data, stride, width, 7, twiddles, inverse, fetches)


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
                                 const double *twiddles, Py_ssize_t ahead) noexcept nogil:
    cdef Complex v[8]
    cdef Complex w[7]
    cdef const Complex *lane_twiddles
    cdef int j
    cdef const Complex *stop = data + vectors
    while data != stop:
        lane_twiddles = <const Complex *>(twiddles + twiddle_room(LANES))
        for j in range(LANES):
            v[j] = data[j]
            fetch(data + j, ahead)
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
                              const double *twiddles, Py_ssize_t ahead) noexcept nogil:
    if job == FORWARD:
        return leaves(FORWARD, data, other, vectors, twiddles, ahead)
    if job == SQUARE:
        return leaves(SQUARE, data, other, vectors, twiddles, ahead)
    return leaves(MULTIPLY, data, other, vectors, twiddles, ahead)


cdef const double *descend(Job job, Complex *data, const Complex *other, size_t vectors,
                           const double *twiddles, Py_ssize_t ahead) noexcept nogil:
    # Returns the twiddles of the next block.
    if vectors == LANES:
        return any_leaves(job, data, other, vectors, twiddles, ahead)
    cdef int k, radix = pass_radix(vectors // LANES, LANES)
    cdef size_t stride = vectors >> 2 if radix == 4 else vectors // radix
    cdef const double *below = twiddles + twiddle_room(radix)
    any_pass(data, stride, stride, radix, twiddles, False, False)
    if stride == LANES:
        below = any_leaves(job, data, other, vectors, below, ahead)
    else:
        for k in range(radix):
            below = descend(job, data + k * stride, other + k * stride, stride, below, ahead)
    if job != FORWARD:
        any_pass(data, stride, stride, radix, twiddles, True, False)
    return below


cdef void forward(double *data, Py_ssize_t n, const double *twiddles,
                  Py_ssize_t ahead) noexcept nogil:
    descend(FORWARD, <Complex *>data, <Complex *>data, n // LANES, twiddles + <int>ODD_CONSTANTS,
            ahead)


cdef void convolve(double *data, const double *other, Py_ssize_t n, const double *twiddles,
                   Py_ssize_t ahead) noexcept nogil:
    descend(MULTIPLY if other else SQUARE, <Complex *>data, <Complex *>(other or data), n // LANES,
            twiddles + <int>ODD_CONSTANTS, ahead)


cdef const double *descend_tile(Complex *data, size_t rows, const double *twiddles,
                                bint inverse) noexcept nogil:
    # Returns the twiddles of the next block.
    cdef int k, radix = pass_radix(rows, LANES)
    cdef size_t row, part = rows // radix, step = ROW_STRIDE // LANES
    cdef const double *below = twiddles + twiddle_room(radix)
    for row in range(0 if inverse else part):
        any_pass(data + row * step, part * step, TILE_WIDTH // LANES, radix, twiddles, False,
                 part == 1)
    for k in range(radix if part > 1 else 0):
        below = descend_tile(data + k * part * step, part, below, inverse)
    for row in range(part if inverse else 0):
        any_pass(data + row * step, part * step, TILE_WIDTH // LANES, radix, twiddles, True,
                 part == 1)
    return below


cdef void transform_tile(double *data, Py_ssize_t rows, const double *twiddles,
                         bint inverse) noexcept nogil:
    descend_tile(<Complex *>data, rows, twiddles + <int>ODD_CONSTANTS, inverse)


cdef void twist_row(double *data, const double *twist, bint inverse) noexcept nogil:
    cdef const Complex *fine = <const Complex *>twist
    cdef Complex *points = <Complex *>data
    cdef Complex coarse, w
    cdef int i, j
    for i in range(ROW_POINTS // TWIST_STEP):
        broadcast(&coarse, 2, twist + 2 * (TWIST_STEP + i))
        for j in range(TWIST_STEP // LANES):
            w = times(fine[j], coarse)
            points[j] = times_conjugate(points[j], w) if inverse else times(points[j], w)
        points += TWIST_STEP // LANES


cdef FftKernels fft_kernels = FftKernels(LANES, split, forward, convolve, join, transform_tile,
                                         twist_row, join_halves)
fft_table = PyCapsule_New(&fft_kernels, NULL, NULL)
