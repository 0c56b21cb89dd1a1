from _mparith.integer cimport View


cdef bint is_prime_view(View x) except -1
