from _mparith.bits.contract cimport require
from _mparith.bits.word cimport word_bits


cdef enum:
    CALL_OVERHEAD = 200  # of one transform, in the units of `cost`
    SHORTEST_PIECE = 3  # a long operand is cut for a transform of this many times the short one,
    LONGEST_PIECE = 12  # up to this many
    OVERHANG_SHARE = 8  # a product may exceed its transform by its length over this


cdef void plan_transform(Transform *transform, Py_ssize_t limbs, Py_ssize_t shorter,
                         bint wraps) noexcept nogil:
    transform.fft = fft_plan(limbs, wraps) if limbs < thresholds.ntt_product else NULL
    if transform.fft:
        transform.limbs = transform.fft.limbs
    else:
        transform.ntt = ntt_plan(limbs, shorter)
        transform.limbs = transform.ntt.limbs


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
    # Of one transform, roughly. A limb of the NTT costs as much as four points of the FFT.
    cdef Py_ssize_t points = transform.fft.points if transform.fft else 4 * transform.limbs
    return points * (word_bits(points) + 4) + 8 * CALL_OVERHEAD


cdef Py_ssize_t plan_pieces(Transform *best, Py_ssize_t xn, Py_ssize_t yn) noexcept nogil:
    # Returns the length of a piece of x. Each costs two transforms, and y one.
    plan_transform(best, xn + yn, yn, False)
    cdef double least = 3 * cost(best), total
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


cdef bint plan_overhang(Transform *best, Py_ssize_t xn, Py_ssize_t yn) noexcept nogil:
    # Change to a transform shorter than the product, if that and a low product cost less.
    cdef Transform shorter
    cdef Py_ssize_t total = xn + yn, least = total - min(total // OVERHANG_SHARE, yn - 1)
    plan_transform(&shorter, least, yn, False)
    if shorter.fft and shorter.fft.reach < total:
        plan_transform(&shorter, least, yn, True)
    cdef Py_ssize_t k = shorter.limbs
    if k >= total or cost(&shorter) * (k + 1.65 * (total - k)) > cost(best) * k:
        return False
    best[0] = shorter
    return True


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
    cdef Py_ssize_t piece = plan_pieces(&transform, xn, yn), done = 0, n
    if piece >= xn:
        if plan_overhang(&transform, xn, yn):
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
