from cpython.object cimport PyTypeObject


cdef inline void publish(type cls, const char *name) noexcept:
    # Give an extension type its public dotted name, a literal, which pickles and messages then use.
    (<PyTypeObject *>cls).tp_name = name
