"""What every sampler draws from.

Taking words is atomic, so threads never get the same one. It may run other threads and signal
handlers, though, so a sampler must hold no pointer into a list or the like across it. In a Python
without the GIL, a critical section on the source stands in for it.
"""
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport likely
from _mparith.bits.word cimport limb
from _mparith.python.threads cimport HAS_GIL


cdef enum:
    MAYBE_RAISED = 0x5EED5EED  # a word like any other, but for a look at the exception state

cdef class Source:
    # Whoever holds the GIL may take buffer[used:ready], and count it in `used`. While `ready`
    # is 0, another thread may be writing `used`.
    cdef const limb *buffer
    cdef Py_ssize_t used, ready
    cdef bint free  # whether holding the GIL is enough to call `steps`

    # The next word. Samplers call next_word, which tries the buffer first.
    cdef limb word(self) except? MAYBE_RAISED
    # Write n words, at any alignment. For many, use a feed.
    cdef int fill(self, void *target, Py_ssize_t n) except -1
    # Take the state for this thread alone, if the source can do without the GIL. `steps` is then
    # `fill`, until `let_go`, which tells whether another thread is known to be waiting.
    cdef bint seize(self) except -1
    cdef void steps(self, char *target, Py_ssize_t n) noexcept nogil
    cdef bint let_go(self) except -1
    # The state as plain data. Loading works in place, and changes nothing if it raises.
    cdef object save(self)
    cdef int load(self, object state) except -1
    # The object that the user knows this source as.
    cdef object public_form(self)

cdef class SourceHolder:
    # The base of Generator, for the modules that it imports and that take one as an argument.
    cdef Source words  # never None

# `value` as a word, or as a count of items that the size limit allows. The name is for the message.
cdef limb as_word(object value, str name) except? MAYBE_RAISED
cdef Py_ssize_t as_count(object value, str name, int64_t bits_each) except -1

# NumPy's `size` as a shape, which the size limit allows.
cdef tuple as_shape(object size, int64_t bits_each)


cdef inline limb next_word(Source source) except? MAYBE_RAISED:
    if HAS_GIL and likely(source.ready) and likely(source.used < source.ready):
        source.used += 1
        return source.buffer[source.used - 1]
    return source.word()
