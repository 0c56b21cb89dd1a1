"""Sources that compute their words from a state, and that NumPy can borrow."""
from _mparith.bits.word cimport limb


cdef class Seeded(Guarded):
    # The SeedSequence of the latest NumPy view, or None. It counts the children that SciPy has
    # taken, so views that are made at one state share it. `load` forgets it.
    cdef object sequence

    # `word`, for a caller that has the state to itself. Each subclass defines it, and `steps`.
    cdef limb step(self) noexcept nogil

# The bytes of any buffer. The name is for the error message.
cdef bytes as_bytes(object data, str name)
