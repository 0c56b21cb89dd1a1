"""Products modulo B**k - 1: a convolution of limbs, put together by the Chinese remainder theorem.

Terms arrive in *sections*, each a row of a tile. A section is summed by itself, and what runs over
its end is added afterwards.
"""
from _mparith.bits.contract cimport prefetch, require
from _mparith.bits.word cimport limb, trailing_zeros
from _mparith.kernels cimport kernels
from _mparith.kernels.ntt_table cimport MOST_PRIMES


cdef enum:
    OVERFLOW = MOST_PRIMES - 1  # limbs by which a section can run over
    WORK_PER_OVERFLOW = 100  # mostly a miss in the cache

cdef struct Sum:
    NttSink sink
    Py_ssize_t zn
    Py_ssize_t section  # its length, a power of two
    int primes
    limb *overflows


cdef void sum_section(const NttSink *sink, limb **digits, Py_ssize_t first) noexcept nogil:
    # With digit i of every term gathered in a number d[i], the sum is d0 + p0 * (d1 + p1 * ...).
    cdef const Sum *job = <const Sum *>sink
    cdef Py_ssize_t size, n = min(job.section, job.zn - first)
    cdef limb *overflow = job.overflows + (first >> trailing_zeros(job.section)) * OVERFLOW
    cdef int i, j
    if n <= 0:
        return
    for i in range(job.primes - 2, -1, -1):
        size = n + job.primes - 2 - i
        for j in range(OVERFLOW):
            digits[i][n + j] = 0
        digits[i][size] = kernels.addmul_1(digits[i], digits[i + 1], size, ntt_primes[i])
    copy(sink.target + first, digits[0], n)
    for j in range(OVERFLOW):
        overflow[j] = digits[0][n + j]


cdef Status add_overflows(Context *context, const Sum *job, Py_ssize_t sections) noexcept nogil:
    # Whatever passes the top comes in at the bottom. For a full product, nothing does.
    cdef limb *z = job.sink.target
    cdef limb wrapped = 0
    cdef Py_ssize_t i, start
    for i in range(sections):
        if charge(context, WORK_PER_OVERFLOW):
            return FAILED
        start = (i + 1) * job.section if i + 1 < sections else 0
        prefetch(z + start + 16 * job.section)
        wrapped += add(z + start, z + start, job.zn - start, job.overflows + i * OVERFLOW,
                       min(OVERFLOW, job.zn - start))
    while wrapped:
        wrapped = add_1(z, z, job.zn, wrapped)
    return OK


cdef Status ntt_multiply(Context *context, const NttPlan *plan, limb *z, Py_ssize_t zn,
                         const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn,
                         const double *spectrum) noexcept nogil:
    # z[:zn] = x * y modulo B**k - 1, where zero may come out as B**k - 1 if zn is k.
    require(zn == min(xn + yn, plan.limbs))
    cdef Mark mark = context.scratch
    cdef Py_ssize_t section = plan.shape.tile_width, sections = (zn + section - 1) // section
    cdef Sum job = Sum(NttSink(sum_section, z), zn, section, plan.primes,
                       take(context, sections * OVERFLOW))
    if (not job.overflows or ntt_convolve(context, plan, &job.sink, zn, x, xn, y, yn, spectrum)
            or add_overflows(context, &job, sections)):
        return FAILED
    release(context, mark)
    return OK
