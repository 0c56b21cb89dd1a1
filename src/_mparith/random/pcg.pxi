"""Go's PCG: a 128-bit linear congruential state with the DXSM output function."""
cimport cython
from cpython.number cimport PyNumber_Index
from libc.string cimport memcpy

from _mparith.bits.pair cimport add_pair, scale_pair
from _mparith.bits.word cimport LIMB_MAX, limb, mul64
from _mparith.python.types cimport publish


cdef struct Wide:
    limb hi
    limb lo


cdef inline Wide multiplier() noexcept nogil:
    return Wide(0x2360ED051FC65DA4ULL, 0x4385DF649FCCF645ULL)


cdef inline Wide increment() noexcept nogil:
    return Wide(0x5851F42D4C957F2DULL, 0x14057B7EF767814FULL)


cdef inline Wide affine(Wide x, Wide factor, Wide addend) noexcept nogil:
    # x * factor + addend, modulo 2**128.
    cdef limb hi, lo
    hi, lo = scale_pair(x.hi, x.lo, factor.lo)
    hi, lo = add_pair(hi + mul64(x.lo, factor.hi)[1], lo, addend.hi, addend.lo)
    return Wide(hi, lo)


cdef inline limb scramble(Wide state) noexcept nogil:
    cdef limb mixed = mul64(state.hi ^ state.hi >> 32, 0xDA942042E4DD58B5ULL)[1]
    return mul64(mixed ^ mixed >> 48, state.lo | 1)[1]


@cython.final
cdef class PCG(Seeded):
    """PCG(seed1, seed2)
--

The PCG source of Go's math/rand/v2. The seeds are the high and low words of its state.

>>> Generator(PCG(1, 2)).uint64()
14192431797130687760
"""
    cdef Wide state

    def __cinit__(self, seed1: int, seed2: int):
        self.state = Wide(as_word(seed1, "seed1"), as_word(seed2, "seed2"))

    cdef limb step(self) noexcept nogil:
        self.state = affine(self.state, multiplier(), increment())
        return scramble(self.state)

    cdef void steps(self, char *target, Py_ssize_t n) noexcept nogil:
        cdef Wide state = self.state
        cdef limb word
        cdef Py_ssize_t i
        for i in range(n):
            state = affine(state, multiplier(), increment())
            word = scramble(state)
            memcpy(target + 8 * i, &word, 8)
        self.state = state

    cdef object save(self):
        cdef Wide state
        with Lock(self):
            state = self.state
        return b"pcg:" + (<object>state.hi << 64 | state.lo).to_bytes(16, "big")

    cdef int load(self, object state) except -1:
        data = as_bytes(state, "a saved PCG state")
        if not data.startswith(b"pcg:"):
            raise ValueError("not a saved PCG state: it does not begin with b'pcg:'")
        if len(data) != 20:
            raise ValueError(f"damaged PCG state: its length is {len(data)}, not 20")
        value = int.from_bytes(data[4:], "big")
        cdef Wide loaded = Wide(value >> 64, value & LIMB_MAX)
        with Lock(self):
            self.state, self.sequence = loaded, None
        return 0

    @classmethod
    def from_bytes(cls, data: bytes) -> PCG:
        """Return a source in the state that to_bytes, or Go's MarshalBinary, saved.

        >>> Generator(PCG.from_bytes(PCG(1, 2).to_bytes())).uint64()
        14192431797130687760
        """
        cdef PCG source = PCG(0, 0)
        source.load(data)
        return source

    def advance(self, count: int) -> None:
        """Skip `count` words, in time that does not grow with it. A negative count rewinds.

        >>> source = PCG(1, 2)
        >>> source.advance(10**30)
        >>> Generator(source).uint64()
        7189561499354247031
        """
        count = PyNumber_Index(count)
        cdef Wide skip = Wide(count >> 64 & LIMB_MAX, count & LIMB_MAX)
        cdef Wide factor = multiplier(), addend = increment()
        cdef int bit
        with Lock(self):
            for bit in range(128):
                # Here x -> x * factor + addend is 2**bit steps.
                if (skip.lo if bit < 64 else skip.hi) >> (bit & 63) & 1:
                    self.state = affine(self.state, factor, addend)
                addend = affine(addend, factor, addend)
                factor = affine(factor, factor, Wide(0, 0))


publish(PCG, "mparith.random.PCG")
