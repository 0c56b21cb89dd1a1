"""Random: the standard library's class, on our generator."""

import random
from collections.abc import Sequence
from math import isfinite
from typing import Any

from _mparith.random import ChaCha8, Generator, default_rng
from _mparith.random.seeds import key_of_seed

FORMAT = 1
EXACT_METHODS = "randrange", "shuffle", "sample", "choices"


def _is_ordinary(population: Any) -> bool:
    """Python's methods also take others, such as a dict whose keys are 0 to n - 1."""
    return isinstance(population, Sequence) or hasattr(population, "strides")


class Random(random.Random):
    """A random.Random whose draws come from default_rng(seed). A seed may also be a float.

    Its integers, choices and orders are exact, and the same in every version of Python. Its
    continuous distributions are Python's own.

    >>> rng = Random(1)
    >>> rng.randrange(1000), round(rng.gauss(0, 1), 3)
    (189, 1.44)
    """

    __module__ = "mparith.random"
    _generator: Any

    def __new__(cls, *arguments: Any, **keywords: Any) -> "Random":
        # Python 3.10 would hash the arguments, and a subclass may never call __init__.
        self = super().__new__(cls)
        self._generator, self.gauss_next = default_rng(), None
        return self

    def __init__(self, seed: Any = None, *, x: Any = None) -> None:
        self.seed(x if seed is None else seed)

    def __init_subclass__(cls, /, **keywords: Any) -> None:
        # A subclass that brings its own bits expects every method to use them.
        super().__init_subclass__(**keywords)
        if {"random", "getrandbits", "_randbelow"} & vars(cls).keys():
            for name in EXACT_METHODS:
                if getattr(cls, name) is getattr(Random, name):
                    setattr(cls, name, getattr(random.Random, name))

    def seed(self, a: Any = None, version: int = 2) -> None:
        """Start the stream of default_rng(a).

        >>> rng = Random()
        >>> rng.seed(1)
        >>> rng.random() == default_rng(1).random()
        True
        """
        if isinstance(a, float):
            a = int(a) if isfinite(a) and a == int(a) else a.hex()
        self._generator, self.gauss_next = Generator(ChaCha8(key_of_seed(a))), None

    def getstate(self) -> tuple[Any, ...]:
        """Return the state, for setstate.

        >>> Random(1).getstate() == Random(1).getstate()
        True
        """
        return FORMAT, self._generator.source.to_bytes(), self.gauss_next

    def setstate(self, state: tuple[Any, ...]) -> None:
        """Go back to a state that getstate gave.

        >>> rng = Random()
        >>> rng.setstate(Random(1).getstate())
        >>> rng.randrange(1000)
        189
        """
        version, saved, gauss_next = state
        if version != FORMAT:
            raise ValueError(f"this mparith cannot read a Random saved in format {version!r}")
        self._generator, self.gauss_next = Generator(ChaCha8.from_bytes(saved)), gauss_next

    def random(self) -> float:
        """Return a multiple of 2**-53 in [0, 1).

        >>> Random(1).random()
        0.713683918704634
        """
        return self._generator.random()  # type: ignore[no-any-return]

    def getrandbits(self, k: int, /) -> int:
        """Return an int in [0, 2**k).

        >>> Random(1).getrandbits(100)
        1014028872219858012233534574482
        """
        return self._generator.getrandbits(k)  # type: ignore[no-any-return]

    def _randbelow(self, n: int) -> Any:
        return self._generator.below(n) if n else 0  # Python 3.10's `choice` then raises.

    def randrange(self, start: Any, stop: Any = None, step: Any = 1) -> Any:
        """Return a member of range(start), or of range(start, stop, step).

        >>> Random(1).randrange(1000)
        189
        """
        if type(start) is type(step) is int and (stop is None or type(stop) is int):
            return self._generator.randrange(start, stop, step)
        return super().randrange(start, stop, step)  # Some versions of Python take whole floats.

    def shuffle(self, x: Any, *arguments: Any, **keywords: Any) -> None:
        """Put a mutable sequence in a uniform order.

        >>> cards = [1, 2, 3, 4, 5]
        >>> Random(1).shuffle(cards)
        >>> cards
        [3, 4, 1, 5, 2]
        """
        if arguments or keywords or not _is_ordinary(x):
            super().shuffle(x, *arguments, **keywords)
        else:
            self._generator.shuffle(x)

    def sample(self, population: Any, k: int, *, counts: Any = None) -> Any:
        """Return k items drawn without replacement. `counts` says how often each is present.

        >>> Random(1).sample(range(1000), 4)
        [189, 621, 604, 531]
        """
        owner: Any = self._generator if _is_ordinary(population) else super()
        return owner.sample(population, k, counts=counts)

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> Any:
        """Return k items drawn with replacement, in exact proportion to any weights.

        >>> Random(1).choices("abc", [1, 0, 2], k=5)
        ['a', 'c', 'c', 'c', 'c']
        """
        owner: Any = self._generator if _is_ordinary(population) else super()
        return owner.choices(population, weights, cum_weights=cum_weights, k=k)
