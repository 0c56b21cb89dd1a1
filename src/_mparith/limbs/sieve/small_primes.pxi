cdef enum:
    SIEVE_SCRATCH = 2048


cdef Status first_primes(Context *context, Sieve *sieve, limb stop) noexcept nogil:
    if stop > LISTED:
        return FAILED if open_sieve(context, sieve, 0, stop) else next_batch(context, sieve)
    sieve.primes, sieve.count, sieve.more = small_primes, primes_up_to(stop - (stop > 0)), False
    return OK


cdef void index_primes() noexcept:
    cdef Py_ssize_t i
    for i in range(LISTED_COUNT - 1, 0, -1):  # no word is without a prime
        odd_primes[small_primes[i] >> 7] |= <limb>1 << (small_primes[i] >> 1 & 63)
        primes_before[small_primes[i] >> 7] = i


cdef int fill_small_primes() except -1:
    cdef Context context
    cdef Sieve sieve
    cdef limb scratch[SIEVE_SCRATCH]
    open_context(&context, scratch, SIEVE_SCRATCH, never_interrupted)
    cdef bint failed = open_sieve(&context, &sieve, 0, LISTED) or next_batch(&context, &sieve)
    if not failed:
        copy(small_primes, sieve.primes, LISTED_COUNT)
        index_primes()
    close_context(&context)
    if failed:
        raise MemoryError("no memory for a table of primes")
    return 0


fill_small_primes()
