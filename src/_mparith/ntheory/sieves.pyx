"""Listing and counting primes, and tables of multiplicative functions."""
cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.number cimport PyNumber_Index
from libc.math cimport log, sqrt
from libc.stdint cimport int64_t, uint8_t

from _mparith.bits.word cimport LIMB_MAX, limb, trailing_zeros
from _mparith.integer cimport (
    Call, Operand, View, allocate, begin, check_limit, end, from_int, from_view, from_word,
    integer_kind, limbs_of, read, require_bits, require_items, view_of,
)
from _mparith.kernels.sieve_table cimport WORD_SPAN, spoke
from _mparith.limbs cimport TINY, baillie_psw, bit_length, sift, small_primes, trial_depth, trimmed
from _mparith.limbs.primes.bulk cimport (
    DIVISOR_SUM, MOBIUS, TOTIENT, Function, Table, Window, count_primes, sieve_values, find_prime,
    list_marked, mark_primes, sieving_pays, window_words,
)
from _mparith.ntheory.lists cimport object_bits
from _mparith.python cimport pace_objects
from _mparith.python.ndarray cimport vector_data
from _mparith.python.types cimport publish


cdef enum:
    FIRST_REACH = 1 << 10  # numbers in a window
    LONGEST_REACH = 1 << 26
    CACHED_REACH = 1 << 22
    WIDEST_WINDOW = 1 << 20  # odd numbers beyond a word, at a byte each
    WIDEST_SIEVED = 16  # limbs of a value

cdef object WORDS = <object>LIMB_MAX + 1
cdef object MOST_COUNTED = 1_000_000_000_000_000_000
cdef object PRIMES_COUNTED = 24_739_954_287_740_860


cdef tuple bounds(tuple limits, object start, object stop):
    # As for `range`, but a name always means what it says.
    given = limits + (() if start is None else (start,)) + (() if stop is None else (stop,))
    if not 1 <= len(given) <= 2 or start is not None and (limits or stop is None):
        raise TypeError("give stop, or start and stop")
    start, stop = given if len(given) == 2 else (0, given[0])
    return max(PyNumber_Index(start), 0), PyNumber_Index(stop)


@cython.final
@cython.internal
cdef class PrimeIterator:
    # Windows start narrow, so that the first prime comes soon. An exception changes nothing.
    cdef object low, stop  # of the windows still to come
    cdef object storage  # of the window
    cdef Py_ssize_t place, width  # the next word or byte there, and how many it has
    cdef Py_ssize_t least, least_stop  # which of 2, 3 and 5 are still to come
    cdef limb bits, bits_low  # the rest of a word of the wheel, and where that starts
    cdef object odd_low  # None for a wheel; else the bytes mark candidates, from this odd number
    cdef bint running

    def __iter__(self) -> PrimeIterator:
        return self

    def __next__(self) -> Integer:
        # Another thread, or a signal handler, may get here while a test is under way.
        cdef bint busy
        with cython.critical_section(self):
            busy, self.running = self.running, True
        if busy:
            raise ValueError("this iterator of primes is already running")
        try:
            prime = self.advance()
        finally:
            with cython.critical_section(self):
                self.running = False
        if prime is None:
            raise StopIteration
        return prime

    cdef object advance(self):
        cdef limb bit
        if self.least < self.least_stop:
            prime = from_word(integer_kind, small_primes[self.least], False)
            self.least += 1
            return prime
        while not self.bits:
            if self.place == self.width and not self.open_window():
                return None
            if self.odd_low is None:
                self.bits = limbs_of(self.storage)[self.place]
                self.bits_low, self.place = self.bits_low + WORD_SPAN, self.place + 1
            else:
                prime = self.tested() if (<uint8_t *>limbs_of(self.storage))[self.place] else None
                self.place += 1
                if prime is not None:
                    return prime
        bit = trailing_zeros(self.bits)
        prime = from_word(integer_kind, self.bits_low + 30 * (bit >> 3) + spoke(bit & 7), False)
        self.bits &= self.bits - 1
        return prime

    cdef object tested(self):
        cdef Call call
        cdef bint passed
        PyErr_CheckSignals()
        candidate = from_int(integer_kind, self.odd_low + 2 * self.place)
        cdef View x = view_of(candidate)
        end(&call, baillie_psw(begin(&call), &passed, x.limbs, x.size))
        return candidate if passed else None

    cdef bint open_window(self) except -1:
        PyErr_CheckSignals()  # `list` would not, and each call below may be too short to
        if self.low < self.stop and self.low < WORDS:
            self.open_wheel()
        elif self.low | 1 < self.stop:
            self.open_candidates()
        else:
            return False
        return True

    cdef int open_wheel(self) except -1:
        cdef limb count, low = self.low
        cdef Call call
        # Leave the cache only to spread the cost of starting on many sifting primes.
        cdef limb reach = min(max(2 * WORD_SPAN * self.width, <Py_ssize_t>FIRST_REACH),
                              CACHED_REACH + 64 * <Py_ssize_t>sqrt(low), <Py_ssize_t>LONGEST_REACH)
        stop = min(self.low + reach, self.stop, WORDS)
        cdef Window window = Window(low, stop - 1, NULL)
        storage = allocate(integer_kind, window_words(&window))
        window.words = limbs_of(storage)
        end(&call, mark_primes(begin(&call), &window, &count))
        self.low, self.storage, self.place, self.width = stop, storage, 0, window_words(&window)
        self.bits_low = low // 30 * 30 - WORD_SPAN
        return 0

    cdef int open_candidates(self) except -1:
        cdef Operand operand
        cdef Call call
        low = self.low | 1
        _keep_alive = read(low, &operand)
        cdef View x = operand.view
        cdef int64_t bits = bit_length(x.limbs, x.size)
        require_bits(bits)
        cdef Py_ssize_t width = min(max(2 * self.width, 2 * bits, 256), WIDEST_WINDOW)
        width = min((self.stop - low + 1) // 2, width)
        # About a twelfth of a sifted window is left to test.
        cdef limb depth = max(trial_depth(bits, width / 12.0), <limb>TINY)
        storage, stop = allocate(integer_kind, width // 8 + 1), low + 2 * width
        end(&call, sift(begin(&call), <uint8_t *>limbs_of(storage), width, x.limbs, x.size, depth))
        self.low, self.odd_low, self.storage, self.place, self.width = stop, low, storage, 0, width
        return 0


publish(PrimeIterator, "mparith.prime_iterator")


cdef inline Py_ssize_t least_primes_below(object bound) except -1:
    # Of 2, 3 and 5, which the wheel leaves out.
    return 3 if bound > 5 else 2 if bound > 3 else 1 if bound > 2 else 0


def primes(*limits: SupportsIndex, start: SupportsIndex | None = None,
           stop: SupportsIndex | None = None) -> Iterator[Integer]:
    """Return an iterator over the primes p with start <= p < stop, in rising order.

    As for range, a single argument is the stop. It works in a few megabytes, however long the
    range is and wherever it starts.

    >>> [int(p) for p in primes(20)]
    [2, 3, 5, 7, 11, 13, 17, 19]
    >>> [int(p - 10**30) for p in primes(10**30, 10**30 + 300)]
    [57, 99, 211, 231, 271]
    """
    start, stop = bounds(limits, start, stop)
    cdef PrimeIterator iterator = PrimeIterator.__new__(PrimeIterator)
    iterator.low, iterator.stop = start, stop
    iterator.least, iterator.least_stop = least_primes_below(start), least_primes_below(stop)
    return iterator


def prime_array(*limits: SupportsIndex, start: SupportsIndex | None = None,
                stop: SupportsIndex | None = None) -> NDArray[np.uint64]:
    """Return the primes p with start <= p < stop, as a uint64 array. Needs stop <= 2**64.

    As for range, a single argument is the stop.

    >>> prime_array(100, 120)
    array([101, 103, 107, 109, 113], dtype=uint64)
    """
    import numpy as np
    start, stop = bounds(limits, start, stop)
    if stop > WORDS:
        raise OverflowError("a uint64 array needs stop <= 2**64; `primes` has no such limit")
    if start >= stop:
        return np.empty(0, np.uint64)
    cdef Window window = Window(start, stop - 1, NULL)
    cdef Py_ssize_t i, least = least_primes_below(start)
    cdef Py_ssize_t extra = least_primes_below(stop) - least
    cdef limb count
    cdef Call call
    if window.last - window.low > CACHED_REACH:  # so long that its primes are as dense as usual
        require_items(int(0.98 * (window.last - window.low) / log(window.last)), 64)
    storage = allocate(integer_kind, window_words(&window))
    window.words = limbs_of(storage)
    end(&call, mark_primes(begin(&call), &window, &count))
    require_items(extra + count, 64)
    array = np.empty(extra + count, np.uint64)
    cdef limb *z = <limb *>vector_data(array)
    for i in range(extra):
        z[i] = small_primes[least + i]
    end(&call, list_marked(begin(&call), z + extra, &window))
    return array


def prime_count(n: SupportsIndex, /) -> int:
    """Return how many primes there are up to and including n, which may be at most 10**18.

    It does not list them: ten times n takes about four times as long.

    >>> prime_count(10**12)
    37607912018
    """
    cdef limb count
    cdef Call call
    n = PyNumber_Index(n)
    if n > MOST_COUNTED:
        raise OverflowError("primes are counted only up to 10**18")
    cdef limb x = max(n, 0)
    end(&call, count_primes(begin(&call), &count, x))
    return count


def nth_prime(k: SupportsIndex, /) -> Integer:
    """Return the k-th prime, where the first is 2. It may be at most 10**18.

    >>> nth_prime(10**9)
    Integer(22801763489)
    """
    cdef limb prime
    cdef Call call
    k = PyNumber_Index(k)
    if k < 1:
        raise ValueError("k must be at least 1: nth_prime(1) is 2")
    if k > PRIMES_COUNTED:
        raise OverflowError(f"primes are counted only up to 10**18, where k is {PRIMES_COUNTED:,}")
    cdef limb index = k
    end(&call, find_prime(begin(&call), &prime, index))
    return from_word(integer_kind, prime, False)


cdef object sieved(Table *table, object dtype):
    import numpy as np
    cdef Call call
    array = np.empty(table.count * table.width, dtype)
    cdef void *values = vector_data(array)
    end(&call, sieve_values(begin(&call), values, table))
    return array


cdef list sieved_integers(Table *table):
    cdef list values = []
    cdef Py_ssize_t i
    array = sieved(table, "uint64")
    cdef const limb *x = <limb *>vector_data(array)
    for i in range(table.count):
        pace_objects(i)
        values.append(from_view(integer_kind, View(x, trimmed(x, table.width))))
        x += table.width
    return values


def paced(values: list[Integer]) -> Iterator[Integer]:
    cdef Py_ssize_t i
    for i in range(len(values)):
        pace_objects(i)
        yield values[i]


cdef object as_array(list values, object dtype):
    # Of objects, unless every value fits. NumPy itself would not pause in a long list.
    import numpy as np
    try:
        return np.fromiter(paced(values), dtype, len(values))
    except OverflowError:
        return np.fromiter(paced(values), object, len(values))


cdef object tabulate(object numbers, Function function, object power, object of_one):
    # The array of of_one(n), for each n of a range.
    dtype = "int8" if function == MOBIUS else "int64"
    if not numbers:
        return as_array([], dtype)
    cdef bint falling = numbers.step < 0
    rising = numbers[::-1] if falling else numbers
    start, last = rising[0], rising[::-1][0]
    if start <= 0:
        raise ValueError("the range must hold only positive integers")
    count, bits = (last - start) // rising.step + 1, last.bit_length()
    # A word's divisors add up to under 7 times itself, and higher powers to under twice its own.
    most_bits = (18 if power == 0 else bits if function == TOTIENT else bits + 3 if power == 1
                 else bits * power + 1)
    cdef bint plain = most_bits < 64
    if (bits - 1) * power < 64:
        require_items(count, 8 if function == MOBIUS else 64)
    else:
        # On average the numbers are within a factor e of the last.
        check_limit(count * max(start.bit_length() - 1, bits - 3) * power + object_bits(count))
    cdef Table table
    if bits <= 64 and most_bits <= 64 * WIDEST_SIEVED:
        step = rising.step if count > 1 else 1
        table = Table(function, power, (most_bits + 63) // 64, start, step, count)
        if sieving_pays(&table):
            array = sieved(&table, dtype) if plain else as_array(sieved_integers(&table), dtype)
            return array[::-1] if falling else array
    cdef list values = []
    for n in numbers:
        pace_objects(len(values))
        values.append(of_one(n))
    return as_array(values, dtype)


def mobius_table(numbers: range, mobius: Callable[[int], int]) -> NDArray[np.int8]:
    return tabulate(numbers, MOBIUS, 0, mobius)


def totient_table(numbers: range, totient: Callable[[int], Integer]) -> NDArray[Any]:
    return tabulate(numbers, TOTIENT, 1, totient)


def divisor_sigma_table(numbers: range, k: int,
                        sigma: Callable[[int, int], Integer]) -> NDArray[Any]:
    return tabulate(numbers, DIVISOR_SUM, k, lambda n: sigma(n, k))
