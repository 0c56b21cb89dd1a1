"""Uniform primes of a given length.

Candidates are independent, so every prime is as likely as any other to come first. Stepping on from
one random start would be quicker, but favours the primes that follow long gaps.
"""
from cpython.number cimport PyNumber_Index

from _mparith.bits.word cimport LIMB_MAX, limb
from _mparith.integer cimport (
    Call, allocate, begin, check_limit, end, finish, integer_kind, limbs_of,
)
from _mparith.limbs cimport is_prime, is_safe_prime
from _mparith.python cimport pause


def draw_prime(Source source not None, bits: SupportsIndex, bint safe) -> Integer:
    bits = PyNumber_Index(bits)
    if bits < 2 + safe:
        raise ValueError("a safe prime has at least 3 bits" if safe
                         else "a prime has at least 2 bits")
    check_limit(bits)
    cdef Py_ssize_t n = (bits + 63) // 64
    cdef int spare_bits = -bits % 64
    # Beyond three bits, every prime is odd and every safe prime is 3 modulo 4.
    cdef limb low_bits = 0 if bits <= 3 else 3 if safe else 1
    cdef bint found = False
    cdef Call call
    candidate = allocate(integer_kind, n)
    cdef limb *x = limbs_of(candidate)
    while not found:
        pause()
        take_bytes(source, x, 8 * n)
        x[n - 1] = (x[n - 1] << spare_bits | ~(LIMB_MAX >> 1)) >> spare_bits
        x[0] |= low_bits
        end(&call, (is_safe_prime if safe else is_prime)(begin(&call), &found, x, n))
    return finish(candidate, n, False)
