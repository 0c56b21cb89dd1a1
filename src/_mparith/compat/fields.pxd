"""Runs of bits in a number, as if in two's complement of unlimited width."""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb
from _mparith.integer cimport View


cdef struct Span:
    # The positions start + i * step, for 0 <= i < count. None is negative.
    int64_t start
    int64_t step
    int64_t count

cdef struct Source:
    # The bits of x, inverted where `flip` is all ones.
    View x
    Py_ssize_t lowest  # lowest_limb(x)
    limb flip

# The positions that a slice picks among so many.
cdef Span span_of(object index, int64_t bits) except *
# The position that an index means in a number of that many bits. It is negative if out of range.
cdef int64_t position_of(object index, int64_t bits) except? -1

# x[index] for an mpz.
cdef object subscript(View x, object index)
# 2**count - 1.
cdef object ones(limb count)

# Put bits first to last - 1 of the source in their places in the span, which z must reach.
# Needs `first` to be a multiple of 64.
cdef void scatter(limb *z, Span span, Source *source, int64_t first, int64_t last) noexcept
# x with the span's bits taken from y. If it has grown, it has room to grow more.
cdef object with_bits(View x, Span span, View y)


cdef inline int64_t top_of_span(Span span) noexcept:
    # Needs count > 0.
    return max(span.start, span.start + (span.count - 1) * span.step)
