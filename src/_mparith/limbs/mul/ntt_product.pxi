"""Products modulo B**k - 1: a convolution of limbs, put together by the Chinese remainder theorem.

The first prime's residues wait in the product's own place. So scratch is one array for each
prime, of at most 1.25 times the product's size.
"""
from _mparith.bits.contract cimport require
from _mparith.bits.word cimport limb
from _mparith.kernels cimport kernels
from _mparith.kernels.ntt_table cimport MOST_PRIMES, Garner
from _mparith.kernels.reals cimport FloatMode, enter_standard_mode, leave_standard_mode


cdef enum:
    SECTION = 512  # limbs that are put together at a time, in the first-level cache
    STRETCH = 16 * SECTION  # limbs that one task puts together
    OVERFLOW = MOST_PRIMES - 1  # limbs by which a section can run over

cdef struct Sum:
    Garner garner
    double *residues[MOST_PRIMES]
    limb *z
    Py_ssize_t zn
    limb *overflows  # of each stretch
    limb *scratch


cdef void combine_stretch(void *opaque, Py_ssize_t stretch, int worker) noexcept nogil:
    # With digit i of every point gathered in a number d[i], the sum is d0 + p0 * (d1 + p1 * ...).
    cdef Sum *job = <Sum *>opaque
    cdef limb *overflow = job.overflows + stretch * OVERFLOW
    cdef limb *digits[MOST_PRIMES]
    cdef double *residues[MOST_PRIMES]
    cdef int i, count = job.garner.primes
    cdef Py_ssize_t start = stretch * STRETCH, n, size
    cdef FloatMode mode = enter_standard_mode()
    for i in range(count):
        digits[i] = job.scratch + (worker * MOST_PRIMES + i) * (SECTION + ALIGNMENT)
    clear(overflow, OVERFLOW)
    while start < min((stretch + 1) * STRETCH, job.zn):
        n = min(SECTION, job.zn - start)
        for i in range(count):
            residues[i] = job.residues[i] + start
            if n % 8:  # the kernel reads whole vectors
                copy_padded(digits[i], (n | 7) + 1, <limb *>residues[i], n)
                residues[i] = <double *>digits[i]
        ntt_kernels.mixed_radix(&job.garner, digits, residues, (n + 7) & -8)
        for i in range(count - 2, -1, -1):
            size = n + count - 2 - i
            clear(digits[i] + n, OVERFLOW)
            digits[i][size] = kernels.addmul_1(digits[i], digits[i + 1], size, ntt_primes[i])
        add(digits[0], digits[0], n + OVERFLOW, overflow, OVERFLOW)
        copy(job.z + start, digits[0], n)
        copy(overflow, digits[0] + n, OVERFLOW)
        start += n
    leave_standard_mode(mode)


cdef Status combine(Context *context, Sum *job, const NttPlan *plan) noexcept nogil:
    cdef Py_ssize_t i, start, fits, stretches = (job.zn + STRETCH - 1) // STRETCH
    cdef limb wrapped = 0
    cdef limb *overflow
    make_garner(&job.garner, plan.primes, &plan.shape)
    cdef int workers = workers_for(context, 40 * plan.limbs)
    job.scratch = take(context, workers * MOST_PRIMES * (SECTION + ALIGNMENT)) if workers else NULL
    job.overflows = take(context, stretches * OVERFLOW) if job.scratch else NULL
    if not job.overflows or run_tasks(context, combine_stretch, job, stretches, 10 * STRETCH,
                                      workers):
        return FAILED
    # Whatever passes the top comes in at the bottom. For a full product, nothing does.
    for i in range(stretches):
        start, overflow = min((i + 1) * STRETCH, job.zn) % job.zn, job.overflows + i * OVERFLOW
        fits = min(OVERFLOW, job.zn - start)
        wrapped += add(job.z + start, job.z + start, job.zn - start, overflow, fits)
    while wrapped:
        wrapped = add_1(job.z, job.z, job.zn, wrapped)
    return OK


cdef Status ntt_multiply(Context *context, const NttPlan *plan, limb *z, Py_ssize_t zn,
                         const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn,
                         const double *spectrum) noexcept nogil:
    # z[:zn] = x * y modulo B**k - 1, where zero may come out as B**k - 1 if zn is k.
    require(zn == min(xn + yn, plan.limbs))
    cdef Mark mark = context.scratch
    cdef Sum job
    job.z, job.zn, job.residues[0] = z, zn, <double *>z
    if (ntt_convolve(context, plan, job.residues, zn, x, xn, y, yn, spectrum)
            or combine(context, &job, plan)):
        return FAILED
    release(context, mark)
    return OK
