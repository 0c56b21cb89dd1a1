"""Roots modulo a prime of one word, where the calls of the general method cost more than its work.

A power of a is a root but for an error in the subgroup whose primes are those of gcd(k, p - 1).
Each round takes one prime off the order of that error, as in Tonelli's method for square roots.

L. Adleman, K. Manders and G. Miller, "On Taking Roots in Finite Fields", FOCS 18, 1977.
"""
from _mparith.bits.contract cimport require
from _mparith.bits.reciprocal cimport odd_inverse
from _mparith.bits.word cimport div64
from _mparith.limbs cimport finish_words, jacobi_of_words, short_addmod, word_mulmod


cdef struct WordField:
    limb p
    limb inverse
    limb one


cdef inline limb mul_in(WordField field, limb x, limb y) noexcept nogil:
    return word_mulmod(x, y, field.p, field.inverse)


cdef limb raised(WordField field, limb x, limb exponent) noexcept nogil:
    # From the low bit, so that squares need not wait for products.
    cdef limb z = x if exponent & 1 else field.one
    while exponent > 1:
        x, exponent = mul_in(field, x, x), exponent >> 1
        z = mul_in(field, z, x if exponent & 1 else field.one)
    return z


cdef inline limb inverse_exponent(limb k, limb order) noexcept nogil:
    # From 1 up. Needs them coprime.
    return finish_words(k, order)[0].m11 if k > 1 and order > 1 else 1


cdef limb subgroup_generator(WordField field, limb size, const limb *primes,
                             int count) noexcept nogil:
    # Needs the primes of `size`, rising.
    cdef limb generator = 0, candidate = field.one, plain = 1
    cdef int i = -1
    while i < count:
        short_addmod(&candidate, &candidate, &field.one, &field.p, 1)
        plain += 1
        if size & 1 or jacobi_of_words(plain, field.p) < 0:
            generator, i = raised(field, candidate, (field.p - 1) // size), not size & 1
            while i < count and raised(field, generator, size // primes[i]) != field.one:
                i += 1
    return generator


cdef bint roots_modulo_word(limb *z, limb a, limb k, limb p, limb count) noexcept nogil:
    require(p & 1 and 0 < a < p and count <= FEW_ROOTS and (p - 1) % count == k % count == 0)
    cdef WordField field = WordField(p, odd_inverse(p), -p % p)
    cdef limb primes[3]
    cdef limb q, i, j, rest = p - 1, left = count
    cdef int prime_count = 0
    for q in range(2, count + 1):
        if left % q == 0:
            primes[prime_count], prime_count = q, prime_count + 1
            while left % q == 0:
                left //= q
            while rest % q == 0:
                rest //= q
    a = div64(a, 0, p)[1]
    cdef limb u = raised(field, a, inverse_exponent(k // count, (p - 1) // count))
    cdef limb part = raised(field, u, inverse_exponent(count, rest) - 1)
    cdef limb root = mul_in(field, part, u)
    # root**count = u * error. If there is a root, the order of the error divides `order`.
    cdef limb error = mul_in(field, part, raised(field, root, count - 1))
    cdef limb order = (p - 1) // rest // count
    if raised(field, error, order) != field.one:
        return False
    cdef limb generator = field.one, unity = p - field.one, step
    if count > 2 or error != field.one:
        generator = subgroup_generator(field, order * count, primes, prime_count)
        unity = raised(field, generator, order)
    for q in primes[:prime_count]:
        while order % q == 0 and error != field.one:
            order, step = order // q, raised(field, generator, count)
            for _ in range(q - 1):
                if raised(field, error, order) == field.one:
                    break
                root, error = mul_in(field, root, generator), mul_in(field, error, step)
            generator = raised(field, generator, q)
    if raised(field, root, k) != a:
        return False
    root = mul_in(field, root, 1)  # A plain residue times an element is a plain residue.
    for i in range(count):
        j = i
        while j and z[j - 1] > root:
            z[j], j = z[j - 1], j - 1
        z[j], root = root, mul_in(field, root, unity)
    return True
