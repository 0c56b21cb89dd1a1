"""Searches for a divisor of one word, with a guess in each lane."""
from _mparith.bits.word cimport limb, trailing_zeros
from _mparith.kernels.factor_table cimport TRIAL_GROUP
from _mparith.kernels.lanes cimport (
    LANES, lanes_below, lanes_equal, load_words, splat_word, store_words, vword,
)
from _mparith.kernels.narrow_lanes cimport square_roots_of
from _mparith.kernels.reals cimport bits_of, real_of, splat_real, vreal


cdef Py_ssize_t first_divisor(limb x, const limb *inverses, const limb *limits, Py_ssize_t i,
                              Py_ssize_t stop) noexcept nogil:
    cdef vword spread = splat_word(x)
    cdef limb misses
    cdef int k
    while i < stop:
        misses = 0
        for k in range(TRIAL_GROUP // LANES):
            misses |= lanes_below(load_words(limits + i + k * LANES),
                                  load_words(inverses + i + k * LANES) * spread) << k * LANES
        if misses != (1 << TRIAL_GROUP) - 1:
            return i + trailing_zeros(~misses)
        i += TRIAL_GROUP
    return -1


cdef limb square_gap(limb x, double root, const double *roots, limb *k, limb stop) noexcept nogil:
    # An integer below 2**52 lies in the low bits of its sum with `whole`.
    cdef vreal whole = splat_real(4503599627370496.0), gap, b
    cdef vword a, low = splat_word((<limb>1 << 52) - 1)
    cdef limb lanes[LANES]
    cdef limb i = k[0]
    cdef unsigned found
    for found in range(LANES):
        lanes[found] = (i + found) * x
    cdef vword multiples = load_words(lanes)
    while i < stop:
        a = bits_of(real_of(load_words(roots + i)) * splat_real(root) + splat_real(0.5) + whole)
        gap = real_of((a * a - multiples) & low | bits_of(whole)) - whole
        b = square_roots_of(gap) + whole
        found = lanes_equal(bits_of((b - whole) * (b - whole)), bits_of(gap))
        if found:
            store_words(lanes, a - bits_of(b))
            k[0] = i + trailing_zeros(found) + 1
            return lanes[trailing_zeros(found)]
        i, multiples = i + LANES, multiples + splat_word(LANES * x)
    k[0] = i
    return 1
