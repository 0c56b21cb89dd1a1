"""Fibonacci and Lucas numbers. Each needs `fibonacci_room(n)` limbs in z, and sets its length."""
from _mparith.bits.word cimport limb


cdef Status fibonacci(Context *context, limb *z, Py_ssize_t *zn, limb n) noexcept nogil
cdef Status lucas(Context *context, limb *z, Py_ssize_t *zn, limb n) noexcept nogil


cdef inline Py_ssize_t fibonacci_room(limb n) noexcept nogil:
    # Both are at most phi**n + 1, and phi**92 < B.
    return n // 92 + 3
