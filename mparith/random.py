"""Exactly unbiased random sampling at any size, with streams that are the same everywhere.

The module's own functions share one generator. A forked child gives it a fresh seed, unless the
program chose its state with `seed` or `setstate`.
"""

import os as _os

from _mparith.random import PCG, ChaCha8, Generator, Replay, SystemSource, Weights, default_rng
from _mparith.random import _EmptyPopulationError as _EmptyPopulationError

# Pickles name these here.
from _mparith.random import _load_bit_generator as _load_bit_generator
from _mparith.random import _load_generator as _load_generator
from _mparith.random import _load_shuffled as _load_shuffled
from _mparith.random.permutations import Permutation
from _mparith.random.permutations import _load_permutation as _load_permutation

__all__ = [
    "PCG",
    "ChaCha8",
    "Generator",
    "Permutation",
    "Random",  # noqa: F822
    "Replay",
    "SystemSource",
    "Weights",
    "below",
    "bernoulli",
    "binomial",
    "choice",
    "choices",
    "default_rng",
    "discrete_gaussian",
    "discrete_laplace",
    "geometric",
    "getrandbits",
    "getstate",
    "hypergeometric",
    "integers",
    "multinomial",
    "permutation",
    "permuted",
    "poisson",
    "prime",
    "randbytes",
    "randint",
    "random",
    "randrange",
    "reservoir",
    "sample",
    "seed",
    "setstate",
    "shuffle",
    "shuffled",
]


class _Shared(Generator):
    def __reduce__(self) -> str:
        # By name, so that a function of this module draws from the generator of whichever process
        # it is sent to, and not from one more copy of ours.
        return "_shared"


_shared = _Shared(default_rng().source)
_state_was_chosen = False

below = _shared.below
bernoulli = _shared.bernoulli
binomial = _shared.binomial
choice = _shared.choice
choices = _shared.choices
discrete_gaussian = _shared.discrete_gaussian
discrete_laplace = _shared.discrete_laplace
geometric = _shared.geometric
getrandbits = _shared.getrandbits
getstate = _shared.getstate
hypergeometric = _shared.hypergeometric
integers = _shared.integers
multinomial = _shared.multinomial
permutation = _shared.permutation
permuted = _shared.permuted
poisson = _shared.poisson
prime = _shared.prime
randbytes = _shared.randbytes
randint = _shared.randint
random = _shared.random
randrange = _shared.randrange
reservoir = _shared.reservoir
sample = _shared.sample
shuffle = _shared.shuffle
shuffled = _shared.shuffled


def seed(a: object = None) -> None:
    """Give the module's functions the stream of default_rng(a).

    >>> seed(1)
    >>> below(1000)
    189
    >>> seed()
    """
    global _state_was_chosen
    _shared.setstate(default_rng(a).getstate())
    _state_was_chosen = a is not None


def setstate(state: tuple[int, object]) -> None:
    """Put the module's functions back in a state that getstate gave.

    >>> setstate(default_rng(1).getstate())
    >>> below(1000)
    189
    >>> seed()
    """
    global _state_was_chosen
    _shared.setstate(state)
    _state_was_chosen = True


def _reseed_child() -> None:
    if not _state_was_chosen:
        seed()


if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(after_in_child=_reseed_child)


def __getattr__(name: str) -> object:
    # These need Python's random and NumPy. Pickles name the second here.
    if name == "Random":
        from _mparith.random.standard import Random

        return Random
    if name == "_NumPyView":
        from _mparith.random.numpy_view import _NumPyView

        return _NumPyView
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), "Random"]
