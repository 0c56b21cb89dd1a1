"""The functions behind mparith/capi.pxd. Their names and C signatures can never change."""
cimport cython

from _mparith.bits.word cimport mul64, rem64
from _mparith.integer cimport View, from_view, integer_kind, kind_of, length, require_bits, view_of
from _mparith.limbs cimport bit_length, trimmed
from _mparith.python.bitgen cimport BitGen, bitgen_in


cdef const uint64_t *read_limbs(object x, Py_ssize_t *count, bint *negative) except NULL:
    if not kind_of(x):
        raise TypeError(f"read_limbs takes an Integer, not {type(x).__name__}")
    count[0], negative[0] = length(view_of(x)), view_of(x).size < 0
    return view_of(x).limbs


cdef object from_limbs(const uint64_t *limbs, Py_ssize_t count, bint negative):
    if count < 0:
        raise ValueError("the count of limbs must not be negative")
    count = trimmed(limbs, count)
    require_bits(bit_length(limbs, count))
    return from_view(integer_kind, View(limbs, -count if negative else count))


@cython.final
@cython.internal
cdef class Loan:
    # NumPy's protocol already says how a source is used without the GIL, so a Stream is its struct.
    cdef object bit_generator

    def __enter__(self) -> None:
        self.bit_generator.lock.acquire()

    def __exit__(self, *exception: object) -> None:
        self.bit_generator.lock.release()


cdef object borrow_stream(object generator, Stream **stream):
    from _mparith.random import Generator
    if not isinstance(generator, Generator):
        raise TypeError(f"borrow_stream takes a Generator, not {type(generator).__name__}")
    cdef Loan loan = Loan()
    source = generator.source
    loan.bit_generator = source.as_numpy() if hasattr(source, "as_numpy") else source
    if not hasattr(loan.bit_generator, "capsule"):
        raise TypeError(f"a {type(source).__name__} can fail, so it cannot be used without the GIL")
    stream[0] = <Stream *>bitgen_in(loan.bit_generator.capsule)
    return loan


cdef uint64_t uint64n(Stream *stream, uint64_t n) noexcept nogil:
    # The rule of random/bounded.pxd, which proves it.
    cdef BitGen *words = <BitGen *>stream
    cdef uint64_t hi, lo
    if n & (n - 1) == 0:
        return words.next_uint64(words.state) & (n - 1)
    while True:
        hi, lo = mul64(words.next_uint64(words.state), n)
        if lo >= n or lo >= rem64(1, 0, n):
            return hi
