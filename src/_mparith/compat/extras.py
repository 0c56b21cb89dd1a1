"""What gmpy2 has that needs no speed of its own: random states and its binary formats."""

from typing import Any, SupportsIndex

from _mparith.compat import _joined, bit_mask, exact_value, integer, mpq, mpz, xmpz

_INTEGER, _MUTABLE_INTEGER, _RATIONAL = 1, 2, 3
_NEGATIVE, _LONG_LENGTH = 2, 4


def _count(n: SupportsIndex) -> int:
    count = int(integer(n))
    if count < 0:
        raise OverflowError("a count of bits must not be negative")
    return count


def random_state(seed: SupportsIndex = 0, /) -> Any:
    """Return mparith.random.default_rng(seed), for the functions below. Its stream is not gmpy2's.

    >>> mpz_random(random_state(1), 10**6) == mpz_random(random_state(1), 10**6)
    True
    """
    from _mparith.random import default_rng

    return default_rng(int(integer(seed)))


def _generator(state: object) -> Any:
    from _mparith.random import Generator

    if not isinstance(state, Generator):
        raise TypeError(f"the first argument comes from random_state(), not {type(state).__name__}")
    return state


def mpz_random(state: object, n: SupportsIndex, /) -> Any:
    """Return a uniform integer from 0 to n - 1.

    >>> 0 <= mpz_random(random_state(), 10**30) < 10**30
    True
    """
    return mpz(_generator(state).below(integer(n)))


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
        value ^= bit_mask(left)
        left -= generator.randint(1, longest)
    return value


def _magnitude(x: Any) -> bytes:
    return bytes(abs(x).to_bytes((x.bit_length() + 7) // 8, "little"))


def _signed(data: memoryview, negative: bool) -> Any:
    value = mpz.from_bytes(data, "little")
    return -value if negative else value


def _fraction(data: bytes, start: int, length: int, negative: bool) -> Any:
    parts = memoryview(data)[start:]
    bottom = _signed(parts[length:], False)
    if not bottom:
        raise ValueError("damaged mpq: it has no denominator")
    return mpq(_signed(parts[:length], negative), bottom)


def _check_bytes(data: object, name: str) -> None:
    if not isinstance(data, bytes):
        raise TypeError(f"{name}() takes bytes, not {type(data).__name__}")


def to_binary(x: object, /) -> bytes:
    """Return an mpz, an xmpz or an mpq in gmpy2's portable format.

    >>> to_binary(mpz(-258)).hex()
    '01020201'
    """
    tag = {mpz: _INTEGER, xmpz: _MUTABLE_INTEGER, mpq: _RATIONAL}.get(type(x))
    if tag is None:
        raise TypeError(f"to_binary() takes an mpz or an mpq, not {type(x).__name__}")
    value = exact_value(x)
    flags, top = _NEGATIVE if value < 0 else int(value > 0), _magnitude(value.numerator)
    if tag != _RATIONAL or not value:
        return bytes(_joined(bytes([tag, flags]), top))
    flags |= _LONG_LENGTH if len(top) >> 32 else 0
    length = len(top).to_bytes(8 if flags & _LONG_LENGTH else 4, "little")
    return bytes(_joined(bytes([tag, flags]), length, top, _magnitude(value.denominator)))


def from_binary(data: bytes, /) -> Any:
    """Return the number that to_binary, ours or gmpy2's, gave these bytes for.

    >>> from_binary(to_binary(mpq(-2, 3)))
    mpq(-2,3)
    """
    _check_bytes(data, "from_binary")
    if len(data) < 2 or data[0] not in (_INTEGER, _MUTABLE_INTEGER, _RATIONAL):
        raise ValueError("these bytes hold no mpz or mpq, and mparith has no mpfr or mpc")
    sign = -1 if data[1] & _NEGATIVE else 1 if data[1] else 0
    if data[0] != _RATIONAL:
        value = _signed(memoryview(data)[2:], sign < 0) if sign else mpz(0)
        return xmpz(value) if data[0] == _MUTABLE_INTEGER else value
    if not sign:
        return mpq(0)
    start = 10 if data[1] & _LONG_LENGTH else 6
    return _fraction(data, start, int.from_bytes(data[2:start], "little"), sign < 0)


def mpz_from_old_binary(data: bytes, /) -> Any:
    """Return an integer in the format of gmpy 1: lowest byte first, then 255 if it is negative.

    >>> mpz_from_old_binary(bytes([2, 1, 255]))
    mpz(-258)
    """
    _check_bytes(data, "mpz_from_old_binary")
    negative = data.endswith(b"\xff")
    return _signed(memoryview(data)[: len(data) - negative], negative)


def mpq_from_old_binary(data: bytes, /) -> Any:
    """Return a fraction in the format of gmpy 1.

    >>> mpq_from_old_binary(bytes([1, 0, 0, 128, 2, 3]))
    mpq(-2,3)
    """
    _check_bytes(data, "mpq_from_old_binary")
    negative, length = divmod(int.from_bytes(data[:4], "little"), 2**31)
    return _fraction(data, 4, length, bool(negative))
