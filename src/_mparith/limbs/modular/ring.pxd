"""Arithmetic modulo m: the one interface under powers, primality, square roots and factoring.

An element is its residue times a unit, fixed for each ring, and is below m. So equal residues are
equal elements, zero is zero, and an element shares the same factors with m as its residue does.
An output may be any of the inputs. A ring borrows m, lives in scratch, and serves one thread.

The arithmetic returns no status: after a failure it does nothing useful, and the next `settle`
reports that. So settle in every long loop, and before trusting a result.
"""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb
from _mparith.kernels.batch_table cimport BatchModulus
from _mparith.kernels.digit_table cimport DigitModulus


cdef enum Form:
    WORD  # Montgomery's form in one limb, inline
    PAIR  # and in two
    MONTGOMERY  # and in more, by the `redc` kernel
    DIGITWISE  # and by the digit kernels, which have a unit of their own
    SPECIAL  # plain residues, folded by the shape of m
    BARRETT  # plain residues, reduced by a prepared divisor
    TRUNCATED  # plain residues modulo B**n; only for `mulmod` and `ring_power`
    IN_DIGITS  # DIGITWISE, but staying in digits and below 2m; likewise
    IN_LANES  # a residue in each vector lane; only for `mulmod` and `batches`

cdef struct Ring:
    Context *context
    Status status
    Form form
    const limb *m
    Py_ssize_t n
    Py_ssize_t size  # of an element, in limbs: n, except in digits or lanes
    limb *one  # NULL unless it was asked for
    limb inverse[2]  # 1 / m mod B**n for a word or a pair, and -1 / m mod B for `redc`
    Divisor divisor
    limb *wide  # for a product on its way to being reduced
    Py_ssize_t room  # its length: two elements or more
    DigitModulus digits
    Special special
    int lanes
    BatchModulus spread  # m in every lane

# Tuned for about `products` products. Needs m trimmed and not zero.
cdef Status open_ring(Context *context, Ring *ring, const limb *m, Py_ssize_t n,
                      int64_t products) noexcept nogil
cdef Status open_ring_with_one(Context *context, Ring *ring, const limb *m, Py_ssize_t n,
                               int64_t products) noexcept nogil

# A copy of a ring, with scratch of its own, for another thread or another call.
cdef Status share_ring(Context *context, Ring *ring, const Ring *original) noexcept nogil

# z = the element for x[:xn], and the residue for the element x. Needs 1 <= xn <= n.
cdef Status to_ring(Ring *ring, limb *z, const limb *x, Py_ssize_t xn) noexcept nogil
cdef Status from_ring(Ring *ring, limb *z, const limb *x) noexcept nogil

# `mulmod`, for the forms that are not inline.
cdef Status long_mulmod(Ring *ring, limb *z, const limb *x, const limb *y) noexcept nogil

# divisor[:n] = gcd(x, m). It may be x.
cdef Status common_divisor(Ring *ring, limb *divisor, const limb *x) noexcept nogil

# The same; and if that is 1, x becomes its inverse. Otherwise x is spoiled.
cdef Status try_invert(Ring *ring, limb *divisor, limb *x) noexcept nogil


cdef inline Status settle(Ring *ring, int64_t products) noexcept nogil:
    # Charge for this many products. Long ones also charge for themselves.
    if ring.status == OK:
        ring.status = charge(ring.context, 16 * products * ring.n)
    return ring.status


cdef inline void mulmod(Ring *ring, limb *z, const limb *x, const limb *y) noexcept nogil:
    # As a square if x is y.
    if ring.form == WORD:
        z[0] = word_mulmod(x[0], y[0], ring.m[0], ring.inverse[0])
    elif ring.form == PAIR:
        pair_mulmod(z, x, y, ring.m, ring.inverse)
    elif ring.status or long_mulmod(ring, z, x, y):
        ring.status = FAILED


cdef inline void addmod(const Ring *ring, limb *z, const limb *x, const limb *y) noexcept nogil:
    if ring.n == 1:
        short_addmod(z, x, y, ring.m, 1)
    elif ring.n == 2:
        short_addmod(z, x, y, ring.m, 2)
    elif ring.n == 3:
        short_addmod(z, x, y, ring.m, 3)
    elif ring.n == 4:
        short_addmod(z, x, y, ring.m, 4)
    elif add_n(z, x, y, ring.n) or compare_n(z, ring.m, ring.n) >= 0:
        sub_n(z, z, ring.m, ring.n)


cdef inline void submod(const Ring *ring, limb *z, const limb *x, const limb *y) noexcept nogil:
    if ring.n == 1:
        short_submod(z, x, y, ring.m, 1)
    elif ring.n == 2:
        short_submod(z, x, y, ring.m, 2)
    elif ring.n == 3:
        short_submod(z, x, y, ring.m, 3)
    elif ring.n == 4:
        short_submod(z, x, y, ring.m, 4)
    elif sub_n(z, x, y, ring.n):
        add_n(z, z, ring.m, ring.n)


cdef inline bint same(const Ring *ring, const limb *x, const limb *y) noexcept nogil:
    return compare_n(x, y, ring.n) == 0


# For a divisor, which is a plain number and not an element.

cdef inline bint is_one(const limb *x, Py_ssize_t n) noexcept nogil:
    return x[0] == 1 and trimmed(x, n) == 1


cdef inline void set_one(limb *z, Py_ssize_t n) noexcept nogil:
    clear(z, n)
    z[0] = 1
