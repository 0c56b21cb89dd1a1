"""What gmpy2 has that needs no speed of its own: random states, packing and its binary format."""

import operator
from typing import Any, SupportsIndex

from _mparith.compat.types import mpq, mpz

_INTEGER, _MUTABLE_INTEGER, _RATIONAL = 1, 2, 3
_NEGATIVE, _LONG_LENGTH = 2, 4


def _count(n: SupportsIndex) -> int:
    if operator.index(n) < 0:
        raise OverflowError("a count of bits must not be negative")
    return operator.index(n)


def random_state(seed: SupportsIndex = 0, /) -> Any:
    """Return mparith.random.default_rng(seed), for the functions below. Its stream is not gmpy2's.

    >>> mpz_random(random_state(1), 10**6) == mpz_random(random_state(1), 10**6)
    True
    """
    from _mparith.random.generator import default_rng

    return default_rng(operator.index(seed))


def _generator(state: object) -> Any:
    from _mparith.random.generator import Generator

    if not isinstance(state, Generator):
        raise TypeError(f"the first argument comes from random_state(), not {type(state).__name__}")
    return state


def mpz_random(state: object, n: SupportsIndex, /) -> Any:
    """Return a uniform integer from 0 to n - 1.

    >>> 0 <= mpz_random(random_state(), 10**30) < 10**30
    True
    """
    return mpz(_generator(state).below(n))


def mpz_urandomb(state: object, bit_count: SupportsIndex, /) -> Any:
    """Return a uniform integer from 0 to 2**bit_count - 1.

    >>> mpz_urandomb(random_state(), 100).bit_length() <= 100
    True
    """
    return mpz(_generator(state).getrandbits(_count(bit_count)))


def mpz_rrandomb(state: object, bit_count: SupportsIndex, /) -> Any:
    """Return an integer of exactly that many bits, with long runs of ones and of zeros.

    >>> mpz_rrandomb(random_state(), 100).bit_length()
    100
    """
    generator, left = _generator(state), _count(bit_count)
    longest = max(left // generator.randint(1, 4), 1)
    value = mpz(0)
    while left > 0:
        value ^= (mpz(1) << left) - 1
        left -= generator.randint(1, longest)
    return value


def pack(lst: list[Any], n: SupportsIndex, /) -> Any:
    """Return the integer whose fields of n bits, lowest first, are the items of the list.

    >>> pack([1, 2], 4)
    mpz(33)
    """
    width = _count(n)
    if not isinstance(lst, list):
        raise TypeError(f"pack() takes a list, not {type(lst).__name__}")
    fields = [mpz(operator.index(item)) for item in lst]
    if any(field < 0 or field.bit_length() > width for field in fields):
        raise TypeError(f"each item must be from 0 to 2**{width} - 1")
    while len(fields) > 1:
        pairs = zip(fields[::2], [*fields[1::2], 0], strict=False)
        fields, width = [low | high << width for low, high in pairs], 2 * width
    return fields[0] if fields else mpz(0)


def unpack(x: SupportsIndex, n: SupportsIndex, /) -> list[Any]:
    """Return the fields of n bits in x, lowest first.

    >>> unpack(33, 4)
    [mpz(1), mpz(2)]
    """
    value, width = mpz(operator.index(x)), _count(n)
    if value < 0 or width == 0:
        raise ValueError("unpack() needs x >= 0 and n > 0")
    count = -(-len(value) // width)
    fields = [value]
    for level in reversed(range((count - 1).bit_length())):
        shift = width << level
        mask = (mpz(1) << shift) - 1
        fields = [half for field in fields for half in (field & mask, field >> shift)]
    return fields[:count]


def _magnitude(x: Any) -> bytes:
    return bytes(abs(x).to_bytes((x.bit_length() + 7) // 8, "little"))


def to_binary(x: object, /) -> bytes:
    """Return an mpz or an mpq in gmpy2's portable format.

    >>> to_binary(mpz(-258)).hex()
    '01020201'
    """
    if not isinstance(x, mpz | mpq):
        raise TypeError(f"to_binary() takes an mpz or an mpq, not {type(x).__name__}")
    flags, top = _NEGATIVE if x < 0 else int(x > 0), _magnitude(x.numerator)
    if isinstance(x, mpz) or not x:
        return bytes([_INTEGER if isinstance(x, mpz) else _RATIONAL, flags]) + top
    flags |= _LONG_LENGTH if len(top) >> 32 else 0
    length = len(top).to_bytes(8 if flags & _LONG_LENGTH else 4, "little")
    return bytes([_RATIONAL, flags]) + length + top + _magnitude(x.denominator)


def from_binary(data: bytes, /) -> Any:
    """Return the mpz or mpq that to_binary, ours or gmpy2's, gave these bytes for.

    >>> from_binary(to_binary(mpq(-2, 3)))
    mpq(-2,3)
    """
    if not isinstance(data, bytes):
        raise TypeError(f"from_binary() takes bytes, not {type(data).__name__}")
    if len(data) < 2 or data[0] not in (_INTEGER, _MUTABLE_INTEGER, _RATIONAL):
        raise ValueError("these bytes hold no mpz or mpq, and mparith has no mpfr or mpc")
    sign = -1 if data[1] & _NEGATIVE else 1 if data[1] else 0
    if data[0] != _RATIONAL:
        return sign * mpz.from_bytes(data[2:], "little")
    if not sign:
        return mpq(0)
    start = 10 if data[1] & _LONG_LENGTH else 6
    middle = start + int.from_bytes(data[2:start], "little")
    bottom = mpz.from_bytes(data[middle:], "little")
    if not bottom:
        raise ValueError("damaged mpq: it has no denominator")
    return mpq(sign * mpz.from_bytes(data[start:middle], "little"), bottom)
