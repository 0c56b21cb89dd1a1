"""The Generator class: its arguments, documentation and pickles. Other modules do the drawing."""
cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.number cimport PyNumber_Index

import sys
from types import GenericAlias

from _mparith.random.seeds import children, key_of_seed
from _mparith.random.states import from_plain, to_plain

from _mparith.bits.word cimport limb
from _mparith.python cimport pace
from _mparith.python.ndarray cimport is_array
from _mparith.python.threads cimport HAS_GIL
from _mparith.python.types cimport publish


cdef int STATE_FORMAT = 1
cdef object ONE = 1
cdef object arrays = None, choosing = None, counting = None


cdef object array_draws():
    global arrays
    if arrays is None:
        from _mparith.random import arrays
    return arrays


cdef object selections():
    global choosing
    if choosing is None:
        from _mparith.random import selections as choosing
    return choosing


cdef object distributions():
    global counting
    if counting is None:
        from _mparith.random import distributions as counting
    return counting


cdef limb as_bound(object n, int width) except 0:
    n = PyNumber_Index(n)
    if n <= 0:
        raise ValueError("empty range: n must be positive")
    if n >> width:
        raise OverflowError(f"n does not fit an unsigned {width}-bit word; below(n) takes any n")
    return n


cdef bytes random_bytes(Source source, Py_ssize_t count):
    result = PyBytes_FromStringAndSize(NULL, count)
    take_bytes(source, PyBytes_AS_STRING(result), count)
    return result


cdef class Generator(SourceHolder):
    """Generator(source)
--

Exactly unbiased draws from a PCG, ChaCha8, SystemSource, Replay or NumPy bit generator.

>>> Generator(PCG(1, 2)).randrange(1000)
769
"""
    cdef object __weakref__
    cdef object retired  # without a GIL, earlier sources, which another thread may be reaching for

    def __init__(self, source: object):
        cdef Source words = as_source(source)
        with cython.critical_section(self):
            if not HAS_GIL:
                self.retired = self.words, self.retired
            self.words = words

    @classmethod
    def __class_getitem__(cls, source: object, /) -> GenericAlias:
        return GenericAlias(cls, source)

    @property
    def source(self) -> object:
        """The source of words.

        >>> type(default_rng().source)
        <class 'mparith.random.ChaCha8'>
        """
        return self.words.public_form()

    def uint64(self) -> int:
        """Return the next word.

        >>> default_rng(1).uint64()
        3501221604100181906
        """
        return next_word(self.words)

    def uint32(self) -> int:
        """Return the high half of the next word.

        >>> default_rng(1).uint32()
        815191679
        """
        return next_word(self.words) >> 32

    def uint64n(self, n: int) -> int:
        """Return an int in [0, n), for n below 2**64, as Go's Uint64N does.

        >>> default_rng(1).uint64n(10**18)
        189801603475929997
        """
        cdef limb bound = as_bound(n, 64)
        return uint64n(self.words, bound)

    def uint32n(self, n: int) -> int:
        """Return an int in [0, n), for n below 2**32, as Go's Uint32N does.

        >>> default_rng(1).uint32n(1000)
        189
        """
        cdef limb bound = as_bound(n, 32)
        return uint32n(self.words, bound)

    def random(self, size: object = None) -> object:
        """Return a multiple of 2**-53 in [0, 1) as Go's Float64 does, or an array of them.

        >>> default_rng(1).random()
        0.713683918704634
        """
        if size is not None:
            return array_draws().floats(self.words, size)
        return unit_float(next_word(self.words))

    def go_perm(self, n: int) -> list[int]:
        """Return a list of 0 to n - 1 in the order that Go's Perm and Shuffle give.

        >>> default_rng(1).go_perm(5)
        [2, 4, 1, 3, 0]
        """
        cdef Py_ssize_t count = as_count(n, "n", 64), i, j
        cdef list order = []
        for i in range(count):
            order.append(i)
            pace(i)
        for i in range(count - 1, 0, -1):
            j = uint64n(self.words, i + 1)
            order[i], order[j] = order[j], order[i]
            pace(i)
        return order

    def below(self, n: int) -> int:
        """Return an integer in [0, n), for n of any size.

        >>> default_rng(1).below(10**30)
        620677675306527817374039576466
        """
        return below(self.words, n)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        """Return a member of range(start), or of range(start, stop, step), at any size.

        >>> default_rng(1).randrange(0, 10**30, 1000)
        620677675306527837207433106000
        """
        if stop is None:
            if step is not ONE and PyNumber_Index(step) != 1:
                raise TypeError("randrange needs a stop when it is given a step")
            return below(self.words, start)
        if step is ONE:
            return between(self.words, start, stop, False)
        return stepped(self.words, start, stop, step)

    def randint(self, a: int, b: int) -> int:
        """Return an integer from a to b, both included, at any size.

        >>> default_rng(1).randint(1, 6)
        2
        """
        return between(self.words, a, b, True)

    def getrandbits(self, k: int) -> int:
        """Return an int in [0, 2**k).

        >>> default_rng(1).getrandbits(100)
        1014028872219858012233534574482
        """
        return random_bits(self.words, k)

    def randbytes(self, n: int) -> bytes:
        """Return n bytes.

        >>> default_rng(1).randbytes(4).hex()
        '928f50a8'
        """
        return random_bytes(self.words, as_count(n, "the number of bytes", 8))

    def integers(self, low: object, high: object = None, size: object = None, dtype: object = None,
                 endpoint: bool = False, out: object = None) -> object:
        """Return integers in [low, high), or in [0, low), as NumPy's method of this name does.

        The bounds may be arrays that broadcast, and `endpoint` includes `high`. The dtype is int64
        or that of `out` unless given. Wider bounds need `object`, or a dtype of mparith.arrays.

        >>> default_rng(1).integers(1, 6, size=5, endpoint=True)
        array([4, 4, 2, 4, 3])
        """
        return array_draws().integers(self.words, low, high, size, dtype, endpoint, out)

    def shuffle(self, x: object, axis: int = 0) -> None:
        """Put a mutable sequence, or an array's slices along `axis`, in a uniform order.

        >>> cards = [1, 2, 3, 4, 5]
        >>> default_rng(1).shuffle(cards)
        >>> cards
        [3, 4, 1, 5, 2]
        """
        shuffle(self.words, x, axis)

    def permutation(self, x: object, axis: int = 0) -> object:
        """Return a shuffled array: a copy of x, or 0 to x - 1 if x is an integer.

        >>> default_rng(1).permutation(5)
        array([2, 3, 0, 4, 1])
        """
        return permutation(self.words, x, axis)

    def permuted(self, x: object, axis: int | None = None, out: object = None) -> object:
        """Return an array with each line along `axis` shuffled on its own, or with None all of it.

        >>> default_rng(1).permuted([[1, 2, 3], [4, 5, 6]], axis=1).tolist()
        [[2, 3, 1], [4, 6, 5]]
        """
        return selections().permuted(self.words, x, axis, out)

    def choice(self, seq: object, size: object = None, replace: bool = True, p: object = None,
               axis: int = 0) -> object:
        """Return an item of a sequence, or an array of them, as NumPy's method of this name does.

        `seq` may be a range of any length, or n for range(n). The weights `p` count at their exact
        value, and need not total 1.

        >>> default_rng(1).choice(range(10**30))
        620677675306527817374039576466
        >>> default_rng(1).choice([10, 20, 30], size=5, p=[1, 0, 2])
        array([10, 30, 30, 30, 30])
        """
        seq = as_population(seq)
        if size is None and p is None and type(axis) is int and not axis:
            return choice(self.words, seq)
        return selections().choice(self, self.words, seq, size_of(seq), size, replace, p, axis)

    def choices(self, population: object, weights: object = None, *, cum_weights: object = None,
                k: int = 1) -> list[object]:
        """Return k items drawn with replacement, in exact proportion to any weights.

        `weights` is a Weights table or what one is made from. Keep a table to use it again.

        >>> default_rng(1).choices("abc", [1, 0, 2], k=5)
        ['a', 'c', 'c', 'c', 'c']
        """
        return choices(self.words, population, weights, cum_weights, k)

    def sample(self, population: object, k: int, *, counts: object = None,
               weights: object = None) -> object:
        """Return a list of k items drawn without replacement.

        `counts` says how often each is present. With `weights`, each draw is in proportion to the
        weights of the items left, and an array gives an array.

        >>> default_rng(1).sample(range(10**20), 2)
        [62067767530652784530, 52984976997628127019]
        """
        if weights is not None and counts is not None:
            raise TypeError("give counts or weights, not both")
        if weights is not None and is_array(population) and population.ndim:
            return self.choice(population, as_count(k, "k", 64), False, weights)
        return sample(self.words, population, k, counts, weights)

    def reservoir(self, iterable: object, k: int) -> object:
        """Return k items of a stream, without replacement, in one pass that holds only k of them.

        The result is a list in a uniform order, or for an array an array.

        >>> default_rng(1).reservoir((n * n for n in range(1000)), 3)
        [194481, 900, 463761]
        """
        return reservoir(self.words, iterable, k)

    def shuffled(self, population: object) -> object:
        """Return an iterator over a range of any length, or a sequence, in a uniform order.

        It draws as it goes, and its memory is proportional to what has been taken. It pickles.

        >>> next(default_rng(1).shuffled(range(10**30)))
        620677675306527817374039576466
        """
        return shuffled(self.words, population)

    def bernoulli(self, p: object, size: object = None) -> object:
        """Return True with probability exactly p: an integer, Fraction, Decimal or float.

        With a size, or an array of p, return an array of bool.

        >>> default_rng(1).bernoulli(0.75)
        True
        """
        if size is None and (type(p) is float or not is_sequence(p) or isinstance(p, str)):
            return bernoulli(self.words, p)
        return distributions().coins(self.words, p, size)

    def binomial(self, n: object, p: object, size: object = None, dtype: object = None) -> object:
        """Return the number of successes in n trials, each with probability exactly p.

        >>> default_rng(1).binomial(10**30, 0.5)
        500000000000000111754256954198
        """
        return distributions().draw(self.words, BINOMIAL, (n, p), size, dtype)

    def geometric(self, p: object, size: object = None, dtype: object = None) -> object:
        """Return the number of trials up to the first success, each with probability exactly p.

        >>> default_rng(1).geometric(0.25, size=5)
        array([ 1,  4,  4,  3, 15])
        """
        return distributions().draw(self.words, GEOMETRIC, (p,), size, dtype)

    def poisson(self, lam: object, size: object = None, dtype: object = None) -> object:
        """Return k with probability exactly exp(-lam) * lam**k / k!.

        >>> default_rng(1).poisson(3, size=5)
        array([1, 3, 3, 3, 7])
        """
        return distributions().draw(self.words, POISSON, (lam,), size, dtype)

    def hypergeometric(self, ngood: object, nbad: object, nsample: object, size: object = None,
                       dtype: object = None) -> object:
        """Return how many are good among nsample items drawn without replacement.

        >>> default_rng(1).hypergeometric(10**20, 10**20, 10, size=5)
        array([4, 5, 5, 5, 8])
        """
        return distributions().draw(self.words, HYPERGEOMETRIC, (ngood, nbad, nsample), size, dtype)

    def multinomial(self, n: object, pvals: object, size: object = None,
                    dtype: object = None) -> object:
        """Return how many of n trials fall in each cell. The weights `pvals` need not total 1.

        >>> default_rng(1).multinomial(60, [1, 2, 3])
        array([ 7, 22, 31])
        """
        return distributions().multinomial(self.words, n, pvals, size, dtype)

    def discrete_laplace(self, scale: object, size: object = None, dtype: object = None) -> object:
        """Return an integer k with probability in exact proportion to exp(-abs(k) / scale).

        >>> default_rng(1).discrete_laplace(10, size=5)
        array([-19,  -6,   3,  -6,   0])
        """
        return distributions().draw(self.words, DISCRETE_LAPLACE, (scale,), size, dtype)

    def discrete_gaussian(self, sigma: object, size: object = None, dtype: object = None) -> object:
        """Return an integer k with probability in exact proportion to exp(-(k / sigma)**2 / 2).

        >>> default_rng(1).discrete_gaussian(2**80)
        883716836335698106140617
        """
        return distributions().draw(self.words, DISCRETE_GAUSSIAN, (sigma,), size, dtype)

    def prime(self, bits: int, safe: bool = False) -> Integer:
        """Return a prime of exactly this many bits, each as likely as any other.

        With `safe`, (p - 1) / 2 is prime as well.

        >>> Generator(PCG(1, 2)).prime(20)
        Integer(790879)
        """
        return draw_prime(self.words, bits, safe)

    def spawn(self, n: int) -> list[Generator]:
        """Return n generators with independent streams. This one moves on by four words.

        >>> [child.below(1000) for child in default_rng(1).spawn(3)]
        [13, 616, 297]
        """
        cdef Py_ssize_t count = as_count(n, "the number of children", 256)
        keyed = children(self.source, random_bytes(self.words, 32), count)
        return [Generator(source) for source in keyed]

    def getstate(self) -> tuple[int, object]:
        """Return the source's state, for setstate.

        >>> default_rng(1).getstate() == default_rng(1).getstate()
        True
        """
        return STATE_FORMAT, self.words.save()

    def setstate(self, state: tuple[int, object]) -> None:
        """Put the source back in a state that getstate gave for a source of the same type.

        >>> rng = default_rng()
        >>> rng.setstate(default_rng(1).getstate())
        >>> rng.below(1000) == default_rng(1).below(1000)
        True
        """
        if not isinstance(state, (tuple, list)):
            raise TypeError(f"a saved state is a tuple, not {type(state).__name__}")
        if len(state) != 2:
            raise ValueError("damaged state: it is not a pair of a format and a source's state")
        version, saved = state
        check_format(version)
        self.words.load(saved)

    @property
    def state(self) -> dict[str, object]:
        """The source's state, as a dict that JSON can hold. It may be assigned.

        >>> Generator(PCG(1, 2)).state
        {'format': 1, 'source': 'PCG', 'state': {'hex': '7063673a00000000000000010000000000000002'}}
        """
        name = type(self.source).__name__
        return {"format": STATE_FORMAT, "source": name, "state": to_plain(self.words.save())}

    @state.setter
    def state(self, value: dict[str, object]) -> None:
        if not isinstance(value, dict):
            raise TypeError(f"a generator's state is a dict, not {type(value).__name__}")
        if not {"format", "source", "state"} <= value.keys():
            raise ValueError("damaged state: it needs the keys 'format', 'source' and 'state'")
        check_format(value["format"])
        if value["source"] != (name := type(self.source).__name__):
            raise ValueError(f"that is the state of a {value['source']}, and not of a {name}")
        self.words.load(from_plain(value["state"]))

    def __reduce__(self) -> tuple[object, ...]:
        attributes = getattr(self, "__dict__", None) or None
        return _load_generator, (STATE_FORMAT, type(self), self.source), attributes

    def __copy__(self) -> Generator:
        # A copy that shared the source would not be a copy of the stream.
        from copy import copy
        twin = _load_generator(STATE_FORMAT, type(self), copy(self.source))
        if hasattr(self, "__dict__"):
            vars(twin).update(vars(self))
        return twin


cdef int check_format(object version) except -1:
    if version != STATE_FORMAT:
        raise ValueError(f"this mparith cannot read a generator saved in format {version!r}")
    return 0


def default_rng(seed: object = None) -> Generator:
    """Return a Generator on ChaCha8.

    The seed is an integer of any size, a list of them, bytes, text or a NumPy SeedSequence. With
    None, the operating system supplies it. A source's as_numpy() view gives NumPy's Generator on
    that view, which is how Dask asks for one.

    >>> default_rng("any text").below(1000)
    835
    """
    if isinstance(seed, getattr(sys.modules.get("_mparith.random.numpy_view"), "_NumPyView", ())):
        return sys.modules["numpy.random"].Generator(seed)
    return Generator(ChaCha8(key_of_seed(seed)))


def _load_generator(version: int, cls: type, source: object, /) -> Generator:
    check_format(version)
    generator = (<object>Generator).__new__(cls)
    Generator.__init__(generator, source)
    return generator


def _load_bit_generator(source: object, /) -> object:
    return source.as_numpy()


default_rng.__module__ = "mparith.random"
_load_generator.__module__ = _load_bit_generator.__module__ = "mparith.random"
publish(Generator, "mparith.random.Generator")
