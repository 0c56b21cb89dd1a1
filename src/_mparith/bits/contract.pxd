"""Contract checks, which only the checked build compiles, and hints to the compiler."""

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
    """
    const bint CHECKED "MPARITH_CHECKED"
    void require "mparith_require"(bint holds)
    bint likely(bint condition)
    bint unlikely(bint condition)
