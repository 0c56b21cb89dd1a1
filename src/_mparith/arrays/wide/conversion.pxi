"""From one format to another, for casts and for the operands of a loop."""
from libc.string cimport memmove

from _mparith.arrays.formats cimport WIDEST, Format, load, order_of, sign_of, store
from _mparith.bits.word cimport limb
from _mparith.integer cimport View, length
from _mparith.limbs cimport (
    FAILED, OK, Context, Status, copy_padded, divide_by, negate, sub_n, trimmed,
)


cdef struct Run:
    # Items at even steps.
    char *data
    Py_ssize_t stride


cdef inline limb *item_of(Run run, Py_ssize_t i) noexcept nogil:
    return <limb *>(run.data + i * run.stride)


cdef inline Run dense(limb *items, Py_ssize_t n) noexcept nogil:
    return Run(<char *>items, 8 * n)


cdef inline void move_item(limb *z, const limb *x, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t j
    for j in range(n):
        z[j] = x[j]


cdef void copy_items(Run z, Run x, Py_ssize_t count, Py_ssize_t n) noexcept nogil:
    # Neither need be aligned.
    cdef Py_ssize_t i
    if z.stride == 8 * n == x.stride:
        memmove(z.data, x.data, 8 * n * count)
        return
    for i in range(count):
        if n == 1:
            memmove(z.data + i * z.stride, x.data + i * x.stride, 8)
        elif n == 2:
            memmove(z.data + i * z.stride, x.data + i * x.stride, 16)
        elif n == 4:
            memmove(z.data + i * z.stride, x.data + i * x.stride, 32)
        else:
            memmove(z.data + i * z.stride, x.data + i * x.stride, 8 * n)


cdef Py_ssize_t resize_items(const Format *target, Run z, const Format *source, Run x,
                             Py_ssize_t count) noexcept nogil:
    # Between formats of integers. Returns how many were done before one that does not fit.
    cdef Py_ssize_t i, j, n = target.n, shared = min(n, source.n)
    cdef const limb *item
    cdef limb sign, lost
    for i in range(count):
        item = item_of(x, i)
        sign = sign_of(item, source.n, source.is_signed)
        lost = sign ^ sign_of(item, n, target.is_signed) if n == shared else sign * (not target.is_signed)
        for j in range(shared, source.n):
            lost |= item[j] ^ sign
        if lost:
            return i
        move_item(item_of(z, i), item, shared)
        for j in range(shared, n):
            item_of(z, i)[j] = sign
    return count


cdef Status store_reduced(Context *context, const Format *format, limb *z, View x) noexcept nogil:
    cdef const Residues *residues = format.residues
    cdef Py_ssize_t n = format.n
    if residues.binary:
        copy_padded(z, n, x.limbs, min(length(x), n))
        if x.size < 0:
            negate(z, z, n)
        z[n - 1] &= residues.top_mask
        return OK
    if order_of(View(x.limbs, length(x)), residues.m) < 0:
        store(format, z, View(x.limbs, length(x)))
    elif divide_by(context, NULL, z, x.limbs, length(x), residues.divisor):
        return FAILED
    if x.size < 0 and trimmed(z, n):
        sub_n(z, residues.m.limbs, z, n)
    return OK


cdef Py_ssize_t convert_items(Context *context, const Format *target, Run z, const Format *source,
                              Run x, Py_ssize_t count) noexcept nogil:
    # As `resize_items`, but to residues too, which all fit. Returns -1 if the context fails.
    cdef limb room[WIDEST]
    cdef Py_ssize_t i
    if not target.residues:
        return resize_items(target, z, source, x, count)
    for i in range(count):
        if store_reduced(context, target, item_of(z, i), load(source, item_of(x, i), room)):
            return -1
    return count
