"""The size limit, for a long list of Integers."""


cdef enum:
    UNCOUNTED_OBJECTS = 1 << 16
    BITS_PER_OBJECT = 512


cdef inline object object_bits(object count):
    # What that many take beyond their digits, as far as it counts.
    return BITS_PER_OBJECT * max(count - UNCOUNTED_OBJECTS, 0)
