"""Permutation: a keyed order of a range of any length. docs/streams.md defines it."""

import operator
from collections.abc import Iterator
from typing import Any

from _mparith.random import ChaCha8, Generator, Network, require_elements
from _mparith.random.seeds import key_of_order, key_of_seed

FORMAT = 1
MOST_SHUFFLED = 1024  # Shorter halves would make a poor network.
ROUNDS = 8
PART = 1 << 14


class _Shuffle:
    def __init__(self, key: bytes, n: int) -> None:
        order = list(range(n))
        Generator(ChaCha8(key)).shuffle(order)
        self.forward, self.backward = order.__getitem__, order.index


class _LongNetwork:
    """The network of networks.pxi, with a hash for its round function."""

    def __init__(self, key: bytes, top: int) -> None:
        from hashlib import shake_256

        self.hash, self.key, self.top = shake_256, key, top
        self.low_bits = top.bit_length() // 2
        self.masks = (1 << top.bit_length() - self.low_bits) - 1, (1 << self.low_bits) - 1

    def walk(self, x: int, turns: range, sign: int) -> int:
        size = (self.masks[0].bit_length() + 7) // 8
        while True:
            halves = [x >> self.low_bits, x & self.masks[1]]
            for turn in turns:
                text = self.key + bytes([turn]) + halves[~turn & 1].to_bytes(size, "little")
                addend = int.from_bytes(self.hash(text).digest(size), "little")
                halves[turn & 1] = halves[turn & 1] + sign * addend & self.masks[turn & 1]
            if (x := halves[0] << self.low_bits | halves[1]) <= self.top:
                return x

    def forward(self, x: int) -> int:
        return self.walk(x, range(ROUNDS), 1)

    def backward(self, x: int) -> int:
        return self.walk(x, range(ROUNDS)[::-1], -1)


class Permutation:
    """A keyed order of range(n), for n of any size, in constant memory.

    The seed is whatever default_rng takes. The order is pseudo-random, and not exactly uniform.
    An index may be an integer, a slice or an array.

    >>> order = Permutation(10**12, 1)
    >>> order[0], order[-1]
    (557817842488, 700001831294)
    >>> order[:3]
    array([557817842488, 238217024674, 966882323420])
    """

    __module__ = "mparith.random"
    __slots__ = ("_key", "_n", "_order")

    _key: bytes
    _n: int
    _order: Any

    def __new__(cls, n: Any, seed: Any) -> "Permutation":
        return _keyed(cls, operator.index(n), key_of_seed(seed))

    def __len__(self) -> int:
        return self._n

    def __bool__(self) -> bool:
        return self._n > 0

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self._of_range(range(self._n)[index])
        if isinstance(index, list | range) or getattr(index, "shape", None):
            return self._of_array(index)
        index = operator.index(index)
        if not -self._n <= index < self._n:
            raise IndexError("Permutation index out of range")
        return self._order.forward(index % self._n)

    def __iter__(self) -> Iterator[int]:
        return (self._order.forward(i) for i in range(self._n))  # `map` would miss Ctrl-C.

    def __reversed__(self) -> Iterator[int]:
        return (self._order.forward(i) for i in reversed(range(self._n)))

    def __contains__(self, value: Any) -> bool:
        try:
            return bool(value == int(value)) and 0 <= int(value) < self._n
        except (TypeError, ValueError, OverflowError):
            return False

    def index(self, value: Any) -> int:
        """Return the position of a value.

        >>> order = Permutation(10**30, "any text")
        >>> order.index(order[12345])
        12345
        """
        if getattr(value, "shape", None):
            raise TypeError("index takes one value, not an array")
        if value not in self:
            raise ValueError("the value is not in the Permutation")
        return int(self._order.backward(int(value)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Permutation):
            return NotImplemented
        return (self._n, self._key) == (other._n, other._key)

    def __hash__(self) -> int:
        return hash((self._n, self._key))

    def __repr__(self) -> str:
        return f"<Permutation of {self._n if self._n < 10**100 else hex(self._n)} items>"

    def __reduce__(self) -> tuple[Any, ...]:
        n = self._n.to_bytes((self._n.bit_length() + 7) // 8, "little")
        return _load_permutation, (FORMAT, n, self._key)

    def _empty(self, count: int) -> Any:
        import numpy as np

        require_elements(count, max(64, self._n.bit_length()))
        return np.empty(count, "i8" if self._n <= 2**63 else "u8" if self._n <= 2**64 else object)

    def _replace(self, part: Any) -> None:
        if isinstance(self._order, Network):
            self._order.forward_all(part)
        else:
            part[:] = [self._order.forward(i) for i in part.tolist()]

    def _of_range(self, indices: range) -> Any:
        import numpy as np

        result = self._empty((indices[-1] - indices[0]) // indices.step + 1 if indices else 0)
        for start in range(0, len(result), PART):
            part, some = result[start : start + PART], indices[start : start + PART]
            if part.dtype == object:
                part[:] = list(some)
            else:
                steps = np.arange(len(part), dtype="u8") * np.uint64(some.step % 2**64)
                part.view("u8")[:] = steps + np.uint64(some.start)
            self._replace(part)
        return result

    def _of_array(self, given: Any) -> Any:
        from _mparith.random.conversions import refuse_masked
        from _mparith.random.reorders import exact_array

        refuse_masked(given)
        indices = exact_array(given, require_elements)
        if indices.size and indices.dtype.kind not in "iuOV":
            raise TypeError(f"Permutation indices must be integers, not {indices.dtype}")
        result = self._empty(indices.size)
        for start in range(0, len(result), PART):
            part, some = result[start : start + PART], indices.flat[start : start + PART]
            if some.dtype.kind in "OV" or part.dtype == object:
                part[:] = [self[operator.index(i)] for i in some]
                continue
            if not -self._n <= int(some.min()) <= int(some.max()) < self._n:
                raise IndexError("Permutation index out of range")
            words = part.view("u8")
            words[:] = some
            words[some < 0] += words.dtype.type(self._n % 2**64)
            self._replace(part)
        return result.reshape(indices.shape)


def _keyed(cls: type[Permutation], n: int, key: bytes) -> Permutation:
    if n < 0:
        raise ValueError("n must not be negative")
    self, own_key = object.__new__(cls), key_of_order(key, n)
    self._n, self._key = n, key
    if n <= MOST_SHUFFLED:
        self._order = _Shuffle(own_key, n)
    else:
        self._order = (
            Network(ChaCha8(own_key), n - 1) if n <= 2**64 else _LongNetwork(own_key, n - 1)
        )
    return self


def _load_permutation(version: int, n: bytes, key: bytes, /) -> Permutation:
    if version != FORMAT:
        raise ValueError(f"this mparith cannot read a Permutation in format {version!r}")
    return _keyed(Permutation, int.from_bytes(n, "little"), key)


_load_permutation.__module__ = "mparith.random"
