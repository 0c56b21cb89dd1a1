"""Keys from seeds, and the keys of spawned children, as docs/streams.md defines them."""

import operator
import os
import sys
from collections.abc import Iterable
from typing import Any

from _mparith.random import PCG, ChaCha8, SystemSource


def _key(tag: str, payload: bytes) -> bytes:
    from hashlib import sha256  # Slow to import, and unseeded programs never need it.

    return sha256(f"mparith/1/{tag}:".encode() + payload).digest()


def _signed(number: Any, expected: str) -> bytes:
    try:
        value = operator.index(number)
    except TypeError:
        raise TypeError(f"{expected}, not {type(number).__name__}") from None
    magnitude = abs(value).to_bytes((value.bit_length() + 7) // 8, "little")
    return (b"-" if value < 0 else b"+") + magnitude


def key_of_seed(seed: Any) -> bytes:
    if seed is None:
        return os.urandom(32)
    if isinstance(seed, str):
        return _key("text", str.encode(seed, "utf-8", "surrogatepass"))
    if isinstance(seed, bytes | bytearray | memoryview):
        return _key("bytes", bytes(seed))
    # Without NumPy loaded there is no SeedSequence.
    sequence: Any = getattr(sys.modules.get("numpy.random"), "SeedSequence", ())
    if isinstance(seed, sequence):
        return _key("sequence", seed.generate_state(8, "uint32").astype("<u4").tobytes())
    if isinstance(seed, list | tuple | range) or getattr(seed, "ndim", 0) == 1:
        items = (_signed(item, "a list of seeds holds integers") for item in seed)
        return _key("list", b"".join(len(item).to_bytes(8, "little") + item for item in items))
    kinds = "a seed is None, an integer, a list of them, bytes, text or a SeedSequence"
    return _key("integer", _signed(seed, kinds))


def key_of_order(key: bytes, n: int) -> bytes:
    return _key("order", key + _signed(n, "n is an integer"))


def children(parent: object, material: bytes, count: int) -> Iterable[Any]:
    """The sources that `parent` spawns, given 32 bytes drawn from it."""
    for index in range(count):
        key = _key("spawn", material + index.to_bytes(8, "little"))
        if isinstance(parent, PCG):
            yield PCG(int.from_bytes(key[:8], "little"), int.from_bytes(key[8:16], "little"))
        else:
            yield SystemSource() if isinstance(parent, SystemSource) else ChaCha8(key)
