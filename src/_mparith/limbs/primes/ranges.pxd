"""The primes of a range of words."""
from _mparith.bits.word cimport limb
from _mparith.limbs cimport Context, Status


# Set just the bits of primes, in words[:window_words(window)], and count them.
cdef Status mark_primes(Context *context, const Window *window, limb *count) noexcept nogil

# z = the numbers whose bits are set, in rising order.
cdef Status list_marked(Context *context, limb *z, const Window *window) noexcept nogil
