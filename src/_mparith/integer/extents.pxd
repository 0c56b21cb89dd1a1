"""The size limit, for results that are not one number: padding, and draws of many values."""
from libc.stdint cimport int64_t


cdef inline int require_items(object count, int64_t bits_each) except -1:
    # Raise SizeLimitError if `count` items, an int, are too many. One alone never is.
    if count <= 1:
        return 0
    if count < 1 << 30 and bits_each < 1 << 30:
        return require_bits(<int64_t>count * bits_each)
    return check_limit(count * bits_each)
