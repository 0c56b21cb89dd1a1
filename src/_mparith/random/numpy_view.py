"""Our sources as NumPy bit generators. Importing this imports NumPy."""

from copy import copy
from typing import Any

from numpy.random import BitGenerator, SeedSequence

from _mparith.random import (
    PCG,
    Generator,
    Lock,
    Seeded,
    _load_bit_generator,
    default_rng,
    lend,
    load,
    seed_sequence,
)

_spawning = Lock(PCG(0, 0))  # A source's lock, unlike Python's, is free again after a fork.


class SharedSequence(SeedSequence):
    """A SeedSequence whose children differ even if threads spawn them at once."""

    def spawn(self, n_children: int) -> list[Any]:
        with _spawning:
            return super().spawn(n_children)

    def __reduce__(self) -> Any:
        state: Any = self.state
        return SeedSequence(**state).__reduce__()


class _NumPyView(BitGenerator):
    """A bit generator on the state of a PCG or a ChaCha8."""

    __module__ = "mparith.random"

    def __init__(self, seed: Any = None) -> None:
        if hasattr(self, "_source"):
            raise TypeError("NumPy points at this bit generator's source, so it cannot be replaced")
        # SciPy makes child generators by calling the class with children of `seed_seq`.
        source = seed if isinstance(seed, Seeded) else default_rng(seed).source
        super().__init__(seed_sequence(source))
        self._source = source
        lend(source, self)

    @property
    def state(self) -> Any:
        return {"bit_generator": type(self._source).__name__, "state": self._source.to_bytes()}

    @state.setter
    def state(self, value: Any) -> None:
        if not isinstance(value, dict):
            raise TypeError(f"a bit generator's state is a dict, not {type(value).__name__}")
        name = type(self._source).__name__
        if value.get("bit_generator") != name or "state" not in value:
            raise ValueError(f"not the state of a {name} bit generator")
        load(self._source, value["state"])

    def spawn(self, n_children: int) -> list[Any]:
        return [child.source.as_numpy() for child in Generator(self._source).spawn(n_children)]

    def __copy__(self) -> "_NumPyView":
        return _NumPyView(copy(self._source))

    def __reduce__(self) -> Any:
        # NumPy 1 pickles a Generator by taking these three apart.
        return _load_bit_generator, (self._source,), self.state

    def __setstate__(self, state: Any) -> None:
        self.state = state
