"""Testing for primes, finding the nearest one, and walking through a range of them."""
cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.exc cimport PyErr_CheckSignals
from cpython.number cimport PyNumber_Index
from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr

cimport _mparith.limbs as natural
from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    Call, Operand, allocate, begin, end, finish, from_int, from_word, integer_kind, limbs_of, read,
    read_index, require_bits, to_int, view_of,
)
from _mparith.limbs cimport (
    LISTED, LISTED_COUNT, TINY, add_1, bit_length, copy_padded, is_listed_prime, primes_up_to,
    seek_prime, sift, small_primes, sub_1, trial_depth,
)
from _mparith.python.types cimport publish


cdef enum:
    # Windows count odd numbers, at a byte each.
    CACHED_WINDOW = 1 << 15
    WIDEST_WINDOW = 1 << 20
    SIFTS_PER_PLACE = 16  # a window is sifted in full if the root is at most this times its width

cdef object NO_ROUNDS = 0


cdef bint is_prime_view(View x) except -1:
    cdef Call call
    cdef bint prime = False
    if x.size <= 0 or not x.limbs[0] & 1:
        return x.size == 1 and x.limbs[0] == 2
    end(&call, natural.is_prime(begin(&call), &prime, x.limbs, x.size))
    return prime


cdef bint passes_strong_test(View x, object base) except -1:
    # Needs an odd x, and an int with 0 < base < x.
    cdef Operand operand
    cdef Call call
    cdef bint passed
    _keep_alive = read(base, &operand)
    padded = allocate(integer_kind, x.size)
    copy_padded(limbs_of(padded), x.size, operand.view.limbs, operand.view.size)
    end(&call, natural.strong_test(begin(&call), &passed, x.limbs, x.size, limbs_of(padded)))
    return passed


cdef bint passes_random_bases(View x, object rounds) except -1:
    from random import SystemRandom
    source, n = SystemRandom(), to_int(x)
    for _ in range(rounds):
        if not passes_strong_test(x, source.randrange(2, n - 1)):
            return False
    return True


def is_prime(n: SupportsIndex, /, rounds: SupportsIndex = 0) -> bool:
    """Return whether n is prime: for certain below 2**64, and by the Baillie-PSW test above.

    No composite is known to pass that test. Each of `rounds` adds a Miller-Rabin test to a random
    base, which any composite fails at least 3 times in 4.

    >>> is_prime(2**127 - 1), is_prime(2**128 + 1)
    (True, False)
    """
    cdef Operand operand
    _keep_alive = read_index(n, &operand)
    if rounds is NO_ROUNDS:
        if operand.view.size == 1 and operand.view.limbs[0] < LISTED:
            return True if is_listed_prime(operand.view.limbs[0]) else False
        return is_prime_view(operand.view)
    rounds = PyNumber_Index(rounds)
    if rounds < 0:
        raise ValueError("rounds must not be negative")
    if not is_prime_view(operand.view):
        return False
    return operand.view.size == 1 or not rounds or passes_random_bases(operand.view, rounds)


def _passes_test(n: SupportsIndex, base: int | None) -> bool:
    """One half of Baillie-PSW alone, for the test suite: a strong test, or for None Lucas's."""
    cdef Operand operand
    cdef Call call
    cdef bint passed
    n, base = PyNumber_Index(n), base if base is None else PyNumber_Index(base)
    if n < 3 or n % 2 == 0 or base is not None and not 0 < base < n:
        raise ValueError("n must be odd and at least 3, and a base must be between 0 and n")
    _keep_alive = read(n, &operand)
    cdef View x = operand.view
    if base is None:
        end(&call, natural.lucas_test(begin(&call), &passed, x.limbs, x.size))
    elif base == 2:
        end(&call, natural.strong_test(begin(&call), &passed, x.limbs, x.size, NULL))
    else:
        passed = passes_strong_test(x, base)
    return passed


cdef object neighbour(View x, bint upward):
    # Needs x >= 2 to go up, and x >= 3 to go down.
    cdef limb word = x.limbs[0]
    if x.size == 1 and word < small_primes[LISTED_COUNT - 1]:
        word = small_primes[primes_up_to(word) if upward else primes_up_to(word - 1) - 1]
        return from_word(integer_kind, word, False)
    cdef Py_ssize_t n = x.size + 1
    cdef Call call
    require_bits(bit_length(x.limbs, x.size) - (not upward))
    prime = allocate(integer_kind, n)
    cdef limb *z = limbs_of(prime)
    copy_padded(z, n, x.limbs, x.size)
    if upward:
        add_1(z, z, n, 1 + (z[0] & 1))
    else:
        sub_1(z, z, n, 1 + (z[0] & 1))
    end(&call, seek_prime(begin(&call), z, n, upward))
    return finish(prime, n, False)


cdef inline bint is_below(View x, limb bound) noexcept:
    return x.size <= 0 or x.size == 1 and x.limbs[0] < bound


def next_prime(n: SupportsIndex, /) -> Integer:
    """Return the least prime above n.

    >>> next_prime(10**20)
    Integer(100000000000000000039)
    """
    cdef Operand operand
    _keep_alive = read_index(n, &operand)
    if is_below(operand.view, 2):
        return from_word(integer_kind, 2, False)
    return neighbour(operand.view, True)


def prev_prime(n: SupportsIndex, /) -> Integer:
    """Return the greatest prime below n. If n is 2 or less, raise ValueError.

    >>> 2**64 - prev_prime(2**64)
    Integer(59)
    """
    cdef Operand operand
    _keep_alive = read_index(n, &operand)
    if is_below(operand.view, 3):
        raise ValueError("there is no prime below 2, so n must be at least 3")
    return neighbour(operand.view, False)


@cython.final
@cython.internal
cdef class PrimeIterator:
    # The window holds the odd numbers from `low` on, and alive[place:width] is still to come.
    # Windows start narrow, so that the first prime comes soon. An exception changes nothing.
    cdef object low, stop
    cdef bytearray alive
    cdef Py_ssize_t place, width
    cdef limb proved_low  # `low`, if whatever is alive is prime; else 0
    cdef bint two_is_next, running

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
        cdef const char *alive
        cdef const char *found
        if self.two_is_next:
            self.two_is_next = False
            return from_word(integer_kind, 2, False)
        while self.place < self.width or self.open_window():
            alive = PyByteArray_AS_STRING(self.alive)
            found = <const char *>memchr(alive + self.place, 1, self.width - self.place)
            prime = self.prime_at(found - alive) if found else None
            self.place = found - alive + 1 if found else self.width
            if prime is not None:
                return prime
        return None

    cdef object prime_at(self, Py_ssize_t place):
        if self.proved_low:
            return from_word(integer_kind, self.proved_low + 2 * place, False)
        cdef Call call
        cdef bint passed
        PyErr_CheckSignals()
        candidate = from_int(integer_kind, self.low + 2 * place)
        cdef View x = view_of(candidate)
        end(&call, natural.baillie_psw(begin(&call), &passed, x.limbs, x.size))
        return candidate if passed else None

    cdef bint open_window(self) except -1:
        PyErr_CheckSignals()  # `list` would not, and each call below may be too short to
        low = self.low + 2 * self.width
        if low >= self.stop:
            return False
        cdef Operand operand
        cdef Call call
        _keep_alive = read(low, &operand)
        cdef View x = operand.view
        cdef int64_t bits = bit_length(x.limbs, x.size)
        require_bits(bits)
        cdef Py_ssize_t width = min(max(2 * self.width, 2 * bits, 256), WIDEST_WINDOW)
        if x.size == 1:
            # Leave the cache only to spread the cost of starting on many sifting primes.
            width = min(width, CACHED_WINDOW + 8 * <Py_ssize_t>sqrt(x.limbs[0]))
        width = min((self.stop - low + 1) // 2, width)
        cdef limb root = <limb>sqrt(x.limbs[0] + 2.0 * width) + 2
        cdef bint proved = x.size == 1 and root <= <limb>(SIFTS_PER_PLACE * width + 2 * TINY)
        # About a twelfth of a sifted window is left to test.
        cdef limb depth = root if proved else max(trial_depth(bits, width / 12.0), <limb>TINY)
        alive = bytearray(width)
        cdef uint8_t *flags = <uint8_t *>PyByteArray_AS_STRING(alive)
        end(&call, sift(begin(&call), flags, width, x.limbs, x.size, depth))
        self.low, self.alive, self.place, self.width = low, alive, 0, width
        self.proved_low = x.limbs[0] if proved else 0
        return True


publish(PrimeIterator, "mparith.prime_iterator")


def primes(start: SupportsIndex, stop: SupportsIndex) -> Iterator[Integer]:
    """Return an iterator over the primes p with start <= p < stop, in rising order.

    It works in a few megabytes, however long the range is and wherever it starts.

    >>> [int(p - 10**30) for p in primes(10**30, 10**30 + 300)]
    [57, 99, 211, 231, 271]
    """
    start, stop = PyNumber_Index(start), PyNumber_Index(stop)
    cdef PrimeIterator iterator = PrimeIterator.__new__(PrimeIterator)
    iterator.low, iterator.stop = max(start, 3) | 1, stop
    iterator.two_is_next = start <= 2 < stop
    return iterator
