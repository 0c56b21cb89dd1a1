"""2n real digits fold into n complex points, since x**2n + 1 = (x**n - i)(x**n + i) and the second
factor only repeats the first. So a product needs no padding beyond its own length.
"""
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy, memset

from _mparith.bits.contract cimport require
from _mparith.kernels.fft_table cimport JOIN_SLACK, TILE_WIDTH


cdef enum:
    JOIN_ROOM = TILE_WIDTH + JOIN_SLACK  # limbs that each worker needs to join digits
    OVERREAD = 32  # bytes past its last group that the `split` kernel may read
    EDGE_GROUPS = TILE_WIDTH // 8 + 1  # those of a section, and a gap

cdef struct Splitter:
    FftSource source
    const uint8_t *bytes  # padded as the `split` kernel needs, unless the plan has rows
    Py_ssize_t length
    Py_ssize_t groups

cdef struct Joiner:
    # A matrix is summed in sections, each from the real or the imaginary parts of a row of a tile.
    FftSink sink
    limb *z  # takes the first `direct` limbs of the total, which are whole sections
    Py_ssize_t direct
    limb *total
    limb *spare
    int64_t *carries  # out of each section


cdef void split_edge(const Splitter *x, const FftPlan *plan, double *data,
                     Py_ssize_t start) noexcept nogil:
    # A row of a tile that meets either end of the operand is split from a padded copy.
    cdef uint8_t padded[1 + 2 * EDGE_GROUPS * WIDEST_DIGIT + OVERREAD]
    cdef Py_ssize_t half, low, high, room = EDGE_GROUPS * plan.bits
    memset(padded, 0, sizeof(padded))
    for half in range(2):
        low, high = max(start - 1, 0), min(start - 1 + room, x.length)
        if low < high:
            memcpy(padded + half * room + (low - start + 1), x.bytes + low, high - low)
        start += (plan.points >> 3) * plan.bits
    fft_kernels.split(data, TILE_WIDTH, padded + 1, 2 * EDGE_GROUPS, EDGE_GROUPS, plan.bits)


cdef void split_digits(const FftSource *source, const FftPlan *plan, double *data, Py_ssize_t first,
                       Py_ssize_t count) noexcept nogil:
    cdef const Splitter *x = <const Splitter *>source
    cdef Py_ssize_t groups = x.groups - (first >> 3), upper = plan.points >> 3
    cdef Py_ssize_t start = (first >> 3) * plan.bits
    cdef Py_ssize_t stop = start + ((count >> 3) + (groups > upper) * upper) * plan.bits
    if plan.rows and (start == 0 or groups > 0 and stop + OVERREAD > x.length):
        split_edge(x, plan, data, start)
    else:
        fft_kernels.split(data, count, x.bytes + start, groups, upper, plan.bits)


cdef inline limb *limb_at(const Joiner *z, Py_ssize_t i) noexcept nogil:
    return (z.z if i < z.direct else z.total) + i


cdef void join_digits(const FftSink *sink, const FftPlan *plan, double *data, Py_ssize_t first,
                      Py_ssize_t count, int worker) noexcept nogil:
    cdef const Joiner *z = <const Joiner *>sink
    cdef Py_ssize_t half, section, n = TILE_WIDTH * plan.bits // 64
    cdef int64_t carries[2]
    if not plan.rows:
        fft_kernels.join(data, count, plan.bits, z.total)  # which leaves the sum in data
        return
    fft_kernels.join_halves(data, plan.points, plan.bits, z.spare + worker * JOIN_ROOM, carries)
    for half in range(2):
        section = (half * plan.points + first) // TILE_WIDTH
        copy(limb_at(z, section * n), <limb *>data + half * n, n)
        z.carries[section] = carries[half]


cdef inline int64_t add_carry(limb *z, Py_ssize_t n, int64_t carry) noexcept nogil:
    return -sub_1(z, z, n, -carry) if carry < 0 else add_1(z, z, n, carry)


cdef inline int64_t add_to_total(const Joiner *z, Py_ssize_t k, int64_t carry) noexcept nogil:
    return add_carry(z.total + z.direct, k - z.direct, add_carry(z.z, z.direct, carry))


cdef void stitch(const Joiner *z, Py_ssize_t sections, Py_ssize_t n) noexcept nogil:
    cdef int64_t carry = 0
    cdef Py_ssize_t section
    for section in range(sections):
        carry = add_carry(limb_at(z, section * n), n, carry) + z.carries[section]
    z.total[sections * n] = carry


cdef inline Status load(Context *context, const FftPlan *plan, FftOperand *operand,
                        Splitter *splitter, const limb *x, Py_ssize_t xn) noexcept nogil:
    require(0 < xn < plan.limbs)
    cdef limb *padded
    if not operand.data:
        return FAILED
    if not plan.rows:
        padded = take(context, xn + 5)
        if not padded:
            return FAILED
        padded[0] = 0
        copy_padded(padded + 1, xn + 4, x, xn)
        x = padded + 1
    operand.source, splitter.source.fill = &splitter.source, split_digits
    splitter.bytes, splitter.length = <uint8_t *>x, xn * sizeof(limb)
    # The digits cover one bit more than x, where the last one's sign is made up for.
    splitter.groups = <unsigned>(8 * xn) // <unsigned>plan.bits + 1
    return OK


cdef inline int hire_for(Context *context, const FftPlan *plan) noexcept nogil:
    return fft_workers(context, plan) if plan.rows else 1


cdef double *fft_prepare(Context *context, const FftPlan *plan, const limb *y,
                         Py_ssize_t yn) noexcept nogil:
    cdef FftOperand operand = FftOperand(take_points(context, plan), NULL)
    cdef Mark mark = context.scratch
    cdef Splitter splitter
    cdef int workers = hire_for(context, plan)
    if (not workers or load(context, plan, &operand, &splitter, y, yn)
            or fft_convolve(context, plan, FftOperand(NULL, NULL), operand, NULL, workers)):
        return NULL
    release(context, mark)
    return operand.data


cdef inline double *convolve_digits(Context *context, const FftPlan *plan, const limb *x,
                                    Py_ssize_t xn, const limb *y, Py_ssize_t yn,
                                    const double *spectrum, const FftSink *sink,
                                    int workers) noexcept nogil:
    cdef FftOperand left = FftOperand(take_points(context, plan), NULL)
    cdef FftOperand right = FftOperand(<double *>spectrum, NULL)
    cdef Splitter splitters[2]
    if not spectrum and (x != y or xn != yn):
        right.data = take_points(context, plan)
        if load(context, plan, &right, &splitters[1], y, yn):
            return NULL
    if (load(context, plan, &left, &splitters[0], x, xn)
            or fft_convolve(context, plan, left, right, sink, workers)):
        return NULL
    return left.data


cdef double *fft_unrounded(Context *context, const FftPlan *plan, const limb *x, Py_ssize_t xn,
                           const limb *y, Py_ssize_t yn) noexcept nogil:
    return convolve_digits(context, plan, x, xn, y, yn, NULL, NULL, 1)


cdef Status fft_multiply(Context *context, const FftPlan *plan, limb *z, Py_ssize_t zn,
                         const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn,
                         const double *spectrum) noexcept nogil:
    require(zn <= plan.limbs + 1)
    cdef Py_ssize_t k = plan.limbs, sections = 2 * plan.points // TILE_WIDTH
    cdef Mark mark = context.scratch
    cdef int workers = hire_for(context, plan)
    cdef limb *total = take(context, k + 1 + JOIN_SLACK) if workers else NULL
    cdef Joiner joiner = Joiner(FftSink(join_digits), z, 0, total, NULL, NULL)
    if not total:
        return FAILED
    if plan.rows:
        joiner.spare = take(context, workers * JOIN_ROOM + sections)
        if not joiner.spare:
            return FAILED
        joiner.carries = <int64_t *>joiner.spare + workers * JOIN_ROOM
        joiner.direct = zn - zn % (k // sections)
    cdef double *data = convolve_digits(context, plan, x, xn, y, yn, spectrum, &joiner.sink,
                                        workers)
    if not data:
        return FAILED
    if plan.rows:
        stitch(&joiner, sections, k // sections)
    else:
        total = joiner.total = <limb *>data

    # B**k = -1, so the signed top limb is taken off the bottom.
    cdef int64_t top = total[k]
    if top < 0:
        top = add_to_total(&joiner, k, -top)
    total[k] = add_to_total(&joiner, k, 1) if top and add_to_total(&joiner, k, -top) else 0
    copy(z + joiner.direct, total + joiner.direct, zn - joiner.direct)
    release(context, mark)
    return OK
