"""A keyed bijection on the numbers up to a top: Feistel's network, with cycle walking.

Each round adds to one half a function of the other, so it can be undone whatever that function is.
The network permutes all numbers as long as the top. Following its cycle from a number in range must
come back into range, which takes under two steps on average.

J. Black and P. Rogaway, "Ciphers with Arbitrary Finite Domains", CT-RSA 2002.
"""
cimport cython

from _mparith.bits.word cimport limb, word_bits
from _mparith.python cimport pace_objects
from _mparith.python.ndarray cimport data_of


cdef enum:
    ROUNDS = 8
    WALKERS = 256


cdef inline limb round_function(limb half, limb key) noexcept nogil:
    cdef limb factor = 0xDA942042E4DD58B5ULL, x = (half ^ key) * factor
    x = (x ^ x >> 32) * factor
    return (x ^ x >> 32) * factor >> 32


@cython.final
cdef class Network:
    cdef limb keys[ROUNDS]
    cdef limb top, low_mask, high_mask
    cdef int low_bits

    def __cinit__(self, Source source not None, limb top):
        source.fill(self.keys, ROUNDS)
        self.top, self.low_bits = top, word_bits(top) // 2
        self.low_mask = (<limb>1 << self.low_bits) - 1
        self.high_mask = (<limb>1 << word_bits(top) - self.low_bits) - 1

    cdef inline void step(self, limb *x, Py_ssize_t n) noexcept:
        cdef limb highs[WALKERS]
        cdef Py_ssize_t i
        cdef int turn
        for i in range(n):
            highs[i], x[i] = x[i] >> self.low_bits, x[i] & self.low_mask
        for turn in range(0, ROUNDS, 2):
            for i in range(n):
                highs[i] = highs[i] + round_function(x[i], self.keys[turn]) & self.high_mask
                x[i] = x[i] + round_function(highs[i], self.keys[turn + 1]) & self.low_mask
        for i in range(n):
            x[i] |= highs[i] << self.low_bits

    def forward(self, limb x) -> int:
        self.require_member(x)
        self.step(&x, 1)
        while x > self.top:
            self.step(&x, 1)
        return x

    def backward(self, limb x) -> int:
        self.require_member(x)
        cdef limb high, low
        cdef int turn
        while True:
            high, low = x >> self.low_bits, x & self.low_mask
            for turn in range(ROUNDS - 2, -1, -2):
                low = low - round_function(high, self.keys[turn + 1]) & self.low_mask
                high = high - round_function(low, self.keys[turn]) & self.high_mask
            x = high << self.low_bits | low
            if x <= self.top:
                return x

    def forward_all(self, words: object) -> None:
        """In place, on a dense array of words."""
        cdef limb *z = <limb *>data_of(words)
        cdef limb walkers[WALKERS]
        cdef Py_ssize_t places[WALKERS]
        cdef Py_ssize_t n = words.nbytes // 8, started = 0, count = 0, left, i
        while count or started < n:
            while count < WALKERS and started < n:
                self.require_member(z[started])
                walkers[count], places[count] = z[started], started
                count, started = count + 1, started + 1
            self.step(walkers, count)
            left = 0
            for i in range(count):
                z[places[i]] = walkers[left] = walkers[i]
                places[left] = places[i]
                left += walkers[left] > self.top
            count = left
            pace_objects(started)

    cdef inline int require_member(self, limb x) except -1:
        if x > self.top:  # Its cycle might never come into range.
            raise IndexError("Permutation index out of range")
        return 0
