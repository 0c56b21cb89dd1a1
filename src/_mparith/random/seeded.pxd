"""Sources that compute their words from a state, and that NumPy can borrow."""
from _mparith.bits.word cimport limb
from _mparith.random.source cimport Source


cdef class Seeded(Source):
    # NumPy draws without the GIL, holding the lock. Until the source is lent to it, the GIL is
    # enough to take words. Anything else that touches the state takes the lock, and then enters a
    # critical section on the source.
    cdef object lock
    cdef bint lent

    # `word` and `fill`, for a caller that has the state to itself. Each subclass defines both.
    cdef limb step(self) noexcept nogil
    cdef void steps(self, char *target, Py_ssize_t n) noexcept nogil

# The bytes of any buffer. The name is for the error message.
cdef bytes as_bytes(object data, str name)
