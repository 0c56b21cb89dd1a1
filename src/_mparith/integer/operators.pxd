from _mparith.python.types cimport TypeObject


# Set the slots of Python's number protocol, comparison and hashing.
cdef void set_operators(TypeObject *slots) noexcept
