"""The greatest common divisor, and a cofactor.

Euclid's algorithm is stopped one step early, at a = b = g. Then b0 = (m10 + m11) * g, so m11 is
the cofactor of a0, already in range.
"""
from _mparith.limbs.cofactors cimport Matrix, open_matrix
from _mparith.limbs.context cimport FAILED, OK, Mark, release, take
from _mparith.limbs.divide cimport remainder
from _mparith.limbs.lehmer cimport Pair, lehmer
from _mparith.limbs.linear cimport copy, copy_padded, trimmed


cdef Status gcd(Context *context, limb *g, Py_ssize_t *gn, limb *s, const limb *a, Py_ssize_t an,
                const limb *b, Py_ssize_t bn) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Matrix m
    cdef Pair pair
    pair.value[0] = take(context, 2 * bn)
    if not pair.value[0] or open_matrix(context, &m, s != NULL, bn):
        return FAILED
    pair.value[1], pair.n = pair.value[0] + bn, bn
    copy(pair.value[1], b, bn)
    if an <= bn:
        copy_padded(pair.value[0], bn, a, an)
    elif remainder(context, pair.value[0], a, an, b, bn):
        return FAILED
    if lehmer(context, &pair, &m, 0, 0):
        return FAILED
    gn[0] = trimmed(pair.value[1], pair.n)
    copy(g, pair.value[1], gn[0])
    if s:
        copy_padded(s, bn, m.entry[1][1], m.n)
    release(context, mark)
    return OK
