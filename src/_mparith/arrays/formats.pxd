"""How the items of our dtypes lie in memory: n limbs, lowest first, aligned as limbs are.

A signed item is in two's complement. A residue is the least one, though a view of other memory may
break that, and must then do no harm.
"""
from cpython.object cimport PyObject

from _mparith.bits.word cimport add64, limb
from _mparith.integer cimport View, length
from _mparith.kernels.item_table cimport ItemModulus
from _mparith.limbs cimport Divisor, Repeated, Ring, compare_n
from _mparith.python.dtypes cimport Descr, format_in


cdef enum:
    NARROWEST = 2  # limbs, in a public dtype; NumPy's own integers are taken in as one
    WIDEST = 256

cdef struct Residues:
    View m  # a limb longer than an item, if it is B**n
    limb top_mask  # of an item's top limb, if m is a power of two
    bint binary  # whether it is
    const Ring *ring
    const Divisor *divisor
    Repeated repeated  # if an item has 2 to REPEATED_LIMBS limbs, and m is no power of two
    ItemModulus lanes
    int shift  # if it has one: what sets the top bit of m,
    limb reciprocal  # and the reciprocal of m so shifted

cdef struct Format:
    Py_ssize_t n
    bint is_signed
    const Residues *residues  # NULL for integers


cdef inline const Format *format_of(PyObject *dtype) noexcept nogil:
    # Valid for as long as the dtype is. NULL if that, which must be NumPy's, is not one of ours.
    cdef const Descr *descr = <const Descr *>dtype
    if descr.kind != c"V" or descr.type != c"W" and descr.type != c"R":
        return NULL
    return <const Format *>format_in(dtype)


cdef inline limb sign_of(const limb *x, Py_ssize_t n, bint is_signed) noexcept nogil:
    # The limbs above an item: all ones if it is negative, else zeros.
    return -(x[n - 1] >> 63 & <limb>is_signed)


cdef inline void copy_signed(limb *z, const limb *x, Py_ssize_t n, limb sign) noexcept nogil:
    # z[:n] = x[:n], negated if `sign` is all ones. z may be x.
    cdef limb carry = sign & 1
    cdef Py_ssize_t i
    for i in range(n):
        z[i], carry = add64(x[i] ^ sign, carry, 0)


cdef inline View load(const Format *format, const limb *x, limb *room) noexcept nogil:
    # An item's value, with its magnitude in room[:n]. It is a copy, as another thread may write to
    # the array, and every algorithm relies on its operands to stay trimmed.
    cdef Py_ssize_t n = format.n
    cdef limb sign = sign_of(x, n, format.is_signed)
    copy_signed(room, x, n, sign)
    while n and not room[n - 1]:
        n -= 1
    return View(room, -n if sign else n)


cdef inline bint fits(const Format *format, View x) noexcept nogil:
    cdef Py_ssize_t i, n = format.n
    if length(x) > n or x.size < 0 and not format.is_signed:
        return False
    if length(x) < n or not format.is_signed or not x.limbs[n - 1] >> 63:
        return True
    for i in range(n - 1):
        if x.limbs[i]:
            return False
    return x.size < 0 and not x.limbs[n - 1] << 1


cdef inline bint store(const Format *format, limb *z, View x) noexcept nogil:
    # Write x to an item, unless it does not fit. This does not reduce a residue.
    cdef limb sign = -<limb>(x.size < 0)
    cdef Py_ssize_t i
    if not fits(format, x):
        return False
    copy_signed(z, x.limbs, length(x), sign)
    for i in range(length(x), format.n):
        z[i] = sign
    return True


cdef inline int order_of(View x, View y) noexcept nogil:
    # The sign of x - y.
    if x.size != y.size:
        return -1 if x.size < y.size else 1
    cdef int order = compare_n(x.limbs, y.limbs, length(x))
    return -order if x.size < 0 else order
