"""Lehmer's algorithm: each linear pass applies the steps that the top two limbs predict, about 60
bits of progress. Where they predict none, the quotient is large, and one division takes it.
"""
from _mparith.kernels cimport kernels
from _mparith.kernels.table cimport WordMatrix


cdef Status division_step(Context *context, Pair *pair, Matrix *m, Py_ssize_t floor,
                          bint *moved) noexcept nogil:
    # Take the largest multiple of the smaller number that leaves the larger at least B**floor.
    cdef int order = compare_n(pair.value[0], pair.value[1], pair.n), reduced = order < 0
    cdef limb *x = pair.value[reduced]
    cdef limb *d = pair.value[1 - reduced]
    cdef Py_ssize_t dn = trimmed(d, pair.n), qn = pair.n - dn + 1
    cdef limb carry
    moved[0] = False
    if dn <= floor or not order or dn == 1 == d[0] and pair.n > 1:
        return OK
    cdef Mark mark = context.scratch
    cdef limb *q = take(context, qn)
    if not q or divide(context, q, x, x, pair.n, d, dn):
        return FAILED
    clear(x + dn, pair.n - dn)
    if trimmed(x, dn) <= floor:
        sub_1(q, q, qn, 1)
        carry = add_n(x, x, d, dn)
        if carry:
            x[dn] = carry
    qn = trimmed(q, qn)
    moved[0] = qn != 0
    if qn and append_quotient(context, m, reduced, q, qn):
        return FAILED
    release(context, mark)
    return OK


cdef Status lehmer(Context *context, Pair *pair, Matrix *m, Py_ssize_t floor,
                   Py_ssize_t target) noexcept nogil:
    cdef limb *a = pair.value[0]
    cdef limb *b = pair.value[1]
    cdef WordMatrix w
    cdef bint moved = True
    while moved and pair.n > max(target, floor):
        if charge(context, 400 + 5 * (pair.n + m.n)):
            return FAILED
        if pair.n == 1 and a[0] and b[0] and (a[0] | b[0]) >> 63 == 0:
            w, a[0] = finish_words(a[0], b[0])
            b[0] = a[0]
            append_words(m, &w)
            break
        w = predict(a, b, pair.n, floor) if pair.n > 1 else reduce_words(a[0], b[0], 2)
        if w.m01 | w.m10:
            kernels.undo_matrix(a, b, pair.n, &w)
            append_words(m, &w)
        elif division_step(context, pair, m, floor, &moved):
            return FAILED
        trim_pair(pair)
    return OK
