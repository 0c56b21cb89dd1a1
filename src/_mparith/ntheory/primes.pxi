"""Testing for primes, and finding the nearest one."""
from cpython.number cimport PyNumber_Index

cimport _mparith.limbs as natural
from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    Call, Operand, allocate, begin, end, finish, from_word, integer_kind, limbs_of, read,
    read_index, require_bits, to_int,
)
from _mparith.limbs cimport (
    LISTED, LISTED_COUNT, add_1, bit_length, copy_padded, is_listed_prime, primes_up_to, seek_prime,
    small_primes, sub_1,
)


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
