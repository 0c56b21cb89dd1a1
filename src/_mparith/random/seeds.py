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
    try:
        value = operator.index(seed)
    except TypeError:
        raise TypeError(
            f"a seed is None, an integer, bytes, text or a SeedSequence, not {type(seed).__name__}"
        ) from None
    magnitude = abs(value).to_bytes((value.bit_length() + 7) // 8, "little")
    return _key("integer", (b"-" if value < 0 else b"+") + magnitude)


def children(parent: object, material: bytes, count: int) -> Iterable[Any]:
    """The sources that `parent` spawns, given 32 bytes drawn from it."""
    for index in range(count):
        key = _key("spawn", material + index.to_bytes(8, "little"))
        if isinstance(parent, PCG):
            yield PCG(int.from_bytes(key[:8], "little"), int.from_bytes(key[8:16], "little"))
        else:
            yield SystemSource() if isinstance(parent, SystemSource) else ChaCha8(key)
