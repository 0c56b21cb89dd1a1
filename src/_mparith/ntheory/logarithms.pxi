"""Discrete logarithms: modulo each prime power of m, then in each subgroup of prime-power order,
then by halves of that power, down to searches in groups of prime order.

S. Pohlig and M. Hellman, "An Improved Algorithm for Computing Logarithms over GF(p) and Its
Cryptographic Significance", IEEE Trans. Inf. Theory 24, 1978.
"""
cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    Call, View, allocate, as_number, begin, end, from_limbs, from_word, gcd_of, integer_kind,
    limbs_of, unlimited, view_of, within_limit,
)
from _mparith.limbs.modular.groups cimport (
    MOST_BABY_BITS, Equation, Walks, baby_giant, continue_walks, start_walks, walks_room,
)
from _mparith.ntheory cimport as_modulus, factors_of

from _mparith.ntheory import crt, factor, isqrt, jacobi


cdef enum:
    SMALL_GROUP = 1 << 10  # is searched whole, whatever its order's factors are
    SMALL_MODULUS = 1 << 16
    RHO_BITS = 29  # of a prime order, from which walks take over from baby steps
    FAR_BITS = 52  # from which a search for a small answer costs little beside them

cdef object ZERO = from_word(integer_kind, 0, False), ONE = from_word(integer_kind, 1, False)


cdef inline object gcd(object x, object y):
    return gcd_of(view_of(x), view_of(y))


cdef inline Equation equation_of(object g, object h, object m) noexcept:
    cdef View x = view_of(g), y = view_of(h), z = view_of(m)
    return Equation(x.limbs, x.size, y.limbs, y.size, z.limbs, z.size)


cdef object search_below(object g, object h, object m, limb bound):
    cdef Equation equation = equation_of(g, h, m)
    cdef int64_t k
    cdef Call call
    end(&call, baby_giant(begin(&call), &k, &equation, bound))
    return None if k < 0 else from_word(integer_kind, k, False)


cdef inline bint is_linear(object g, object m) except -1:
    # Whether g**k = 1 + k * (g - 1), as at the top of any tower of powers of a prime of m.
    return not (g - ONE) ** 2 % m


cdef object linear_logarithm(object g, object h, object m):
    shared = gcd(g - ONE, m)
    if (h - ONE) % shared:
        return None
    order = m // shared
    return (h - ONE) // shared * pow((g - ONE) // shared, -1, order) % order


cdef int project(list parts, object g, object h, object m, list powers) except -1:
    # Append the parts of g and h whose orders divide each of these coprime numbers.
    PyErr_CheckSignals()
    if len(powers) == 1:
        parts.append((g, h))
        return 0
    cdef list first = powers[:len(powers) // 2], second = powers[len(powers) // 2:]
    for kept, others in ((first, second), (second, first)):
        exponent = ONE
        for power in others:
            exponent *= power
        project(parts, pow(g, exponent, m), pow(h, exponent, m), m, kept)
    return 0


cdef bint plan_searches(list searches, object g, object h, object m, dict factors) except -1:
    # Add one for each prime q in the order of g, given the factors of a multiple of both orders;
    # or return False if h is plainly no power of g. So every cheap refusal comes before any search.
    cdef list parts = []
    cdef Py_ssize_t e
    if factors:
        project(parts, g, h, m, [q**exponent for q, exponent in factors.items()])
    for q, (g, h) in zip(factors, parts):
        power, e = g, 0
        while power != ONE:
            PyErr_CheckSignals()
            top, power, e = power, pow(power, q, m), e + 1
        if pow(h, q**e, m) != ONE:
            return False
        if e:
            searches.append((q.bit_length() >= RHO_BITS and not is_linear(top, m), q, e, g, h, m))
    return True


cdef object assembled(dict logarithms, dict exponents):
    return crt(list(logarithms.values()), [q**e for q, e in exponents.items()])[0]


@cython.final
@cython.internal
cdef class Solver:
    # Its methods take units g and h, as Integers below m, and return None if there is no logarithm.
    cdef object progress
    cdef object done, expected  # steps

    def __cinit__(self, progress: Callable[[int, int], object] | None) -> None:
        self.progress, self.done, self.expected = progress, 0, 0

    def report(self, *_found: object) -> None:
        if self.progress is not None:
            self.progress(self.done, max(self.done, self.expected))

    cdef dict factors(self, object n):
        return factors_of(n) if self.progress is None else factor(n, progress=self.report)

    cdef object by_walks(self, object g, object h, object m, object q):
        cdef Walks walks
        cdef Call call
        cdef limb steps
        cdef limb *exponents = &walks.meeting.exponents[0][0]
        _keep_state = allocate(integer_kind, walks_room(view_of(m).size))
        walks.equation, walks.state = equation_of(g, h, m), limbs_of(_keep_state)
        walks.bits = min(q.bit_length(), 128)
        end(&call, start_walks(begin(&call), &walks))
        while not walks.exhausted:
            end(&call, continue_walks(begin(&call), &walks, &steps))
            self.done += steps
            if walks.met:
                k = ((from_limbs(integer_kind, 0, exponents[1], exponents[0], False)
                      - from_limbs(integer_kind, 0, exponents[3], exponents[2], False))
                     * pow(ZERO + walks.meeting.walkers[1] - walks.meeting.walkers[0], -1, q) % q)
                if pow(g, k, m) == h:
                    return k
            self.report()
        return None

    cdef object in_prime_power(self, object g, object h, object m, object q, Py_ssize_t e):
        # Needs the order of g to be q**e.
        PyErr_CheckSignals()
        if h == ONE:
            return ZERO
        if is_linear(g, m):
            return linear_logarithm(g, h, m)
        cdef int64_t bits = q.bit_length()
        if e == 1 and bits < RHO_BITS or e * (bits - 1) < 16 and q**e <= SMALL_GROUP:
            return search_below(g, h, m, q**e)
        if e == 1:
            k = None
            if bits >= FAR_BITS:
                k = search_below(g, h, m, <limb>1 << min(bits - 16, 2 * MOST_BABY_BITS))
            return self.by_walks(g, h, m, q) if k is None else k
        below, above = q ** (e // 2), q ** (e - e // 2)
        low = self.in_prime_power(pow(g, above, m), pow(h, above, m), m, q, e // 2)
        if low is None:
            return None
        high = self.in_prime_power(pow(g, below, m), h * pow(g, -low, m) % m, m, q, e - e // 2)
        return None if high is None else low + below * high

    cdef object by_searches(self, list searches, object g, object h, object m):
        # What one search shows of k modulo a power of q, the next need not find again.
        cdef dict logarithms = {}, exponents = {}
        searches.sort()
        if self.progress is not None:
            lengths = {q: e for is_dear, q, e, *_ in searches if is_dear}
            self.expected += sum([int(e * isqrt(q) * 4 // 3) for q, e in lengths.items()])
        for is_dear, q, e, base, target, modulus in searches:
            if is_dear and logarithms and pow(g, k := assembled(logarithms, exponents), m) == h:
                return k  # It is below the order, and so the least.
            k, known = logarithms.get(q, ZERO), exponents.get(q, 0)
            if known:
                target = target * pow(base, -k, modulus) % modulus
                base = pow(base, q**known, modulus)
                if pow(target, q ** max(e - known, 0), modulus) != ONE:
                    return None
            if e > known:
                self.report()
                rest = self.in_prime_power(base, target, modulus, q, e - known)
                if rest is None:
                    return None
                logarithms[q], exponents[q] = k + q**known * rest if known else rest, e
        return assembled(logarithms, exponents)

    cdef object in_group(self, object g, object h, object m, dict factors):
        cdef list searches = []
        is_possible = plan_searches(searches, g, h, m, factors)
        return self.by_searches(searches, g, h, m) if is_possible else None

    cdef object modulo_each_prime(self, object g, object h, object m):
        cdef list searches = []
        for p, e in self.factors(m).items():
            modulus, factors = p**e, self.factors(p - ONE)
            if e > 1:
                factors[p] = e - 1
            if not plan_searches(searches, g % modulus, h % modulus, modulus, factors):
                return None
        return self.by_searches(searches, g, h, m)

    cdef object among_units(self, object g, object h, object m, object order):
        if h == ONE % m:
            return ZERO
        if gcd(h, m) != ONE or order is not None and pow(h, order, m) != ONE:
            return None
        if is_linear(g, m):
            return linear_logarithm(g, h, m)
        most = m if order is None else min(order, m)
        if most <= SMALL_MODULUS:
            return search_below(g, h, m, most)
        if view_of(most).size > 1:
            if m & 1 and jacobi(h, m) < jacobi(g, m):
                return None
            # A small answer must not wait for factors. This costs about as much as a power or two.
            k = search_below(g, h, m, min(most.bit_length(), 1 << MOST_BABY_BITS) ** 2)
            if k is not None:
                return k
        if order is None:
            return self.modulo_each_prime(g, h, m)
        return self.in_group(g, h, m, self.factors(order))


cdef object least_multiple_power(object base, object divisor):
    # The least k for which the divisor divides base**k. Needs there to be one.
    cdef int64_t low = -1, high = divisor.bit_length(), middle
    while high - low > 1:
        middle = (low + high) // 2
        if pow(base, middle, divisor):
            low = middle
        else:
            high = middle
    return from_word(integer_kind, high, False)


cdef object logarithm(object a, object base, object m, object order, Solver solver):
    # Modulo the part of m whose primes divide the base, its powers differ until they are 0.
    vanishing = gcd(base, m)
    if vanishing != ONE:
        vanishing = gcd(pow(base, m.bit_length(), m), m)
    rest = m // vanishing
    if order is not None and pow(base, order, rest) != ONE % rest:
        raise ValueError("order is not a multiple of the order of the base")
    if vanishing == ONE:
        return solver.among_units(base, a, m, order)
    start = least_multiple_power(base, gcd(a, vanishing))
    if a % vanishing:
        return start
    k = solver.among_units(base % rest, a * pow(base, -start, rest) % rest, rest, order)
    return None if k is None else start + k


def discrete_log(a: SupportsIndex, base: SupportsIndex, m: SupportsIndex,
                 order: SupportsIndex | None = None, *,
                 progress: Callable[[int, int], object] | None = None) -> Integer:
    """Return the least k >= 0 with base**k = a modulo m. If there is none, raise ValueError.

    The time grows as the square root of the largest prime in the order of the base. Giving `order`,
    any multiple of that, saves factoring m. `progress(done, expected)` is called after each step,
    with the products spent on searching and an estimate of their total. It may raise, to stop.

    >>> discrete_log(pow(37, 10**18, 2**61 - 1), 37, 2**61 - 1), discrete_log(6, 2, 10)
    (Integer(1000000000000000000), Integer(4))
    """
    a, base, m = as_number(a), as_number(base), as_modulus(m)
    if order is not None:
        order = as_number(order)
        if order <= 0:
            raise ValueError("order must be positive")
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be callable, not {type(progress).__name__}")
    cdef Solver solver = Solver(progress)
    with unlimited():
        a, base = a % m, base % m
        solver.report()
        k = logarithm(a, base, m, order, solver)
        if k is None or pow(base, k, m) != a:
            raise ValueError("there is no logarithm: a is not a power of the base, modulo m")
    return within_limit(k)
