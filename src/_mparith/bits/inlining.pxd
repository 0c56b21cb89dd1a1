"""Make `inline` binding for our own functions, but not for Cython's helpers.

Both are spelt CYTHON_INLINE, and forcing the helpers doubles the time of a build. Cython puts this
block before our functions, and its helpers after the module's own statements. So a module that
cimports this has `end_forced_inlining()` among those statements.
"""

cdef extern from *:
    """
    #pragma push_macro("CYTHON_INLINE")
    #undef CYTHON_INLINE
    #define CYTHON_INLINE inline __attribute__((always_inline))
    #define end_forced_inlining() _Pragma("pop_macro(\\"CYTHON_INLINE\\")")
    """
    void end_forced_inlining()
