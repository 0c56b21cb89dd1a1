"""Many powers under one modulus: a batch of them in the lanes, and batches shared among threads.

Lanes must move in step, so every step squares a fixed number of times and multiplies by a table
entry, which each lane picks by its own exponent. With a table for each base, the index is a window
of adjacent bits. With one base, the bits are spread evenly along the exponent, like the teeth of a
comb, and each step squares only once.

C. H. Lim and P. J. Lee, "More Flexible Exponentiation with Precomputation", CRYPTO 1994.
"""
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport require
from _mparith.bits.word cimport trailing_zeros


cdef enum:
    TURN_WORK = 10_000_000  # what a thread does between two polls

cdef struct PowerJob:
    limb *z
    const Power *powers
    Py_ssize_t count
    int width  # bits in a table index
    const limb *comb  # the shared table, in batches; or NULL
    int64_t comb_steps
    Units units
    int workers
    Worker *crew

cdef struct Worker:
    Context own_context
    bint failed
    Ring batch
    Py_ssize_t first  # of the powers in the batch under way
    int64_t steps_left  # in that batch; -1 before it is started
    limb *table
    limb *value
    limb *factor


cdef inline int lanes_in_use(const PowerJob *job, const Worker *worker) noexcept nogil:
    return min(worker.batch.lanes, job.count - worker.first)


cdef int64_t longest_exponent(const Power *powers, Py_ssize_t count) noexcept nogil:
    cdef int64_t bits = 1
    cdef Py_ssize_t i
    for i in range(count):
        bits = max(bits, bit_length(powers[i].exponent.limbs, powers[i].exponent.n))
    return bits


cdef Status fill_with_one(const PowerJob *job, Ring *batch, limb *z) noexcept nogil:
    cdef limb one = 1
    cdef int lane
    for lane in range(batch.lanes):
        put_residue(batch, z, lane, &one, 1)
    return enter_batch(batch, &job.units, z)


cdef Status fill_windows(const PowerJob *job, Worker *worker) noexcept nogil:
    cdef Ring *batch = &worker.batch
    cdef limb *table = worker.table
    cdef Py_ssize_t i, size = batch.size
    cdef Span base
    for i in range(batch.lanes):
        base = job.powers[min(worker.first + i, job.count - 1)].base
        put_residue(batch, table + size, i, base.limbs, base.n)
    if fill_with_one(job, batch, table) or enter_batch(batch, &job.units, table + size):
        return FAILED
    for i in range(2, 1 << job.width):
        mulmod(batch, table + i * size, table + i // 2 * size, table + (i - i // 2) * size)
    return batch.status


cdef Status make_comb(Context *context, PowerJob *job, Ring *batch, Ring *ring) noexcept nogil:
    # Entry i is the product of base ** 2**(k * comb_steps) over the bits k of i. Consecutive
    # entries share a batch.
    cdef Py_ssize_t i, n = ring.n, entries = 1 << job.width
    cdef limb *comb = take(context, (entries + batch.lanes - 1) // batch.lanes * batch.size)
    cdef Mark mark = context.scratch
    cdef limb *plain = take(context, (entries + 1) * n)
    cdef limb *tooth = plain + entries * n
    cdef limb one = 1
    cdef int k
    if (not comb or not plain or to_ring(ring, plain, &one, 1)
            or to_ring(ring, tooth, job.powers[0].base.limbs, job.powers[0].base.n)):
        return FAILED
    for k in range(job.width):
        for _ in range(job.comb_steps if k else 0):
            mulmod(ring, tooth, tooth, tooth)
            if settle(ring, 1):
                return FAILED
        for i in range(1 << k):
            mulmod(ring, plain + ((1 << k) + i) * n, plain + i * n, tooth)
            if settle(ring, 1):
                return FAILED
    job.comb = comb
    for i in range(max(entries, batch.lanes)):
        from_ring(ring, tooth, plain + i % entries * n)
        put_residue(batch, comb, i % batch.lanes, tooth, n)
        if (i + 1) % batch.lanes == 0:
            if enter_batch(batch, &job.units, comb):
                return FAILED
            comb += batch.size
    release(context, mark)
    return OK


cdef void pick_entries(const PowerJob *job, const Worker *worker, limb *z) noexcept nogil:
    cdef Py_ssize_t j, index, size = worker.batch.size
    cdef int k, lane, lanes = worker.batch.lanes
    cdef const limb *entry
    cdef Span e
    for lane in range(lanes):
        e, index = job.powers[min(worker.first + lane, job.count - 1)].exponent, 0
        if job.comb:
            for k in range(job.width):
                index |= (bits_at(e.limbs, e.n, k * job.comb_steps + worker.steps_left) & 1) << k
            entry = job.comb + (index >> trailing_zeros(lanes)) * size + (index & (lanes - 1))
        else:
            index = bits_at(e.limbs, e.n, worker.steps_left * job.width) & ((1 << job.width) - 1)
            entry = worker.table + index * size + lane
        for j in range(size >> trailing_zeros(lanes)):
            z[j * lanes + lane] = entry[j * lanes]


cdef Status advance(const PowerJob *job, Worker *worker, int64_t *work) noexcept nogil:
    # Start a batch, take one step in it, or finish it.
    cdef Ring *batch = &worker.batch
    cdef int squarings = 1 if job.comb else job.width
    cdef limb *z
    if worker.steps_left < 0:
        worker.steps_left = job.comb_steps - 1
        if not job.comb:
            work[0] += product_work(batch) << job.width
            worker.steps_left = (longest_exponent(job.powers + worker.first,
                                                  lanes_in_use(job, worker)) - 1) // job.width
            if fill_windows(job, worker):
                return FAILED
        pick_entries(job, worker, worker.value)
        return OK
    work[0] += product_work(batch) * (squarings + 1)
    worker.steps_left -= 1
    if worker.steps_left < 0:
        z = job.z + worker.first * batch.n
        if leave_batch(batch, &job.units, z, worker.value, lanes_in_use(job, worker)):
            return FAILED
        worker.first += job.workers * batch.lanes
        return OK
    pick_entries(job, worker, worker.factor)
    for _ in range(squarings):
        mulmod(batch, worker.value, worker.value, worker.value)
    mulmod(batch, worker.value, worker.value, worker.factor)
    return batch.status


cdef void take_turn(void *opaque, Py_ssize_t index, int thread) noexcept nogil:
    cdef const PowerJob *job = <PowerJob *>opaque
    cdef Worker *worker = &job.crew[index]
    cdef int64_t work = 0
    while worker.first < job.count and work < TURN_WORK and not worker.failed:
        worker.failed = advance(job, worker, &work)


cdef Status hire(Context *context, PowerJob *job, const Ring *batch) noexcept nogil:
    # A lone worker runs on this thread, so it can poll. Others need contexts of their own.
    cdef Py_ssize_t table_size = 0 if job.comb else batch.size << job.width
    cdef Worker *worker
    cdef int i
    job.crew = <Worker *>take(context, job.workers * (sizeof(Worker) // sizeof(limb) + 1))
    if not job.crew:
        return FAILED
    for i in range(job.workers):
        worker = &job.crew[i]
        open_context(&worker.own_context, NULL, 0, never_interrupted)
        worker.failed, worker.first, worker.steps_left = False, i * batch.lanes, -1
        worker.table = take(context, table_size + 2 * batch.size)
        if not worker.table or share_ring(context, &worker.batch, batch):
            return FAILED
        if job.workers > 1:
            worker.batch.context = &worker.own_context
        worker.value = worker.table + table_size
        worker.factor = worker.value + batch.size
    return OK


cdef Status run_crew(Context *context, PowerJob *job) noexcept nogil:
    cdef bint busy = True
    cdef int i
    while busy:
        if run_tasks(context, take_turn, job, job.workers, TURN_WORK, job.workers):
            return FAILED
        busy = False
        for i in range(job.workers):
            if job.crew[i].failed:
                context.failure = job.crew[i].batch.context.failure
                return FAILED
            busy |= job.crew[i].first < job.count
    return OK


cdef int index_width(int64_t bits, Py_ssize_t sharers, Py_ssize_t entry_size) noexcept nogil:
    # Doubling the table must cost fewer products than it saves those who share it.
    cdef int width = 1
    while (<double>bits * sharers > (width * (width + 1)) << width
           and entry_size << (width + 1) <= TABLE_LIMBS):
        width += 1
    return width


cdef Status power_many(Context *context, limb *z, const Power *powers, Py_ssize_t count,
                       const Ring *ring) noexcept nogil:
    require(count >= 1)
    cdef Mark mark = context.scratch
    cdef Ring plain, batch
    cdef PowerJob job = PowerJob(z, powers, count, 0, NULL, 0, Units(NULL, NULL), 1, NULL)
    if share_ring(context, &plain, ring):
        return FAILED
    batch = plain
    if spread_over_lanes(&batch, &job.units, count) or share_ring(context, &batch, &batch):
        return FAILED
    cdef Py_ssize_t i, batches = (count + batch.lanes - 1) // batch.lanes
    cdef int64_t bits = longest_exponent(powers, count)
    cdef bint one_base = count >= FEWEST_FOR_COMB
    for i in range(count):
        one_base &= powers[i].base.limbs == powers[0].base.limbs
    job.width = index_width(bits, batches if one_base else 1,
                            batch.size // batch.lanes if one_base else batch.size)
    if one_base:
        job.comb_steps = (bits + job.width - 1) // job.width
        if make_comb(context, &job, &batch, &plain):
            return FAILED

    # Where the start of a batch alone would overrun a turn, the transforms get the threads.
    cdef int64_t work = product_work(&batch)
    if work << (1 if one_base else job.width) < 4 * TURN_WORK:
        job.workers = workers_for(context, <int64_t>min(<double>bits * batches * work, 1e15))
    job.workers = min(job.workers, batches)
    if job.workers == 0 or hire(context, &job, &batch):
        return FAILED
    cdef Status status = run_crew(context, &job)
    for i in range(job.workers):
        close_context(&job.crew[i].own_context)
    release(context, mark)
    return status
