from _mparith.random.source cimport Source


cdef class Generator:
    cdef Source words  # never None
    cdef object __weakref__
