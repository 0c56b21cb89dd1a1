"""The table of the word primitives over arrays."""
from _mparith.bits.word cimport limb


cdef enum Primitive:
    ADD
    SUB
    MUL
    DIV
    REM

cdef struct WordKernels:
    # Apply a primitive to n words of `size` bytes from each of operands[:3], giving results[:2];
    # MUL ignores the last operand and REM the last result. A result is an operand or disjoint from
    # it. Returns the OR of the carries passed in. Operands that break the primitive's contract are
    # safe, though their results mean nothing.
    limb (*run)(Primitive primitive, int size, void **results, const void **operands,
                Py_ssize_t n) noexcept nogil
