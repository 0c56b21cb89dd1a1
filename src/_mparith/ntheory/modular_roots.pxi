"""Every k-th root modulo m: modulo each prime, lifted to its power by Newton's method, and joined.

Modulo p**e the roots are whole residue classes of a lower power of p, so only those are worked on.
"""
cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    as_number, check_limit, from_word, integer_kind, is_within_limit, limbs_of, unlimited, view_of,
)
from _mparith.limbs cimport word_gcd
from _mparith.limbs.modular.groups cimport FEW_ROOTS, roots_modulo_word
from _mparith.ntheory cimport as_modulus, factors_of, square_root_modulo, without
from _mparith.ntheory.lists cimport object_bits
from _mparith.python cimport pace_objects

from _mparith.ntheory import jacobi


cdef enum:
    SHORT_LIST = 1 << 16  # is sorted in one go
    BUCKETS = 256

# Even a prime's test costs more than its roots, and most programs keep to one modulus.
cdef dict last = {"factored": (1, {})}  # a dict, since that is safe without a GIL


cdef tuple root_modulo_prime(object u, object k, object p, object count):
    # A root, and an element of order `count`, which is gcd(k, p - 1). Needs u to have a root.
    n = p - ONE
    u = pow(u, pow(k // count, -1, n // count), p) if k != count else u % p  # for a count-th root
    if count <= 2:
        return u if count == ONE else square_root_modulo(u, p), n
    # The root is a power of u, but for an error in the subgroup whose primes are those of `count`.
    cdef dict factors = factors_of(count), left = {}
    rest = n
    for q in factors:
        rest, exponent = without(rest, q)
        if exponent > factors[q]:
            left[q] = exponent - factors[q]
    candidate, generator, size = ONE, ONE, n // rest
    while any([pow(generator, size // q, p) == ONE for q in factors]):
        PyErr_CheckSignals()
        candidate += ONE
        generator = pow(candidate, rest, p)
    root = pow(u, pow(count, -1, rest), p)
    if left:
        error = u * pow(root, -count, p) % p
        found = Solver(None).in_group(pow(generator, count, p), error, p, left)
        root = root * pow(generator, found, p) % p
    return root, pow(generator, size // count, p)


@cython.final
@cython.internal
cdef class Roots:
    # Those modulo a power of p. They are `scale` times the roots of `unit` modulo p**e, and come to
    # `count` classes modulo `period`.
    cdef object p, k, unit, scale, count, period
    cdef Py_ssize_t e, twist  # how often p divides k, as far as that matters

    cdef bint exist(self, object a, object k, object p, Py_ssize_t e) except -1:
        cdef Py_ssize_t lost = 0
        self.p, self.k, self.unit, self.scale, self.count = p, k, a % p**e, ONE, ONE
        if not self.unit:
            self.period = p ** ((k + (e - 1)) // k)
            return True
        if not self.unit % p:
            self.unit, lost = without(self.unit, p)
            if lost % k:
                return False
            self.scale = p ** (lost // k)
        self.e = e - lost
        self.twist = min(without(k, p)[1], self.e - 1) if self.e > 1 else 0
        self.period = self.scale * p ** (self.e - self.twist)
        if p == 2:
            if self.twist and self.e > self.twist + 1:
                self.count += ONE
            return not self.twist or self.unit % p ** min(self.twist + 2, self.e) == ONE
        self.count = gcd(k, p - ONE)
        if self.count <= 2 and not self.twist:
            return self.count == ONE or jacobi(self.unit, p) == 1
        return pow(self.unit, (p - ONE) // self.count, p ** (self.twist + 1)) == ONE

    cdef object inverse_root(self, object y, object u, object k, Py_ssize_t twist, Py_ssize_t e):
        # Lift u * y**k = 1 to p**e. Each step doubles the digits that are right beyond `spare`.
        cdef Py_ssize_t spare = twist + (self.p == 2)
        if e <= spare + 1:
            return y
        PyErr_CheckSignals()
        modulus, shared = self.p**e, self.p**twist
        u %= modulus
        y = self.inverse_root(y, u, k, twist, (e + spare + 1) // 2)
        error = (u * pow(y, k, modulus) - ONE) % modulus
        return (y - y * (error // shared * pow(k // shared, -1, modulus) % modulus)) % modulus

    cdef object lifted(self, object root, object u, object k, Py_ssize_t twist, Py_ssize_t e):
        if e <= twist + 1:
            return root
        y = self.inverse_root(root if self.p == 2 else pow(root, -1, self.p), u, k, twist, e)
        modulus = self.p**e
        return u * pow(y, k - ONE, modulus) % modulus

    cdef list classes(self):
        if not self.unit:
            return [ZERO]
        p, modulus = self.p, self.period // self.scale
        if p == 2:
            root, unity = ONE if self.twist else self.unit % 4, modulus - ONE
        else:
            root, unity = root_modulo_prime(self.unit, self.k, p, self.count)
            unity = (modulus - ONE if self.count <= 2
                     else self.lifted(unity, ONE, self.count, 0, self.e - self.twist))
        root = self.lifted(root, self.unit, self.k, self.twist, self.e) % modulus * self.scale
        cdef list roots = [root]
        for _ in range(self.count - ONE):
            pace_objects(len(roots))
            root = root * unity % self.period
            roots.append(root)
        return roots


cdef list joined(list xs, object m, list ys, object n):
    # The numbers below m * n that are an x modulo m and a y modulo n.
    cdef list zs = []
    inverse, modulus = pow(m, -1, n), m * n
    for y in ys:
        zs.append(y * inverse % n * m)
        pace_objects(len(zs))
    ys, zs = zs, []
    for x in xs:
        x += -x * inverse % n * m
        for y in ys:
            pace_objects(len(zs))
            z = x + y
            zs.append(z - modulus if z >= modulus else z)
    return zs


cdef list in_order(list numbers, object low, object width):
    # They differ, and are from low to low + width. One long sort would not answer signals.
    if len(numbers) <= SHORT_LIST:
        numbers.sort()
        return numbers
    cdef list buckets = [[] for _ in range(BUCKETS)], result = []
    cdef Py_ssize_t i
    width = width // BUCKETS + ONE
    for i in range(len(numbers)):
        pace_objects(i)
        buckets[(numbers[i] - low) // width].append(numbers[i])
    for i in range(BUCKETS):
        PyErr_CheckSignals()
        result += in_order(buckets[i], low + i * width, width)
    return result


cdef dict factors_of_modulus(object m):
    factored, factors = last["factored"]
    if factored is not m and factored != m:
        factors = factors_of(m)
        last["factored"] = m, factors
    return factors


cdef list few_roots(object a, object k, object m):
    # They all, if they are few and m is a prime of one word; else None. Needs 0 <= a < m.
    cdef limb roots[FEW_ROOTS]
    cdef limb i, p = limbs_of(m)[0], exponent = limbs_of(k)[0]
    if not (view_of(m).size == view_of(k).size == view_of(a).size == 1 and p & 1
            and m in factors_of_modulus(m)):
        return None
    cdef limb count = word_gcd(exponent, p - 1)
    if count > FEW_ROOTS or not is_within_limit(64 * count):
        return None
    if not roots_modulo_word(roots, limbs_of(a)[0], exponent, p, count):
        return []
    return [from_word(integer_kind, roots[i], False) for i in range(count)]


cdef list roots_by_prime(object a, object k, object m):
    # None if some prime power has no root.
    cdef Roots roots
    cdef list parts = []
    if not k:
        return None if (a - ONE) % m else parts
    if view_of(k).size < 0:
        if gcd(a, m) != ONE:
            return None
        a, k = pow(a, -1, m), -k
    for p, e in factors_of_modulus(m).items():
        PyErr_CheckSignals()
        roots = Roots.__new__(Roots)
        if not roots.exist(a, k, p, e):
            return None
        parts.append(roots)
    return parts


cdef list every_root(list parts, Py_ssize_t count):
    cdef Roots roots
    cdef list found = [ZERO]
    cdef Py_ssize_t i
    period = ONE
    for roots in parts:
        classes = roots.classes()
        found = classes if period is ONE else joined(found, period, classes, roots.period)
        period = period * roots.period
    found = in_order(found, ZERO, period)
    for i in range(count - len(found)):
        pace_objects(i)
        found.append(found[i] + period)
    return found


cdef int64_t total_bits(list numbers) except -1:
    cdef int64_t total = 0
    cdef Py_ssize_t i
    for i in range(len(numbers)):
        pace_objects(i)
        total += numbers[i].bit_length()
    return total


def roots_mod(a: SupportsIndex, k: SupportsIndex, m: SupportsIndex, /) -> list[Integer]:
    """Return every x in range(m) with x**k = a modulo m, in rising order. There may be none.

    It factors m. k may be any integer, as for pow(x, k, m). Together the roots must fit in
    max_bits.

    >>> [int(x) for x in roots_mod(-7, 2, 1024)], roots_mod(3, 2, 8)
    ([181, 331, 693, 843], [])
    """
    a, k, m = as_number(a), as_number(k), as_modulus(m)
    a = a % m
    cdef Roots roots
    cdef list parts, found = few_roots(a, k, m)
    if found is not None:
        return found
    with unlimited():
        parts, count = roots_by_prime(a, k, m), m
        if parts is None:
            return []
        for roots in parts:
            count = count // roots.period * roots.count
    # Most roots are about as long as m. In a long list, the objects outweigh their digits.
    count, bits = int(count), m.bit_length()
    check_limit((count - 1) * (bits - 1) // 2 + object_bits(count))
    with unlimited():
        found = every_root(parts, count)
    if not is_within_limit(count * bits):
        check_limit(total_bits(found))
    return found
