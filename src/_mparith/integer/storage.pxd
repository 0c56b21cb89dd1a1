"""Making and freeing Integers.

A *kind* is Integer or a sibling type: one that shares its layout, slots and deallocator.
Operations take the kind of their result. A result is made by `allocate`, filled, and `finish`ed.
"""
from cpython.object cimport PyObject

from _mparith.bits.contract cimport likely, unlikely
from _mparith.bits.word cimport limb
from _mparith.limbs cimport trimmed
from _mparith.python cimport copy_bytes
from _mparith.python.types cimport POOLING, revive, steal, type_of


cdef enum:
    POOLS = 64  # pool i keeps dead objects with room for 4 * i + 3 limbs
    POOL_DEPTH = 15

cdef struct Pool:
    Py_ssize_t count
    Number *newest  # each links to the next through its first limb

cdef Pool pools[POOLS]
cdef Kind *integer_kind

cdef Number *allocate_fresh(Kind *kind, Py_ssize_t n) except NULL
cdef void deallocate(PyObject *number) noexcept
cdef object finish_slowly(object z)


cdef inline bint is_exact(object x) noexcept:
    # Whether x's type is a kind, as opposed to a subclass written in Python, or foreign.
    return type_of(x).tp_dealloc == deallocate


cdef inline Kind *kind_of(object x) noexcept:
    # The kind that x's type is or derives from, or NULL.
    cdef Kind *kind = type_of(x)
    while kind and kind.tp_dealloc != deallocate:
        kind = kind.tp_base
    return kind


cdef inline Number *allocate_number(Kind *kind, Py_ssize_t n) except NULL:
    cdef Pool *pool
    cdef Number *number
    if POOLING and likely(<size_t>n < 4 * POOLS):
        pool = &pools[n >> 2]
        number = pool.newest
        if likely(number != NULL):
            pool.newest = <Number *>number.limbs[0]
            pool.count -= 1
            revive(number, kind)
            number.hash = -1
            return number
    return allocate_fresh(kind, n)


cdef inline object allocate(Kind *kind, Py_ssize_t n):
    # Room for at least n limbs, and for no fewer than 3.
    return steal(allocate_number(kind, n))


cdef inline Py_ssize_t set_size(Number *z, Py_ssize_t n, bint negative) noexcept:
    # The top limb is often a carry that did not happen, and a branch could not predict that.
    n -= n > 0 and z.limbs[n - 1] == 0
    if unlikely(n < 2 or z.limbs[n - 1] == 0):
        n = trimmed(z.limbs, n)
    if n < 2:
        z.limbs[1] = z.limbs[n] = 0
    z.size = -n if negative else n
    return n


cdef inline object finish(object z, Py_ssize_t n, bint negative):
    # Trim the n limbs written to z, enforce the size limit, and shed room if most is unused.
    n = set_size(number_of(z), n, negative)
    if may_exceed_limit(n) or number_of(z).capacity > 2 * n + 16:
        return finish_slowly(z)
    return z


cdef inline object finish_trimmed(Number *z, Py_ssize_t n, bint negative):
    # As `finish`, for limbs that are in their final form. Takes over the reference to z.
    z.size = -n if negative else n
    if may_exceed_limit(n):
        return finish_slowly(steal(z))
    return steal(z)


cdef inline object from_limbs(Kind *kind, limb top, limb hi, limb lo, bint negative):
    cdef Number *z = allocate_number(kind, 3)
    z.limbs[0], z.limbs[1], z.limbs[2] = lo, hi, top
    return finish_trimmed(z, (top != 0) + (top | hi != 0) + (top | hi | lo != 0), negative)


cdef inline object from_word(Kind *kind, limb value, bint negative):
    return from_limbs(kind, 0, 0, value, negative)


cdef inline object from_view(Kind *kind, View x):
    z = allocate(kind, length(x))
    copy_bytes(limbs_of(z), x.limbs, length(x) * sizeof(limb))
    return finish(z, length(x), x.size < 0)


cdef inline object within_limit(object z):
    # For a result that was made while the size limit was lifted.
    return finish_slowly(z) if may_exceed_limit(length(view_of(z))) else z
