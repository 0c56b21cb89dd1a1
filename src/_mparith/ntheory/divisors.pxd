from _mparith.integer.layout cimport View


cdef object gcd_of(View a, View b)
