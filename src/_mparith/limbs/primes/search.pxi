"""Sift a window of odd numbers by small primes, and test what is left, in order."""
from libc.stdint cimport int64_t, uint8_t

from _mparith.bits.contract cimport require


cdef inline void step(limb *z, const limb *x, Py_ssize_t n, limb odds, bint upward) noexcept nogil:
    if upward:
        add_1(z, x, n, 2 * odds)
    else:
        sub_1(z, x, n, 2 * odds)


cdef Status search_window(Context *context, bint *found, limb *x, Py_ssize_t n,
                          bint upward) noexcept nogil:
    # Leave x at the prime, or just past the window. Needs x >= B.
    cdef Mark mark = context.scratch
    cdef int64_t bits = bit_length(x, trimmed(x, n))
    # One in 0.35 * bits odd numbers is prime, so one search in 300 needs a second window. About
    # bits / 30 candidates will be tested.
    cdef size_t i, count = 2 * bits
    cdef limb depth = max(trial_depth(bits, bits / 30.0), <limb>(2 * TINY))
    cdef uint8_t *alive = <uint8_t *>take(context, count // 8 + 1)
    cdef limb *candidate = take(context, n)
    if not alive or not candidate:
        return FAILED
    step(candidate, x, n, 0 if upward else count - 1, False)
    if sift(context, alive, count, candidate, trimmed(candidate, n), depth):
        return FAILED
    for i in range(count):
        if alive[i if upward else count - 1 - i]:
            step(candidate, x, n, i, upward)
            if baillie_psw(context, found, candidate, trimmed(candidate, n)):
                return FAILED
            if found[0]:
                copy(x, candidate, n)
                break
    else:
        step(x, x, n, count, upward)
    release(context, mark)
    return OK


cdef Status seek_prime(Context *context, limb *x, Py_ssize_t n, bint upward) noexcept nogil:
    require(x[0] & 1)
    cdef bint found = False
    cdef limb word = x[0]
    if word < TRIED_WORDS // 2 and trimmed(x, n) == 1:  # the next prime is less than twice that
        while word_has_factor(word, word):
            word = word + 2 if upward else word - 2
        x[0] = word
        return OK
    while not found:
        if trimmed(x, n) > 1:
            if search_window(context, &found, x, n, upward):
                return FAILED
        # Trial division of a word is quicker than setting up a window.
        elif is_prime(context, &found, x, 1):
            return FAILED
        elif not found:
            step(x, x, n, 1, upward)
    return OK
