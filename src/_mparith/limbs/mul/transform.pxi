from _mparith.bits.contract cimport require
from _mparith.bits.word cimport trailing_zeros, word_bits


cdef enum:
    CALL_OVERHEAD = 200  # of one transform, in the units of `cost`
    SHORTEST_PIECE = 3  # a long operand is cut for a transform of this many times the short one,
    LONGEST_PIECE = 12  # up to this many
    OVERHANG_SHARE = 8  # a product may exceed its transform by its length over this


cdef inline void plan_either(Transform *transform, Py_ssize_t limbs, Py_ssize_t shorter, bint wraps,
                             Py_ssize_t ntt_from) noexcept nogil:
    transform.fft = fft_plan(limbs, wraps) if limbs < ntt_from else NULL
    if transform.fft:
        transform.limbs = transform.fft.limbs
    else:
        transform.ntt = ntt_plan(limbs, shorter)
        transform.limbs = transform.ntt.limbs


cdef void plan_transform(Transform *transform, Py_ssize_t limbs, Py_ssize_t shorter,
                         bint wraps) noexcept nogil:
    plan_either(transform, limbs, shorter, wraps, thresholds.ntt_product)


cdef const double *prepare(Context *context, const Transform *transform, const limb *y,
                           Py_ssize_t yn) noexcept nogil:
    if transform.fft:
        return fft_prepare(context, transform.fft, y, yn)
    return ntt_prepare(context, &transform.ntt, y, yn)


cdef Status transform_product(Context *context, const Transform *transform, limb *z,
                              const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn,
                              const double *spectrum) noexcept nogil:
    require(xn >= 1 and yn >= 1)
    cdef Py_ssize_t k = transform.limbs
    if transform.fft:
        return fft_multiply(context, transform.fft, z, min(xn + yn, k + 1), x, xn, y, yn, spectrum)
    if xn + yn > k:
        z[k] = 0
    return ntt_multiply(context, &transform.ntt, z, min(xn + yn, k), x, xn, y, yn, spectrum)


cdef inline double cost(const Transform *transform) noexcept nogil:
    # Of one transform, roughly. A limb of the NTT costs as much as 2.5 points of the FFT, or 4 on
    # the portable kernels. The FFT's odd pass costs more than its share of the levels.
    cdef Py_ssize_t points, overhead = 4
    if transform.fft:
        points = transform.fft.points
        overhead += (points >> trailing_zeros(points)) // 2
    else:
        points = transform.limbs * (5 if lanes > 2 else 8) // 2
    return points * (word_bits(points) + overhead) + 8 * CALL_OVERHEAD


cdef double plan_whole(Transform *best, Py_ssize_t xn, Py_ssize_t yn, bint square) noexcept nogil:
    # Returns the cost of each of its transforms. The product overhangs a shorter one, if that and a
    # low product cost less. A square takes half the memory, so the FFT keeps it for longer.
    cdef Py_ssize_t ntt_from = thresholds.ntt_product + square * (thresholds.ntt_product // 2)
    cdef Py_ssize_t total = xn + yn, least = total - min(total // OVERHANG_SHARE, yn - 1)
    cdef Transform shorter
    plan_either(best, total, yn, False, ntt_from)
    plan_either(&shorter, least, yn, False, ntt_from)
    if shorter.fft and shorter.fft.reach < total:
        plan_either(&shorter, least, yn, True, ntt_from)
    cdef Py_ssize_t k = shorter.limbs
    if k >= total or cost(&shorter) * (k + 1.65 * (total - k)) > cost(best) * k:
        return cost(best)
    best[0] = shorter
    return cost(best) * (k + 1.65 * (total - k)) / k


cdef Py_ssize_t plan_pieces(Transform *best, Py_ssize_t xn, Py_ssize_t yn,
                            bint square) noexcept nogil:
    # Returns the length of a piece of x. Each costs two transforms, and y one.
    cdef double least = 3 * plan_whole(best, xn, yn, square), total
    cdef Py_ssize_t piece = xn, limbs = SHORTEST_PIECE * yn
    if best.fft == NULL and xn > LONGEST_PIECE * yn:
        least *= 2  # it would outgrow the cache
    cdef Transform candidate = best[0]
    while limbs < min(xn, LONGEST_PIECE * yn):
        plan_transform(&candidate, limbs, yn, False)
        total = (2 * ((xn - 1) // (candidate.limbs - yn)) + 3) * cost(&candidate)
        if total < least:
            best[0], least, piece = candidate, total, candidate.limbs - yn
        limbs = candidate.limbs + 1
    return piece


cdef Status multiply_with_overhang(Context *context, const Transform *transform, limb *z,
                                   const limb *x, Py_ssize_t xn, const limb *y,
                                   Py_ssize_t yn) noexcept nogil:
    # The product is w + t * (B**k +- 1), for the wrapped product w and some t < B**m. So its low
    # m limbs, which are those of w +- t, give t.
    cdef Py_ssize_t k = transform.limbs, m = xn + yn - k
    if transform_product(context, transform, z, x, xn, y, yn, NULL):
        return FAILED
    cdef Mark mark = context.scratch
    cdef limb *t = take(context, m)
    if not t or mullo(context, t, x, y, m):
        return FAILED
    cdef limb top = z[k]
    if transform.fft:
        sub_n(t, t, z, m)
        add_1(z + k, t, m, top)
        add(z, z, k + m, t, m)
    else:
        sub_n(z + k, z, t, m)
        sub_1(z + k, z + k, m, sub(z, z, k, z + k, m))
    release(context, mark)
    return OK


cdef Status multiply_by_transform(Context *context, limb *z, const limb *x, Py_ssize_t xn,
                                  const limb *y, Py_ssize_t yn) noexcept nogil:
    require(xn >= yn >= 1)
    cdef Transform transform
    cdef Py_ssize_t piece = plan_pieces(&transform, xn, yn, x == y and xn == yn), done = 0, n
    if piece >= xn:
        if transform.limbs < xn + yn:
            return multiply_with_overhang(context, &transform, z, x, xn, y, yn)
        return transform_product(context, &transform, z, x, xn, y, yn, NULL)
    cdef Mark mark = context.scratch
    cdef limb *overlap = take(context, yn)
    cdef const double *spectrum = prepare(context, &transform, y, yn) if overlap else NULL
    if not spectrum:
        return FAILED
    while done < xn:
        n = min(piece, xn - done)
        copy(overlap, z + done, yn if done else 0)
        if transform_product(context, &transform, z + done, x + done, n, y, yn, spectrum):
            return FAILED
        add(z + done, z + done, n + yn, overlap, yn if done else 0)
        done += n
    release(context, mark)
    return OK
