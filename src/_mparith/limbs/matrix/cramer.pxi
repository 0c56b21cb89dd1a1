"""Primes are taken in batches. While eliminations are short, each thread takes whole ones."""


cdef enum:
    BATCH_LIMBS = 1 << 16  # which stay in the second-level cache
    LEAST_BATCH = 6  # the rows of a tile, if there is room
    MOST_TASK_CYCLES = 10_000_000

cdef struct Images:
    Echelon *echelons  # one for each worker
    Planes systems  # of the batch
    Planes results
    const limb *primes
    limb *determinants


cdef double elimination_cycles(double n, double columns) noexcept nogil:
    return n * (380 + 5 * n + n * (n / 3 + columns) * 1.3 * term_cycles) + (200 * n if columns
                                                                            else 0)


cdef double cramer_cycles(const Entries *a, const Entries *b) noexcept nogil:
    cdef double n = a.grid.rows, columns = whole_vectors(b.grid.columns)
    cdef double residues = (n * residue_cycles(a.grid.bits, 12)
                            + columns * residue_cycles(b.grid.bits, 12)) * n / 12
    return (elimination_cycles(n, columns) + 1000 + residues
            + 2 * (outlier_limbs(a) + outlier_limbs(b)))


cdef Status find_image(Context *context, const Images *job, Py_ssize_t index,
                       Echelon *e) noexcept nogil:
    cdef double *result = plane_at(&job.results, index)
    cdef Py_ssize_t i, columns = e.work.columns - e.b_column
    choose_prime(e, job.primes + index)
    e.work.items = <limb *>plane_at(&job.systems, index)
    if triangulate(context, e) or not e.stopped and back_substitute(context, e, e.b_column):
        return FAILED
    job.determinants[index] = e.determinant[0]
    for i in range(e.work.rows if columns else 0):
        copy(<limb *>result + i * columns, entry_at(&e.work, i, e.b_column), columns)
    for i in range(e.work.rows * columns, job.results.row_step):
        result[i] = 1
    return OK


cdef void find_image_alone(void *opaque, Py_ssize_t index, int worker) noexcept nogil:
    # Elimination in doubles takes no scratch, so it cannot fail.
    cdef const Images *job = <Images *>opaque
    cdef Context context
    open_context(&context, NULL, 0, never_interrupted)
    find_image(&context, job, index, job.echelons + worker)


cdef Status find_images(Context *context, const Planes *results, limb *determinants,
                        const limb *primes, const Modulo *moduli, const Entries *a,
                        const Entries *b) noexcept nogil:
    # Plane i = the solution modulo prime i, and then a 1.
    cdef Mark mark = context.scratch
    cdef Py_ssize_t i, done = 0, n = a.grid.rows, columns = b.grid.columns
    cdef Py_ssize_t size = n * work_step(n, columns)
    cdef int64_t work = <int64_t>elimination_cycles(n, columns)
    cdef Py_ssize_t batch = min(results.count, max(BATCH_LIMBS // size, min(
        LEAST_BATCH, max(3 * a.grid.width, tuning.free_scratch // size))))
    cdef int workers = workers_for(context, work * batch)
    cdef bint alone = work < MOST_TASK_CYCLES
    if not workers:
        return FAILED
    workers = min(workers, batch) if alone else 1
    cdef Images job
    cdef Planes right
    job.echelons = <Echelon *>take(context, workers * sizeof(Echelon) // sizeof(limb))
    if not job.echelons or take_planes(context, &job.systems, batch, n, whole_vectors(n) + columns,
                                       0):
        return FAILED
    for i in range(workers):
        choose_prime(job.echelons + i, primes)
        if open_echelon(context, job.echelons + i, n, n, columns, True):
            return FAILED
    job.results = results[0]
    while done < results.count:
        job.systems.count = min(batch, results.count - done)
        job.results.data, job.primes = plane_at(results, done), primes + done
        job.determinants = determinants + done
        right = planes_from(&job.systems, 0, whole_vectors(n))
        if (reduce_entries(context, &job.systems, a, moduli + done)
                or reduce_entries(context, &right, b, moduli + done)
                or alone and run_tasks(context, find_image_alone, &job, job.systems.count, work,
                                       workers)):
            return FAILED
        for i in range(0 if alone else job.systems.count):
            if find_image(context, &job, i, job.echelons):
                return FAILED
        done += job.systems.count
    release(context, mark)
    return OK


cdef Status cramer_images(Context *context, const Grid *z, limb *modulus, Supply *supply,
                          Py_ssize_t count, const Entries *a, const Entries *b, const limb *divisor,
                          Py_ssize_t divisor_length) noexcept nogil:
    cdef Py_ssize_t i, kept = 0
    cdef limb *primes = take(context, 6 * count)
    if not primes:
        return FAILED
    cdef limb *factors = primes + count
    cdef limb *determinants = factors + count
    cdef limb *weights = determinants + count
    cdef Modulo *moduli = <Modulo *>(weights + count)
    cdef limb p, rest
    while kept < count:
        if (supply_prime(context, supply)
                or word_remainder(context, &rest, divisor, divisor_length, supply.last)):
            return FAILED
        p = primes[kept] = supply.last
        if rest % p:
            moduli[kept], factors[kept] = modulo_of(p), word_inverse(rest % p, p)
            kept += 1
    cdef Planes results
    if take_planes(context, &results, count + 1, 1, z.columns, 0):
        return FAILED
    results.count, kept = count, 0
    if find_images(context, &results, determinants, primes, moduli, a, b):
        return FAILED
    for i in range(count):
        if determinants[i] or not b.grid.columns:
            moduli[kept], factors[kept] = moduli[i], factors[i] * determinants[i] % primes[i]
            determinants[kept] = i  # from now on, the plane that holds its results
            kept += 1
    cdef Basis basis
    clear(modulus, width_for_primes(count))
    if open_chinese_basis(context, &basis, modulus, weights, moduli, kept):
        return FAILED
    for i in range(kept):
        if charge(context, z.columns):
            return FAILED
        matrix_kernels.scale(plane_at(&results, i), plane_at(&results, determinants[i]), z.columns,
                             factors[i] * weights[i] % prime_at(moduli, i), moduli + i)
    results.count = kept
    return combine_planes(context, z, &results, &basis, moduli)
