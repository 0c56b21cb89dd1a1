"""Factoring: trial division, then splitting what is left until every piece is prime."""
cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.number cimport PyNumber_Index
from libc.stdint cimport int64_t

cimport _mparith.limbs.factor as splitters
from _mparith.bits.word cimport limb, mul64, word_bits
from _mparith.integer cimport (
    Call, Operand, View, allocate, as_number, begin, check_limit, end, finish, from_view, from_word,
    integer_kind, limbs_of, read_index, unlimited, view_of,
)
from _mparith.limbs cimport (
    DEAR_TEST, DEEPEST, ONE_BY_ONE, bit_length, copy, perfect_power, remove_factor, small_factors,
    trial_depth,
)


cdef enum:
    ALWAYS_TRIED = 256  # primes below this
    FEW_DIVISORS = 1 << 16
    BITS_PER_ITEM = 512  # what an Integer in a list takes, beyond its digits

cdef str AUTO = "auto"
cdef object Job = None  # loaded when a number first needs more than trial division


cdef int word_factors(splitters.WordFactors *factors, limb n) except -1:
    # Needs n != 0.
    cdef Call call
    cdef limb carry, product = 1, carries = 0
    cdef int i
    end(&call, splitters.factor_word(begin(&call), factors, n))
    for i in range(factors.count):
        for _ in range(factors.exponents[i]):
            carry, product = mul64(product, factors.primes[i])
            carries |= carry
    if carries or product != n:
        raise SystemError(f"the factors found for {n} do not multiply back to it")
    return 0


cdef dict factors_of_word(View x):
    cdef splitters.WordFactors factors
    cdef dict found = {from_word(integer_kind, 1, True): 1} if x.size < 0 else {}
    cdef int i
    word_factors(&factors, x.limbs[0])
    for i in range(factors.count):
        found[from_word(integer_kind, factors.primes[i], False)] = factors.exponents[i]
    return found


cdef tuple as_power(object n):
    cdef View x = view_of(n)
    cdef Call call
    cdef int64_t exponent
    base = allocate(integer_kind, x.size)
    end(&call, perfect_power(begin(&call), limbs_of(base), &exponent, x.limbs, x.size))
    return finish(base, x.size, False), exponent


def _as_power(n: Integer) -> tuple[Integer, int]:
    return as_power(as_number(n)) if n > 1 else (n, 1)


cdef tuple without(object n, object p):
    cdef View x = view_of(n), y = view_of(p)
    cdef Call call
    cdef int64_t count
    rest = allocate(integer_kind, x.size)
    copy(limbs_of(rest), x.limbs, x.size)
    end(&call, remove_factor(begin(&call), limbs_of(rest), &x.size, &count, y.limbs, y.size))
    return finish(rest, x.size, False), count


cdef list primes_dividing(View x, limb start, limb stop):
    # Their product is at most x, and each is at least `start`.
    cdef Py_ssize_t i, count = min(64 * x.size // (word_bits(start) - 1), <Py_ssize_t>stop)
    cdef Call call
    found = allocate(integer_kind, count)
    end(&call, small_factors(begin(&call), limbs_of(found), &count, x.limbs, x.size, start, stop))
    return [from_word(integer_kind, limbs_of(found)[i], False) for i in range(count)]


def _small_factors(n: SupportsIndex, limb stop) -> list[Integer]:
    """For tuning and tests: the primes below `stop` that divide n."""
    n = as_number(n)
    if n <= 0 or stop > DEEPEST:
        raise ValueError("an argument is out of range")
    return primes_dividing(view_of(n), 2, stop)


cdef object without_all(object n, list primes, dict exponents):
    # n without these primes, each of which divides it, noting their exponents. An exponent shows in
    # the remainder by any higher power. Powers are squared until they leave one, so those of a
    # round are together at most twice as long as n.
    if len(primes) <= ONE_BY_ONE:
        for p in primes:
            n, exponents[p] = without(n, p)
        return n
    cdef list left = [(p, p) for p in primes], parts = []
    with unlimited():
        while left:
            moduli = [power * power for _, power in left]
            triples, left = zip(left, moduli, remainders(n, moduli)), []
            for (p, _), modulus, rest in triples:
                PyErr_CheckSignals()
                if rest:
                    exponents[p] = without(rest, p)[1]
                    parts.append(p ** exponents[p])
                else:
                    left.append((p, modulus))
        return n // prod(parts)


@cython.final
@cython.internal
cdef class Piece:
    cdef object number
    cdef object search  # None until it is needed
    cdef bint examined  # whether the number is known to be neither a prime nor a power
    cdef bint just_split


cdef Piece new_piece(object number):
    cdef Piece piece = Piece.__new__(Piece)
    piece.number = number
    return piece


@cython.final
@cython.internal
cdef class Factoring:
    # The number is `rest` times what has been found. Each prime of `rest` divides some piece.
    cdef dict found
    cdef object number, rest
    cdef object job  # None until it is needed
    cdef tuple options  # its arguments, after the number
    cdef bint words_at_once  # whether the options leave a word to `factor_word`
    cdef list pieces  # worked on from the end
    cdef list abandoned

    cdef int record(self, object prime) except -1:
        self.rest, self.found[prime] = without(self.rest, prime)
        return PyErr_CheckSignals()

    cdef object divide_by_small_primes(self):
        # Returns a number with the same primes as what is left. Goes deeper for a long number,
        # whose tests are dear, and for as long as primes turn up.
        cdef limb start = 2, stop = ALWAYS_TRIED
        cdef Py_ssize_t count
        core, last_root = self.rest, None
        cdef View x
        while True:
            primes, whole = primes_dividing(view_of(core), start, stop), core is self.rest
            count = len(primes)
            if count:
                self.rest = without_all(self.rest, primes, self.found)
                core = self.rest if whole else without_all(core, primes, {})
            if not count and core is not last_root and view_of(core).size > 2:
                # A power needs no more depth than its root does.
                root, exponent = as_power(core)
                core = last_root = root if exponent > 1 else core
            x = view_of(core)
            if stop < DEEPEST and (count and x.size > 2
                                   or stop < trial_depth(bit_length(x.limbs, x.size), 2)):
                start, stop = stop, 2 * stop
            else:
                return core
            PyErr_CheckSignals()

    cdef int accept(self, object prime) except -1:
        # Other pieces may hold the same prime.
        self.record(prime)
        cdef Piece piece
        self.pieces, self.abandoned = self.abandoned + self.pieces, []
        for piece in self.pieces:
            if piece.number % prime == 0:
                piece.number, piece.examined = without(piece.number, prime)[0], False
        self.pieces = [piece for piece in self.pieces if piece.number != 1]
        return 0

    cdef object started_job(self):
        global Job
        if Job is None:
            from _mparith.ntheory.factoring.search import Job
        if self.job is None:
            self.job = Job(abs(self.number), *self.options)
        return self.job

    cdef int work_on_last_piece(self) except -1:
        cdef Piece piece = self.pieces[len(self.pieces) - 1]
        # A long number that has just lost a factor may well have more that are as easy to find.
        cdef bint hasten = (piece.just_split and view_of(piece.number).size >= DEAR_TEST
                            and not piece.search.spent)
        piece.just_split = False
        if not piece.examined and not hasten:
            # The root comes first, since a power is quicker to recognise than a composite.
            piece.number = as_power(piece.number)[0]
            if is_prime_view(view_of(piece.number)):
                return self.accept(piece.number)
            piece.examined = True
        if self.words_at_once and view_of(piece.number).size == 1:
            divisor = max(factors_of_word(view_of(piece.number)))
        else:
            if piece.search is None:
                piece.search = self.started_job().search()
            if piece.search.spent:
                self.abandoned.append(self.pieces.pop())
                return 0
            with unlimited():
                divisor = piece.search.step(piece.number)
        if divisor is not None:
            # The search goes on with the larger part. The smaller needs less, and starts afresh.
            smaller, piece.number = sorted([divisor, piece.number // divisor])
            piece.examined, piece.just_split = False, True
            self.pieces.append(new_piece(smaller))
        return 0

    cdef tuple result(self):
        return {prime: self.found[prime] for prime in sorted(self.found)}, self.rest


cdef tuple run(object n, object progress, object effort=None, object method=AUTO,
               object executor=None, object checkpoint=None, object watcher=None):
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be callable, not {type(progress).__name__}")
    if not n:
        raise ValueError("0 has no factorisation: every prime divides it")
    cdef Factoring work = Factoring.__new__(Factoring)
    work.found = {from_word(integer_kind, 1, True): 1} if n < 0 else {}
    work.number, work.rest = n, abs(n)
    work.options = effort, method, executor, checkpoint, watcher
    try:
        if method is not AUTO or executor is not None or checkpoint is not None:
            work.started_job()  # which refuses what is wrong with them
        work.words_at_once = effort != 0 and method in ("auto", "qs")
        core = work.divide_by_small_primes()
        work.pieces, work.abandoned = [new_piece(core)] if core != 1 else [], []
        while True:
            if progress is not None:
                progress(*work.result())
            if not work.pieces:
                break
            PyErr_CheckSignals()
            work.work_on_last_piece()
    finally:
        if work.job is not None:
            work.job.close()
    left = 1 if effort is None else work.rest
    if prod([p if e == 1 else p**e for p, e in work.found.items()], left) != n:
        raise SystemError("the factors that were found do not multiply back to the number")
    return work.result()


cdef dict factors_of(object n):
    cdef View x = view_of(n)
    return factors_of_word(x) if x.size in (1, -1) else run(n, None)[0]


def factor(n: SupportsIndex, /, *, progress: Progress | None = None, method: str = "auto",
           executor: Executor | None = None,
           checkpoint: str | PathLike[str] | None = None) -> dict[Integer, int]:
    """Return {prime: exponent} in rising order, starting with -1: 1 if n is negative.

    Any number of 60 digits takes under a second, and each ten more cost ten times as much.
    `progress(factors, cofactor)` is called after each step with what has been found and what is
    left. It may raise, to stop the work. `method` may also be "rho", "ecm" or "qs". An `executor`
    of concurrent.futures shares the work. `checkpoint` is a file in which to save it, and from
    which to resume.

    >>> factor(-2**64 - 1)
    {Integer(-1): 1, Integer(274177): 1, Integer(67280421310721): 1}
    """
    cdef Operand operand
    _keep_alive = read_index(n, &operand)
    if (operand.view.size in (1, -1) and method is AUTO and progress is None and executor is None
            and checkpoint is None):
        return factors_of_word(operand.view)
    return run(from_view(integer_kind, operand.view), progress, None, method, executor,
               checkpoint)[0]


def _watched_factor(n: Integer, method: str, checkpoint: str | None,
                    watcher: Watcher | None) -> dict[Integer, int]:
    """For the command: `factor`, with reports on how far each long stage has come."""
    return run(as_number(n), None, None, method, None, checkpoint, watcher)[0]


def factor_partial(n: SupportsIndex, /, effort: SupportsIndex, *,
                   progress: Progress | None = None) -> tuple[dict[Integer, int], Integer]:
    """Return (factors, cofactor), as far as `factor` gets with a bounded amount of work.

    `effort` is a number of digits: a prime no longer than that is found at least 9 times in 10.
    The cofactor is 1 if the work was finished, and composite if not.

    >>> factors, cofactor = factor_partial(1001 * (2**89 - 1) * (2**107 - 1), 10)
    >>> factors, cofactor.bit_length()
    ({Integer(7): 1, Integer(11): 1, Integer(13): 1}, 196)
    """
    effort = PyNumber_Index(effort)
    if effort < 0:
        raise ValueError("effort must not be negative")
    return run(as_number(n), progress, effort)


cdef list times_powers(list numbers, object p, Py_ssize_t exponent):
    # Each of the sorted numbers times 1, p, ..., p**exponent, sorted. The result is the merge of
    # `numbers` with p times those of its own members that have room for another p.
    cdef list merged = [numbers[0]], powers = [0]
    cdef Py_ssize_t fresh = 1, source = 0
    multiple = None
    for _ in range(len(numbers) * (exponent + 1) - 1):
        while multiple is None and source < len(merged):
            if powers[source] < exponent:
                multiple, power = merged[source] * p, powers[source] + 1
            source += 1
        if multiple is None or fresh < len(numbers) and numbers[fresh] < multiple:
            merged.append(numbers[fresh])
            powers.append(0)
            fresh += 1
        else:
            merged.append(multiple)
            powers.append(power)
            multiple = None
        PyErr_CheckSignals()
    return merged


def divisors(n: SupportsIndex, /) -> list[Integer]:
    """Return the positive divisors of n, in rising order. Together they must fit in max_bits.

    >>> [int(d) for d in divisors(-28)]
    [1, 2, 4, 7, 14, 28]
    """
    n = abs(as_number(n))
    if not n:
        raise ValueError("0 has no list of divisors: every integer divides it")
    factors = factors_of(n)
    count = 1
    for exponent in factors.values():
        count *= exponent + 1
    # They pair off, with n as each product. In a long list, the objects outweigh their digits.
    check_limit(count * n.bit_length() // 2 + BITS_PER_ITEM * max(count - FEW_DIVISORS, 0))
    result = [as_number(1)]
    for p, exponent in factors.items():
        result = times_powers(result, p, exponent)
    return result
