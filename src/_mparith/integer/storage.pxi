from cpython.mem cimport PyObject_Free, PyObject_Malloc

from _mparith.bits.contract cimport likely
from _mparith.limbs cimport bit_length, offer_huge_pages
from _mparith.python.types cimport POOLING, PyObject_Init, type_of


cdef Number *allocate_fresh(Kind *kind, Py_ssize_t n) except NULL:
    n = n | 3 if POOLING else max(n, 3)  # no slack where the address sanitizer may be watching
    cdef size_t bytes = NUMBER_HEADER + n * sizeof(limb)
    cdef Number *number = <Number *>PyObject_Malloc(bytes)
    if not number:
        raise MemoryError(f"no memory for an integer of {bytes:,} bytes")
    if n >= 4 * POOLS:
        offer_huge_pages(number, bytes)
    PyObject_Init(<PyObject *>number, kind)
    number.capacity, number.hash = n, -1
    return number


cdef void deallocate(PyObject *dead) noexcept:
    cdef Kind *kind = <Kind *>dead.ob_type
    cdef Number *number = <Number *>dead
    cdef Pool *pool
    if not likely(kind.tp_dealloc == deallocate):
        kind.tp_free(dead)
        return
    if POOLING and likely(number.capacity < 4 * POOLS):
        pool = &pools[number.capacity >> 2]
        if likely(pool.count < POOL_DEPTH):
            number.limbs[0], pool.newest = <limb>pool.newest, number
            pool.count += 1
            return
    PyObject_Free(dead)


cdef object finish_slowly(object z):
    cdef View value = view_of(z)
    require_bits(bit_length(value.limbs, length(value)))
    if number_of(z).capacity > 2 * length(value) + 16:
        return from_view(type_of(z), value)
    return z
