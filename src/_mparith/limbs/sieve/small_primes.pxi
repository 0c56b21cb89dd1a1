cdef enum:
    SIEVE_SCRATCH = 2048


cdef Status first_primes(Context *context, Sieve *sieve, limb stop) noexcept nogil:
    if stop > 1 << SMALL_PRIME_BITS:
        return FAILED if open_sieve(context, sieve, 0, stop) else next_batch(context, sieve)
    cdef Py_ssize_t count = 0, step = 512
    while step:
        count += step if small_primes[min(count + step - 1, SMALL_PRIME_COUNT)] < stop else 0
        step >>= 1
    sieve.primes, sieve.count, sieve.more = small_primes, count, False
    return OK


cdef bint never(Context *context) noexcept nogil:
    return False


cdef int fill_small_primes() except -1:
    cdef Context context
    cdef Sieve sieve
    cdef limb scratch[SIEVE_SCRATCH]
    open_context(&context, scratch, SIEVE_SCRATCH, never)
    cdef bint failed = (open_sieve(&context, &sieve, 0, 1 << SMALL_PRIME_BITS)
                        or next_batch(&context, &sieve))
    if not failed:
        copy(small_primes, sieve.primes, SMALL_PRIME_COUNT)
        small_primes[SMALL_PRIME_COUNT] = 1 << SMALL_PRIME_BITS
    close_context(&context)
    if failed:
        raise MemoryError("no memory for a table of primes")
    return 0


fill_small_primes()
