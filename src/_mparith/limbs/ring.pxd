"""Arithmetic modulo m, on elements of n limbs that are below m.

An element is its residue times a unit, fixed for each ring. So equal residues are equal elements,
zero is zero, and an element shares the same factors with m as its residue does.
An output may be any of the inputs. A ring borrows m, lives in scratch, and serves one thread.
"""
from _mparith.bits.word cimport limb
from _mparith.limbs.context cimport Context, Status
from _mparith.limbs.divide cimport Divisor
from _mparith.limbs.linear cimport add_n, compare_n, sub_n


cdef struct Ring:
    const limb *m
    Py_ssize_t n
    limb inverse  # -1 / m mod B where products take Montgomery's reduction; else 0, and they divide
    Divisor divisor
    limb *wide  # 2n limbs, for a product on its way to being reduced

# Tuned for about `products` products. Needs m trimmed and above 1.
cdef Status make_ring(Context *context, Ring *ring, const limb *m, Py_ssize_t n,
                      Py_ssize_t products) noexcept nogil

# A copy of a ring, with scratch of its own, for another thread or another call.
cdef Status share_ring(Context *context, Ring *ring, const Ring *original) noexcept nogil

# z = the element for x[:xn], which may have any length.
cdef Status enter_ring(Context *context, Ring *ring, limb *z, const limb *x,
                       Py_ssize_t xn) noexcept nogil

# z = the residue that the element x stands for.
cdef Status leave_ring(Context *context, Ring *ring, limb *z, const limb *x) noexcept nogil

# z = x * y, as a square if x is y.
cdef Status ring_multiply(Context *context, Ring *ring, limb *z, const limb *x,
                          const limb *y) noexcept nogil


cdef inline void ring_add(const Ring *ring, limb *z, const limb *x, const limb *y) noexcept nogil:
    if add_n(z, x, y, ring.n) or compare_n(z, ring.m, ring.n) >= 0:
        sub_n(z, z, ring.m, ring.n)


cdef inline void ring_subtract(const Ring *ring, limb *z, const limb *x,
                               const limb *y) noexcept nogil:
    if sub_n(z, x, y, ring.n):
        add_n(z, z, ring.m, ring.n)
