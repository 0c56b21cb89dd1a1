"""The product of the first primes: a tabled product, times a tree over the primes beyond it."""
from _mparith.bits.contract cimport require, stay_scalar
from _mparith.kernels cimport kernels


cdef enum:
    PRIME_STRIDE = 5  # between tabled products: that many primes below 2**12 fit in a word
    LAST_PRIMORIAL = 80  # strides
    PRIMORIAL_LIMBS = 2300  # in all of them

# The product of i * PRIME_STRIDE primes, from primorials[primorial_starts[i]] to the next start.
cdef limb primorials[PRIMORIAL_LIMBS]
cdef Py_ssize_t primorial_starts[LAST_PRIMORIAL + 2]


cdef inline Py_ssize_t primorial_length(Py_ssize_t index) noexcept nogil:
    return primorial_starts[index + 1] - primorial_starts[index]


cdef Py_ssize_t tabled_primorial(limb *z, Py_ssize_t index, Py_ssize_t count) noexcept nogil:
    # The product of `count` primes, from the entry at `index`. Returns the length written.
    cdef Py_ssize_t i, size = primorial_length(index)
    cdef limb word = 1
    for i in range(index * PRIME_STRIDE, count):
        word *= small_primes[i]
        stay_scalar()
    z[size] = kernels.mul_1(z, primorials + primorial_starts[index], size, word)
    return size + 1


cdef Status primorial(Context *context, limb *z, Py_ssize_t *zn, limb n) noexcept nogil:
    cdef Py_ssize_t i, first = LAST_PRIMORIAL * PRIME_STRIDE
    if n < small_primes[first + PRIME_STRIDE - 1]:
        i = primes_up_to(n)
        zn[0] = tabled_primorial(z, i // PRIME_STRIDE, i)
        return OK
    cdef Mark mark = context.scratch
    cdef Packer packer = Packer(take(context, 2 * zn[0]), 0, 1)
    cdef Sieve sieve
    if not packer.words or first_primes(context, &sieve, n + 1):
        return FAILED
    # Beyond that, one more pass over the product would cost more than the table saves.
    cdef bint tabled = n < LISTED
    first *= tabled
    while True:
        for i in range(first, sieve.count):
            pack(&packer, sieve.primes[i])
        if not sieve.more:
            break
        if next_batch(context, &sieve):
            return FAILED
        first = 0
    if multiply_packed(context, packer.words if tabled else z, zn, &packer):
        return FAILED
    if tabled:
        if multiply(context, z, packer.words, zn[0], primorials + primorial_starts[LAST_PRIMORIAL],
                    primorial_length(LAST_PRIMORIAL)):
            return FAILED
        zn[0] += primorial_length(LAST_PRIMORIAL)
    release(context, mark)
    return OK


cdef void fill_primorials() noexcept:
    cdef limb *entry
    cdef Py_ssize_t i, size
    primorials[0] = primorial_starts[1] = 1
    for i in range(1, LAST_PRIMORIAL + 1):
        entry = primorials + primorial_starts[i]
        size = trimmed(entry, tabled_primorial(entry, i - 1, i * PRIME_STRIDE))
        primorial_starts[i + 1] = primorial_starts[i] + size
        require(primorial_starts[i + 1] < PRIMORIAL_LIMBS)


fill_primorials()
