"""Loops for residues that all have the task's format. Each does every item, or returns -1.

Items are stored reduced, so a single product takes a reciprocal's reduction, and only lanes and
long powers use Montgomery's form. A batch of items is inverted with one inversion.

P. Montgomery, "Speeding the Pollard and Elliptic Curve Methods of Factorization", Math. Comp. 48,
1987, section 10.3.1.
"""
from libc.stdint cimport int64_t

from _mparith.arrays.formats cimport WIDEST, Format, Residues, load
from _mparith.bits.contract cimport CHECKED
from _mparith.bits.reciprocal cimport divide_2_by_1
from _mparith.bits.word cimport limb, mul64
from _mparith.integer cimport View, length
from _mparith.kernels cimport kernels
from _mparith.limbs cimport (
    FAILED, OK, REPEATED_LIMBS, Context, Mark, Power, Span, Status, add_n, addmod, bits_at, charge,
    clear, copy, copy_padded, divide_by, mullo, multiply, power_many, release, short_addmod,
    short_submod, sub_n, submod, take, try_remainder,
)


cdef enum:
    SHORT_EXPONENT = 8  # bits, up to which a power is not worth a change of form

cdef limb ZEROS[WIDEST]


cdef inline void add_residue_each(Batch b, const limb *m, int n, bint subtract) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(b.count):
        if subtract:
            short_submod(item_of(b.z, i), item_of(b.x, i), item_of(b.y, i), m, n)
        else:
            short_addmod(item_of(b.z, i), item_of(b.x, i), item_of(b.y, i), m, n)


cdef void add_residue_batch(const Format *format, Batch b, bint subtract) noexcept nogil:
    cdef const Residues *residues = format.residues
    cdef Py_ssize_t i, n = format.n
    if residues.binary and (n > 4 or n == 3 or residues.m.size > n):
        for i in range(b.count):
            (sub_n if subtract else add_n)(item_of(b.z, i), item_of(b.x, i), item_of(b.y, i), n)
            item_of(b.z, i)[n - 1] &= residues.top_mask
    elif n == 1:
        add_residue_each(b, residues.m.limbs, 1, subtract)
    elif n == 2:
        add_residue_each(b, residues.m.limbs, 2, subtract)
    elif n == 4:
        add_residue_each(b, residues.m.limbs, 4, subtract)
    else:
        for i in range(b.count):
            if subtract:
                submod(residues.ring, item_of(b.z, i), item_of(b.x, i), item_of(b.y, i))
            else:
                addmod(residues.ring, item_of(b.z, i), item_of(b.x, i), item_of(b.y, i))


cdef Py_ssize_t add_residues(Task *task, const Batch *batch) noexcept nogil:
    # Or, as its variant, subtract.
    cdef limb total[WIDEST + 1]
    if task.variant or not is_total(batch):
        add_residue_batch(task.format, batch[0], task.variant)
        return batch.count
    add_all(task.format, total, item_of(batch.x, 0), batch.y, batch.count)
    if store_reduced(task.context, task.format, item_of(batch.z, 0),
                     signed_view(total, task.format.n + 1, False)):
        return -1
    return batch.count


cdef Py_ssize_t negate_residues(Task *task, const Batch *batch) noexcept nogil:
    add_residue_batch(task.format, Batch(batch.z, Run(<char *>ZEROS, 0), batch.x, batch.count,
                                         batch.chained), True)
    return batch.count


cdef void multiply_words(const Residues *residues, Batch b) noexcept nogil:
    cdef int shift = residues.shift
    cdef limb d = residues.m.limbs[0] << shift, reciprocal = residues.reciprocal, hi, lo
    cdef Py_ssize_t i
    for i in range(b.count):
        hi, lo = mul64(item_of(b.x, i)[0] << shift, item_of(b.y, i)[0])
        if CHECKED:  # Items that are not reduced would break the contract, though harmlessly.
            hi = min(hi, d - 1)
        item_of(b.z, i)[0] = divide_2_by_1(hi, lo, d, reciprocal)[1] >> shift


cdef inline void wrap_each(Batch b, Py_ssize_t n, limb top_mask) noexcept nogil:
    cdef limb room[UNROLLED]
    cdef Py_ssize_t i
    for i in range(b.count):
        multiply_low(item_of(b.z, i), item_of(b.x, i), item_of(b.y, i), n, room)
        item_of(b.z, i)[n - 1] &= top_mask


cdef Status multiply_long_residues(Context *context, const Format *format, Batch b) noexcept nogil:
    cdef const Residues *residues = format.residues
    cdef Py_ssize_t i, n = format.n
    cdef Mark mark = context.scratch
    cdef limb *product = take(context, 3 * n)
    cdef limb *z
    if not product:
        return FAILED
    for i in range(b.count):
        z = item_of(b.z, i)
        if residues.binary:
            if mullo(context, product, item_of(b.x, i), item_of(b.y, i), n):
                return FAILED
            product[n - 1] &= residues.top_mask
            move_item(z, product, n)
            continue
        if n <= REPEATED_LIMBS:
            kernels.mul(product, item_of(b.x, i), n, item_of(b.y, i), n)
            if try_remainder(product + 2 * n, product, 2 * n, &residues.repeated):
                move_item(z, product + 2 * n, n)
                continue
        elif multiply(context, product, item_of(b.x, i), n, item_of(b.y, i), n):
            return FAILED
        if divide_by(context, NULL, product, product, 2 * n, residues.divisor):
            return FAILED
        move_item(z, product, n)
    release(context, mark)
    return OK


cdef Status multiply_batch(Task *task, Batch b) noexcept nogil:
    cdef const Residues *residues = task.format.residues
    cdef Py_ssize_t n = task.format.n
    if charge(task.context, b.count * (4 * n * n + 2)):
        return FAILED
    if residues.lanes.digits and suits_lanes(&b, n):
        b = rest_of(&b, item_kernels.mulmod(item_of(b.z, 0), item_of(b.x, 0), b.x.stride != 0,
                                            item_of(b.y, 0), b.y.stride != 0, b.count,
                                            &residues.lanes))
    if not residues.binary and n == 1:
        multiply_words(residues, b)
    elif not residues.binary or n > UNROLLED:
        return multiply_long_residues(task.context, task.format, b)
    elif n == 1:
        wrap_each(b, 1, residues.top_mask)
    elif n == 2:
        wrap_each(b, 2, residues.top_mask)
    elif n == 4:
        wrap_each(b, 4, residues.top_mask)
    else:
        wrap_each(b, n, residues.top_mask)
    return OK


cdef Py_ssize_t multiply_residues(Task *task, const Batch *batch) noexcept nogil:
    return -1 if multiply_batch(task, batch[0]) else batch.count


cdef inline Status multiply_dense(Task *task, limb *z, limb *x, limb *y,
                                  Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t n = task.format.n
    return multiply_batch(task, Batch(dense(z, n), dense(x, n), dense(y, n), count, False))


cdef Status invert_dense(Task *task, limb *x, Py_ssize_t count) noexcept nogil:
    # Multiply the two halves, invert those products, and then each is the other half's inverse
    # times its own. That is three products an item, and none in a round waits for another.
    cdef View m = task.format.residues.m
    cdef Py_ssize_t n = task.format.n, half = count // 2, rest = count - half
    cdef limb *products = take(task.context, (rest + half) * n + 1)
    if not products:
        return FAILED
    if count == 1:
        copy_padded(products, m.size, x, n)
        if bits_in(m) > 1 and invert_in_place(task, products, m, NOT_A_UNIT):
            return FAILED
        move_item(x, products, n)
        return OK
    cdef limb *upper = x + rest * n
    cdef limb *spare = products + rest * n
    move_item(products + half * n, x + half * n, (rest - half) * n)
    if (multiply_dense(task, products, x, upper, half) or invert_dense(task, products, rest)
            or multiply_dense(task, spare, products, x, half)
            or multiply_dense(task, x, products, upper, half)):
        return FAILED
    move_item(x + half * n, products + half * n, (rest - half) * n)
    copy(upper, spare, half * n)
    return OK


cdef limb *gathered(Task *task, Run x, Py_ssize_t count) noexcept nogil:
    cdef limb *items = take(task.context, count * task.format.n)
    if items:
        copy_items(dense(items, task.format.n), x, count, task.format.n)
    return items


cdef Py_ssize_t divide_residues(Task *task, const Batch *batch) noexcept nogil:
    # Or, as its variant, invert.
    cdef Batch b = batch[0]
    cdef Py_ssize_t count = b.count if b.y.stride else 1
    cdef limb *inverses = gathered(task, b.y, count)
    if not inverses or invert_dense(task, inverses, count):
        return -1
    b.y = Run(<char *>inverses, 8 * task.format.n if b.y.stride else 0)
    if not task.variant:
        return multiply_residues(task, &b)
    copy_items(b.z, b.y, b.count, task.format.n)
    return b.count


cdef Status raise_by_squares(Task *task, limb *x, Py_ssize_t count, View exponent) noexcept nogil:
    # All items take each step together. Needs exponent != 0, and ignores its sign.
    cdef limb *bases = gathered(task, dense(x, task.format.n), count)
    cdef int64_t bit
    if not bases:
        return FAILED
    for bit in range(bits_in(exponent) - 2, -1, -1):
        if multiply_dense(task, x, x, x, count):
            return FAILED
        if (bits_at(exponent.limbs, length(exponent), bit) & 1
                and multiply_dense(task, x, x, bases, count)):
            return FAILED
    return OK


cdef Status raise_by_windows(Task *task, limb *x, Py_ssize_t count, const View *exponents,
                             bint uniform, bint one_base) noexcept nogil:
    # Items whose exponent is 0 are left as they are.
    cdef const Residues *residues = task.format.residues
    cdef Py_ssize_t i, hard = 0, n = task.format.n, mn = residues.m.size
    cdef Power *powers = <Power *>take(task.context, count * (sizeof(Power) // 8 + mn + 1))
    if not powers:
        return FAILED
    cdef limb *results = <limb *>(powers + count)
    cdef limb **places = <limb **>(results + count * mn)
    cdef View base, exponent
    for i in range(count):
        base = signed_view(x + (0 if one_base else i) * n, n, False)
        exponent = exponents[0 if uniform else i]
        if exponent.size and bits_in(base) > 1 and order_of(base, residues.m) < 0:
            powers[hard] = Power(Span(base.limbs, base.size), Span(exponent.limbs, length(exponent)))
            places[hard] = x + i * n
            hard += 1
    if hard and power_many(task.context, results, powers, hard, residues.ring):
        return FAILED
    for i in range(hard):
        move_item(places[i], results + i * mn, n)
    return OK


cdef Status raise_residues(Task *task, Run z, Run x, Py_ssize_t count, const View *exponents,
                           bint uniform) noexcept nogil:
    # With `uniform`, there is one exponent for all.
    cdef const Residues *residues = task.format.residues
    cdef Py_ssize_t i, inverted = 0, n = task.format.n
    cdef limb *items = gathered(task, x, count)
    cdef limb *inverses = take(task.context, count * n)
    if not items or not inverses:
        return FAILED
    for i in range(count):
        if exponents[0 if uniform else i].size < 0:
            move_item(inverses + inverted * n, items + i * n, n)
            inverted += 1
    if inverted and invert_dense(task, inverses, inverted):
        return FAILED
    for i in range(count if inverted else 0):
        if exponents[0 if uniform else i].size < 0:
            move_item(items + i * n, inverses, n)
            inverses += n
    if uniform and exponents[0].size and (n == 1 or bits_in(exponents[0]) <= SHORT_EXPONENT):
        if raise_by_squares(task, items, count, exponents[0]):
            return FAILED
    elif raise_by_windows(task, items, count, exponents, uniform, not x.stride and not inverted):
        return FAILED
    for i in range(count):
        if not exponents[0 if uniform else i].size:
            clear(items + i * n, n)
            items[i * n] = bits_in(residues.m) > 1
    copy_items(z, dense(items, n), count, n)
    return OK
