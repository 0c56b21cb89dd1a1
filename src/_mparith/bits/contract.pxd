"""Contract checks, which only the checked build compiles, and hints to the compiler."""
from libc.stdint cimport uint64_t


cdef extern from * nogil:
    """
    #if MPARITH_CHECKED
    #include <stdio.h>
    #include <stdlib.h>
    #define mparith_require(holds) \
        ((holds) ? (void)0 : (fprintf(stderr, "broken contract in %s, %s:%d\\n", __func__, \
                                      __FILE__, __LINE__), abort()))
    #else
    #define mparith_require(holds) ((void)0)
    #endif
    #define stay_scalar() __asm__ volatile("")
    """
    const bint CHECKED "MPARITH_CHECKED"
    void require "mparith_require"(bint holds)
    bint likely(bint condition)
    bint unlikely(bint condition)
    # For a short loop, where the set-up of the compiler's own vector code costs more than it saves.
    void stay_scalar()
    void prefetch "__builtin_prefetch"(const void *address)  # any address; it never faults


cdef inline bint disjoint(const uint64_t *x, Py_ssize_t xn, const uint64_t *y,
                          Py_ssize_t yn) noexcept nogil:
    return xn == 0 or yn == 0 or x + xn <= y or y + yn <= x


cdef inline bint is_positive(const uint64_t *x, Py_ssize_t n) noexcept nogil:
    # Whether x[:n] is trimmed and not zero.
    return n >= 1 and x[n - 1] != 0
