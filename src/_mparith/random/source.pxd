"""What every sampler draws from.

Taking words is atomic, so threads never get the same one. It may run other threads and signal
handlers, though, so a sampler must hold no pointer into a list or the like across it.
"""
from _mparith.bits.contract cimport likely, unlikely
from _mparith.bits.word cimport limb


cdef enum:
    MAYBE_RAISED = 0x5EED5EED  # a word like any other, but for a look at the exception state
    STEPS_BETWEEN_PAUSES = 1 << 16

cdef class Source:
    # Whoever holds the GIL may take buffer[used:ready], and count it in `used`.
    cdef const limb *buffer
    cdef Py_ssize_t used, ready

    # The next word. Samplers call next_word, which tries the buffer first.
    cdef limb word(self) except? MAYBE_RAISED
    # Write n words, at any alignment. It cannot be interrupted: take_bytes can.
    cdef int fill(self, void *target, Py_ssize_t n) except -1
    # The state as plain data. Loading works in place, and changes nothing if it raises.
    cdef object save(self)
    cdef int load(self, object state) except -1
    # The object that the user knows this source as.
    cdef object public_form(self)

cdef class SourceHolder:
    # The base of Generator, for the modules that it imports and that take one as an argument.
    cdef Source words  # never None

# Answer signals and let other threads run.
cdef int pause() except -1

# Write the next `count` bytes of the words, lowest first, and drop the rest of the last word.
cdef int take_bytes(Source source, void *target, Py_ssize_t count) except -1

# `value` as a word or as a count. The name is for the error message.
cdef limb as_word(object value, str name) except? MAYBE_RAISED
cdef Py_ssize_t as_count(object value, str name) except -1


cdef inline limb next_word(Source source) except? MAYBE_RAISED:
    if likely(source.used < source.ready):
        source.used += 1
        return source.buffer[source.used - 1]
    return source.word()


cdef inline int pace(Py_ssize_t step) except -1:
    # For loops that count 0, 1, 2 and so on.
    if unlikely((step + 1) & (STEPS_BETWEEN_PAUSES - 1) == 0):
        pause()
    return 0
