"""Words one at a time, for loops that do not know how many they will need.

A reader takes ahead only what its user has promised to read, so a bulk draw leaves the source just
where single draws would.
"""
from _mparith.bits.contract cimport likely, unlikely
from _mparith.bits.word cimport limb, mul64, rem64


cdef enum:
    READER_WORDS = 992

cdef struct Reader:
    Feed feed
    Py_ssize_t later  # words that are sure to be read after the present draw
    Py_ssize_t start, stop  # words[start:stop] are unread
    limb words[READER_WORDS]

# Needs no word unread. The present draw is sure to read `soon` more.
cdef int refill(Reader *reader, Py_ssize_t soon) except -1 nogil

# z[:n + 1] = below(bound[:n]), for a trimmed bound that is not 0.
cdef int read_below_wide(Reader *reader, limb *z, const limb *bound, Py_ssize_t n) except -1 nogil

# digits * B + the next word. The feed is closed before any object is touched.
cdef object extended(Reader *reader, object digits)


cdef inline void open_reader(Reader *reader, Source source, Py_ssize_t steps) noexcept:
    open_feed(&reader.feed, source, steps)
    reader.later = reader.start = reader.stop = 0


cdef inline limb read_word(Reader *reader) except? MAYBE_RAISED nogil:
    if unlikely(reader.start == reader.stop):
        refill(reader, 1)
    reader.start += 1
    return reader.words[reader.start - 1]


cdef inline limb read_below(Reader *reader, limb n) except? MAYBE_RAISED nogil:
    # uint64n, from a reader.
    cdef limb hi, lo
    if n & (n - 1) == 0:
        return read_word(reader) & (n - 1)
    while True:
        hi, lo = mul64(read_word(reader), n)
        if likely(lo >= n) or lo >= rem64(1, 0, n):
            return hi
