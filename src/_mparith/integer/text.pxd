from libc.stdint cimport uint8_t


# x's digits in lower case, after a minus sign if it needs one. Needs 2 <= base <= 36.
cdef str to_text(View x, int base)

# What int(text, base) gives, for a str or an object with a buffer. Needs a base that int takes.
cdef object from_text(Kind *kind, object text, int base)

# The value of digits that are known to be right for the base.
cdef object from_digits(Kind *kind, const uint8_t *start, Py_ssize_t count, int base, bint negative)

# Point `start` and `count` at a str's characters, for as long as the result lives. Other scripts'
# digits and spaces become ASCII ones, and anything else a question mark.
cdef object read_ascii(object text, const uint8_t **start, Py_ssize_t *count)
