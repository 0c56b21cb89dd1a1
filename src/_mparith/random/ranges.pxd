"""Uniform draws from ranges of any size.

Arguments are anything with __index__, and are checked before a word is taken. A draw is an int,
unless an argument is of one of our kinds.
"""
from libc.stdint cimport int64_t


cdef object below(Source source, object n)
cdef object between(Source source, object start, object stop, bint endpoint)
cdef object stepped(Source source, object start, object stop, object step)
cdef object random_bits(Source source, object count)

# The length of range(start, stop, step), if positive, and its member at an index. The arguments are
# exact, and the step is not 0. Long ones cost no more than a product.
cdef object length_of(object start, object stop, object step)
cdef object member_at(object start, object step, object index)

# The bits in the longest member of a range that is not empty, or up to two fewer.
cdef int64_t member_bits(object start, object stop, object step) except -1

# Whether x is an int whose own products and quotients are slow, and deaf to signals.
cdef bint is_long_int(object x) noexcept

# x as exactly an int or exactly a kind, so that arithmetic on it runs no code of the caller's.
cdef object exact_integer(object x)
