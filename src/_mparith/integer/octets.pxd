"""Integers as bytes, with the meaning and the exceptions of int.to_bytes and int.from_bytes."""


# The fewest bytes that hold x, in two's complement if it is signed. Zero needs none.
cdef Py_ssize_t bytes_needed(View x, bint is_signed) noexcept

cdef bytes to_bytes(View x, Py_ssize_t count, bint big_endian, bint is_signed)

# `data` is whatever int.from_bytes takes.
cdef object from_bytes(Kind *kind, object data, bint big_endian, bint is_signed)
