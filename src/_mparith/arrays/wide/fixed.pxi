"""Quick loops for integers that all have the task's format.

Each returns how many items it did before one that it cannot do, which it leaves unwritten. They go
in order, and finish an item before they read the next, so an operand may be the last result.
Where n is a constant, the loops over limbs unroll and an item stays in registers.
"""
from libc.stdint cimport int64_t

from _mparith.arrays.formats cimport WIDEST, copy_signed, load, sign_of, store
from _mparith.bits.column cimport Column, add_product, next_column
from _mparith.bits.contract cimport unlikely
from _mparith.bits.word cimport add64, funnel_left, funnel_right, limb, mul64, sub64, word_bits
from _mparith.integer cimport View, length
from _mparith.kernels cimport kernels, linear_kernels
from _mparith.kernels.table cimport AND, OR, XOR, Logic, Masks, apply_logic


cdef enum:
    UNROLLED = 8  # the most limbs for which a loop has a copy of its own

cdef struct Batch:
    Run z
    Run x
    Run y
    Py_ssize_t count
    bint chained  # whether an operand may be an earlier result


cdef inline bint suits_lanes(const Batch *batch, Py_ssize_t n) noexcept nogil:
    return (not batch.chained and batch.z.stride == 8 * n and batch.count >= item_kernels.lanes
            and batch.x.stride in (0, 8 * n) and batch.y.stride in (0, 8 * n))


cdef inline Batch rest_of(const Batch *batch, Py_ssize_t done) noexcept nogil:
    return Batch(Run(<char *>item_of(batch.z, done), batch.z.stride),
                 Run(<char *>item_of(batch.x, done), batch.x.stride),
                 Run(<char *>item_of(batch.y, done), batch.y.stride), batch.count - done,
                 batch.chained)


cdef inline bint add_item(limb *z, const limb *x, const limb *y, Py_ssize_t n, bint is_signed,
                          bint subtract, limb *room) noexcept nogil:
    cdef limb carry = 0, flip = -<limb>subtract
    cdef Py_ssize_t j
    for j in range(n):
        if subtract:
            room[j], carry = sub64(x[j], y[j], carry)
        else:
            room[j], carry = add64(x[j], y[j], carry)
    if ((x[n - 1] ^ room[n - 1]) & (y[n - 1] ^ flip ^ room[n - 1])) >> 63 if is_signed else carry:
        return False
    move_item(z, room, n)
    return True


cdef inline Py_ssize_t add_each(Batch b, Py_ssize_t n, bint is_signed, bint subtract,
                                limb *room) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(b.count):
        if not add_item(item_of(b.z, i), item_of(b.x, i), item_of(b.y, i), n, is_signed, subtract,
                        room):
            return i
    return b.count


cdef inline Py_ssize_t add_by_width(Batch b, Py_ssize_t n, bint is_signed,
                                    bint subtract) noexcept nogil:
    cdef limb few[UNROLLED]
    cdef limb many[WIDEST]
    if n == 2:
        return add_each(b, 2, is_signed, subtract, few)
    if n == 4:
        return add_each(b, 4, is_signed, subtract, few)
    if n == 8:
        return add_each(b, 8, is_signed, subtract, few)
    return add_each(b, n, is_signed, subtract, many)


cdef inline void add_columns(limb *sums, limb *carries, limb *negatives, Run x, Py_ssize_t count,
                             Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i, j
    cdef limb signs = 0
    for j in range(n):
        sums[j] = carries[j] = 0
    for i in range(count):
        for j in range(n):
            sums[j] += item_of(x, i)[j]
            carries[j] += sums[j] < item_of(x, i)[j]
        signs += item_of(x, i)[n - 1] >> 63
    negatives[0] = signs


cdef void add_all(const Format *format, limb *total, const limb *start, Run x,
                  Py_ssize_t count) noexcept nogil:
    # total[:n + 1] = start + each item, in two's complement. Each limb is summed apart.
    cdef limb carries[WIDEST]
    cdef limb sums[4]
    cdef limb spills[4]
    cdef Py_ssize_t j, n = format.n
    cdef limb negatives, carry = 0, first, second
    if n == 2:
        add_columns(sums, spills, &negatives, x, count, 2)
    elif n == 4:
        add_columns(sums, spills, &negatives, x, count, 4)
    else:
        add_columns(total, carries, &negatives, x, count, n)
    for j in range(n if n == 2 or n == 4 else 0):
        total[j], carries[j] = sums[j], spills[j]
    for j in range(n):
        total[j], first = add64(total[j], start[j], 0)
        total[j], second = add64(total[j], carry, 0)
        carry = carries[j] + first + second
    total[n] = carry + sign_of(start, n, format.is_signed) - (negatives if format.is_signed else 0)


cdef inline bint is_total(const Batch *batch) noexcept nogil:
    # Whether this is a reduction, of enough items to repay `add_all`.
    return (batch.z.stride == 0 == batch.x.stride and batch.z.data == batch.x.data
            and batch.count >= 4)


cdef Py_ssize_t add_items(Task *task, const Batch *batch) noexcept nogil:
    # Or, as its variant, subtract.
    cdef Py_ssize_t done = 0, n = task.format.n
    cdef bint is_signed = task.format.is_signed
    cdef Format wider = Format(n + 1, is_signed, NULL)
    cdef limb total[WIDEST + 1]
    if is_total(batch) and not task.variant:
        add_all(task.format, total, item_of(batch.x, 0), batch.y, batch.count)
        return batch.count * resize_items(task.format, batch.z, &wider, dense(total, n + 1), 1)
    if suits_lanes(batch, n):
        done = item_kernels.add(item_of(batch.z, 0), item_of(batch.x, 0), batch.x.stride != 0,
                                item_of(batch.y, 0), batch.y.stride != 0, batch.count, n, is_signed,
                                task.variant)
    if task.variant:
        return done + add_by_width(rest_of(batch, done), n, is_signed, True)
    return done + add_by_width(rest_of(batch, done), n, is_signed, False)


cdef inline int64_t bits_beside_sign(const limb *x, Py_ssize_t n, bint is_signed) noexcept nogil:
    # At least log2(|x|).
    cdef limb sign = sign_of(x, n, is_signed), top = x[0] ^ sign
    cdef int64_t below = 0
    cdef Py_ssize_t j
    for j in range(1, n):
        below = 64 * j if x[j] != sign else below
        top = x[j] ^ sign if x[j] != sign else top
    return below + word_bits(top | 1)


cdef inline void multiply_low(limb *z, const limb *x, const limb *y, Py_ssize_t n,
                              limb *room) noexcept nogil:
    # z[:n] = x[:n] * y[:n] mod B**n, which is the same for either sign.
    cdef Column column = Column(0, 0, 0)
    cdef Py_ssize_t j, k
    for k in range(n - 1):
        for j in range(k + 1):
            add_product(&column, x[j], y[k - j])
        room[k] = next_column(&column)
    room[n - 1] = column.low
    for j in range(n):
        room[n - 1] += mul64(x[j], y[n - 1 - j])[1]
    move_item(z, room, n)


cdef bint multiply_item(const Format *format, limb *z, const limb *x,
                        const limb *y) noexcept nogil:
    cdef limb room[4 * UNROLLED]
    cdef limb *product = room + 2 * UNROLLED
    cdef View a = load(format, x, room), b = load(format, y, room + UNROLLED)
    if length(a) < length(b):
        a, b = b, a
    if not b.size:
        return store(format, z, b)
    kernels.mul(product, a.limbs, length(a), b.limbs, length(b))
    return store(format, z, signed_view(product, length(a) + length(b), (a.size ^ b.size) < 0))


cdef inline Py_ssize_t multiply_each(const Format *format, Batch b, Py_ssize_t n) noexcept nogil:
    cdef limb room[UNROLLED]
    cdef bint is_signed = format.is_signed
    cdef int64_t safe = 64 * n - 2 * is_signed
    cdef Py_ssize_t i
    for i in range(b.count):
        if (bits_beside_sign(item_of(b.x, i), n, is_signed)
                + bits_beside_sign(item_of(b.y, i), n, is_signed) <= safe):
            multiply_low(item_of(b.z, i), item_of(b.x, i), item_of(b.y, i), n, room)
        elif not multiply_item(format, item_of(b.z, i), item_of(b.x, i), item_of(b.y, i)):
            return i
    return b.count


cdef Py_ssize_t multiply_items(Task *task, const Batch *batch) noexcept nogil:
    cdef Py_ssize_t n = task.format.n
    if n == 2:
        return multiply_each(task.format, batch[0], 2)
    if n == 4:
        return multiply_each(task.format, batch[0], 4)
    if n == 8:
        return multiply_each(task.format, batch[0], 8)
    return multiply_each(task.format, batch[0], n) if n < UNROLLED else 0


cdef inline int compare_items(const limb *x, const limb *y, Py_ssize_t n,
                              bint is_signed) noexcept nogil:
    # The sign of x - y. Its one branch, on equal top limbs, tends to go one way for a whole array.
    cdef limb flip = <limb>is_signed << 63, a = x[n - 1] ^ flip, b = y[n - 1] ^ flip, borrow = 0
    cdef limb any_bits = 0, difference
    cdef Py_ssize_t j
    if n > 4:
        while a == b and n > 1:
            n -= 1
            a, b = x[n - 1], y[n - 1]
        return (a > b) - (a < b)
    for j in range(n - 1):
        difference, borrow = sub64(x[j], y[j], borrow)
        any_bits |= difference
    difference, borrow = sub64(a, b, borrow)
    return ((any_bits | difference) != 0) - 2 * <int>borrow


cdef inline void compare_each(Batch b, Py_ssize_t n, bint is_signed, int variant) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(b.count):
        b.z.data[i * b.z.stride] = holds(variant, compare_items(item_of(b.x, i), item_of(b.y, i),
                                                                n, is_signed))


cdef Py_ssize_t relate_items(Task *task, const Batch *batch) noexcept nogil:
    cdef Py_ssize_t n = task.format.n
    if n == 2:
        compare_each(batch[0], 2, task.format.is_signed, task.variant)
    elif n == 4:
        compare_each(batch[0], 4, task.format.is_signed, task.variant)
    else:
        compare_each(batch[0], n, task.format.is_signed, task.variant)
    return batch.count


cdef inline void choose_each(Batch b, Py_ssize_t n, bint is_signed, int variant) noexcept nogil:
    cdef const limb *x
    cdef const limb *y
    cdef size_t second
    cdef Py_ssize_t i
    if is_total(&b):
        x = item_of(b.x, 0)
        for i in range(b.count):
            if unlikely(holds(variant, compare_items(item_of(b.y, i), x, n, is_signed))):
                x = item_of(b.y, i)
        move_item(item_of(b.z, 0), x, n)
        return
    for i in range(b.count):
        x, y = item_of(b.x, i), item_of(b.y, i)
        second = -<size_t>holds(variant, compare_items(y, x, n, is_signed))
        move_item(item_of(b.z, i), <const limb *>(<size_t>x & ~second | <size_t>y & second), n)


cdef Py_ssize_t choose_items(Task *task, const Batch *batch) noexcept nogil:
    cdef Py_ssize_t n = task.format.n
    if n == 2:
        choose_each(batch[0], 2, task.format.is_signed, task.variant)
    elif n == 4:
        choose_each(batch[0], 4, task.format.is_signed, task.variant)
    else:
        choose_each(batch[0], n, task.format.is_signed, task.variant)
    return batch.count


cdef inline void combine_each(Batch b, Py_ssize_t n, Logic logic) noexcept nogil:
    cdef Py_ssize_t i, j
    for i in range(b.count):
        for j in range(n):
            item_of(b.z, i)[j] = apply_logic(logic, item_of(b.x, i)[j], item_of(b.y, i)[j])


cdef Py_ssize_t combine_items(Task *task, const Batch *batch) noexcept nogil:
    cdef Py_ssize_t n = task.format.n
    cdef Masks none = Masks(0, 0, 0)
    if suits_lanes(batch, n) and batch.x.stride and batch.y.stride:
        linear_kernels.logic(<Logic>task.variant, item_of(batch.z, 0), item_of(batch.x, 0),
                             item_of(batch.y, 0), n * batch.count, &none)
    elif task.variant == AND:
        combine_each(batch[0], n, AND)
    elif task.variant == OR:
        combine_each(batch[0], n, OR)
    else:
        combine_each(batch[0], n, XOR)
    return batch.count


cdef inline Py_ssize_t negate_each(Batch b, Py_ssize_t n, bint absolute) noexcept nogil:
    cdef const limb *x
    cdef Py_ssize_t i
    for i in range(b.count):
        x = item_of(b.x, i)
        if unlikely(x[n - 1] == <limb>1 << 63):  # as the least value has
            return i
        copy_signed(item_of(b.z, i), x, n, sign_of(x, n, True) if absolute else <limb>-1)
    return b.count


cdef Py_ssize_t negate_items(Task *task, const Batch *batch) noexcept nogil:
    # Or, as its variant, take absolute values.
    cdef Py_ssize_t n = task.format.n
    if not task.format.is_signed:
        return keep_items(task, batch) if task.variant else 0
    if n == 2:
        return negate_each(batch[0], 2, task.variant)
    return negate_each(batch[0], 4, task.variant) if n == 4 else negate_each(batch[0], n,
                                                                             task.variant)


cdef Py_ssize_t keep_items(Task *task, const Batch *batch) noexcept nogil:
    copy_items(batch.z, batch.x, batch.count, task.format.n)
    return batch.count


cdef inline Py_ssize_t shift_each(Batch b, Py_ssize_t n, bint is_signed, bint left) noexcept nogil:
    # An item lies between its sign and zeros, and the result is a window on those limbs.
    cdef limb padded[3 * UNROLLED + 1]
    cdef const limb *window
    cdef limb count, high
    cdef Py_ssize_t i, j
    for j in range(n):
        padded[j] = 0
    for i in range(b.count):
        count, high = item_of(b.y, i)[0], 0
        for j in range(1, n):
            high |= item_of(b.y, i)[j]
        if high or count >= <limb>(64 * n):
            return i
        if left and bits_beside_sign(item_of(b.x, i), n, is_signed) + <int>count > 64 * n - is_signed:
            return i
        for j in range(n):
            padded[n + j], padded[2 * n + j] = item_of(b.x, i)[j], sign_of(item_of(b.x, i), n, is_signed)
        window = &padded[n - 1 - (count >> 6) if left else n + (count >> 6)]
        for j in range(n):
            item_of(b.z, i)[j] = (funnel_left(window[j + 1], window[j], count & 63) if left
                                  else funnel_right(window[j + 1], window[j], count & 63))
    return b.count


cdef Py_ssize_t shift_items(Task *task, const Batch *batch) noexcept nogil:
    cdef Py_ssize_t n = task.format.n
    if n == 2:
        return shift_each(batch[0], 2, task.format.is_signed, task.variant)
    if n == 4:
        return shift_each(batch[0], 4, task.format.is_signed, task.variant)
    return shift_each(batch[0], n, task.format.is_signed, task.variant) if 2 < n <= UNROLLED else 0
