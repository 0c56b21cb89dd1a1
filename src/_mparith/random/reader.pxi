from _mparith.bits.contract cimport likely, unlikely
from _mparith.bits.word cimport funnel_left, limb
from _mparith.limbs cimport bit_length, bits_at, compare


cdef int refill(Reader *reader, Py_ssize_t soon) except -1 nogil:
    cdef Py_ssize_t count = min(soon + reader.later, <Py_ssize_t>READER_WORDS)
    take_words(&reader.feed, reader.words, count)
    reader.start, reader.stop = 0, count
    return 0


cdef int read_below_wide(Reader *reader, limb *z, const limb *bound, Py_ssize_t n) except -1 nogil:
    if n == 1:
        z[0], z[1] = read_below(reader, bound[0]), 0
        return 0
    cdef int64_t tail_bits = bit_length(bound, n) - HEAD_BITS
    cdef Py_ssize_t joint = tail_bits >> 6, tail_words = (tail_bits + 63) >> 6, i
    cdef limb head = bits_at(bound, n, tail_bits), drawn
    cdef int shared = tail_bits & 63
    z[n] = z[joint] = 0
    while True:
        for i in range(tail_words):
            if unlikely(reader.start == reader.stop):
                refill(reader, tail_words - i + 1)
            z[i] = read_word(reader)
        drawn = read_below(reader, head + 1)
        z[joint] = z[joint] & ((<limb>1 << shared) - 1) | drawn << shared
        z[joint + 1] = funnel_left(0, drawn, shared)
        if likely(drawn < head) or compare(z, n, bound, n) < 0:
            return 0


cdef object extended(Reader *reader, object digits):
    cdef limb word = read_word(reader)
    close_feed(&reader.feed)
    return digits << 64 | word
