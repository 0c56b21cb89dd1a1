"""Each prime up to the root of a part's last number visits its multiples there, and divides itself
out by its inverse modulo B. What is then left of a number is 1 or a prime.
"""
from libc.stdint cimport int8_t

from _mparith.bits.reciprocal cimport odd_inverse
from _mparith.bits.word cimport LIMB_MAX, mul64, word_bits
from _mparith.kernels cimport kernels
from _mparith.limbs cimport (
    FAILED, LISTED, OK, Mark, add_n, charge, clear, copy, finish_words, primes_up_to, release,
    small_primes, take,
)


cdef enum:
    CACHED_ITEMS = 1 << 14
    MOST_ITEMS = 1 << 21  # in a part
    ITEMS_AT_ONCE = 1 << 16  # between two charges

cdef struct Part:
    const Table *table
    limb start
    Py_ssize_t count
    limb *rests
    limb *values
    limb *spare  # of a value's width


cdef inline Py_ssize_t part_items(const Table *table) noexcept nogil:
    cdef limb root = word_root(table.start + (table.count - 1) * table.step)
    return min(<limb>table.count, max(root if table.step == 1 else 4 * root, <limb>CACHED_ITEMS),
               <limb>(MOST_ITEMS // table.width + 1))


cdef bint sieving_pays(const Table *table) noexcept nogil:
    # In cycles: what a part spends on its primes, and what factoring its numbers would.
    cdef limb root = word_root(table.start + (table.count - 1) * table.step)
    cdef int bits = word_bits(root)
    return (root * (40 if table.step == 1 else 200) // bits
            < <limb>part_items(table) * (500 + (2 << 3 * bits // 8)))


cdef void scale_divisor_sum(const Part *part, limb *value, limb p, int exponent) noexcept nogil:
    # By 1 + q + ... + q**exponent, where q = p**power, in Horner's way.
    cdef Py_ssize_t width = part.table.width
    cdef limb left, factor
    copy(part.spare, value, width)
    for _ in range(exponent):
        left = part.table.power
        while left:
            factor = 1
            while left and not mul64(factor, p)[0]:
                factor, left = factor * p, left - 1
            kernels.mul_1(value, value, width, factor)
        add_n(value, value, part.spare, width)


cdef inline limb small_power(limb p, limb power) noexcept nogil:
    cdef limb result = 1
    for _ in range(power):
        result *= p
    return result


cdef inline void visit(const Part *part, Py_ssize_t i, Py_ssize_t stop, limb stride, limb p,
                       Function function, bint wide) noexcept nogil:
    # Needs p to divide each of these numbers.
    cdef limb *rests = part.rests
    cdef limb *values = part.values
    cdef limb inverse = odd_inverse(p), most = LIMB_MAX // p, rest, factor
    cdef limb q = small_power(p, part.table.power) if function == DIVISOR_SUM and not wide else 0
    cdef int exponent
    while i < stop:
        rest, exponent = rests[i] >> 1 if p == 2 else rests[i] * inverse, 1
        factor = -1 if function == MOBIUS else p - 1 if function == TOTIENT else q + 1
        while not rest & 1 if p == 2 else rest * inverse <= most:
            rest, exponent = rest >> 1 if p == 2 else rest * inverse, exponent + 1
            factor = (0 if function == MOBIUS else factor * p if function == TOTIENT
                      else factor * q + 1)
        rests[i] = rest
        if wide:
            scale_divisor_sum(part, values + i * part.table.width, p, exponent)
        else:
            values[i] *= factor
        i += stride


cdef Status divide_multiples(Context *context, const Part *part, limb p) noexcept nogil:
    cdef const Table *table = part.table
    cdef limb i = p - 1 - (part.start - 1) % p, stride = p, stop
    if table.step > 1:
        if table.step % p:
            i = i * finish_words(table.step % p, p)[0].m11 % p
        elif i:
            return OK
        else:
            stride = 1
    while i < <limb>part.count:
        stop = min(i + stride * (ITEMS_AT_ONCE // table.width + 1), <limb>part.count)
        if table.function == MOBIUS:
            visit(part, i, stop, stride, p, MOBIUS, False)
        elif table.function == TOTIENT:
            visit(part, i, stop, stride, p, TOTIENT, False)
        elif table.width == 1:
            visit(part, i, stop, stride, p, DIVISOR_SUM, False)
        else:
            visit(part, i, stop, stride, p, DIVISOR_SUM, True)
        if charge(context, 10 * table.width * table.width * (stop - i) // stride):
            return FAILED
        i = stop
    return OK


cdef Status divide_by_large_primes(Context *context, const Part *part,
                                   limb root) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Source *source = <Source *>take(context, sizeof(Source) // sizeof(limb))
    cdef limb p, first = LISTED // 30
    cdef Py_ssize_t count
    if not source:
        return FAILED
    while first <= root // 30:
        open_source(source, first, min(root // 30 + 1 - first, <limb>SPAN))
        while source.left:
            count = draw_primes(source)
            if charge(context, 100 * count):
                return FAILED
            for p in source.primes[:count]:
                if LISTED < p <= root and divide_multiples(context, part, p):
                    return FAILED
        first += SPAN
    release(context, mark)
    return OK


cdef void take_last_primes(const Part *part, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    cdef Table table = part.table[0]
    cdef limb *rests = part.rests
    cdef limb *values = part.values
    cdef Py_ssize_t i
    if table.function == MOBIUS:
        for i in range(start, stop):
            values[i] *= 2 * <limb>(rests[i] == 1) - 1
    elif table.function == TOTIENT:
        for i in range(start, stop):
            values[i] *= rests[i] - (rests[i] > 1)
    elif table.width == 1:
        for i in range(start, stop):
            values[i] *= small_power(rests[i], table.power) + (rests[i] > 1)
    else:
        for i in range(start, stop):
            scale_divisor_sum(part, values + i * table.width, rests[i], rests[i] > 1)


cdef Status fill_part(Context *context, const Part *part) noexcept nogil:
    cdef Py_ssize_t i, width = part.table.width, at_once = ITEMS_AT_ONCE // width + 1
    cdef limb p, step = part.table.step, root = word_root(part.start + (part.count - 1) * step)
    if width > 1:
        clear(part.values, part.count * width)
    for i in range(part.count):
        part.rests[i], part.values[i * width] = part.start + i * step, 1
    for p in small_primes[:primes_up_to(min(root, <limb>(LISTED - 1)))]:
        if divide_multiples(context, part, p):
            return FAILED
    if root > LISTED and divide_by_large_primes(context, part, root):
        return FAILED
    i = 0
    while i < part.count:
        if charge(context, 4 * width * width * min(at_once, part.count - i)):
            return FAILED
        take_last_primes(part, i, min(i + at_once, part.count))
        i += at_once
    return OK


cdef Status sieve_values(Context *context, void *values, const Table *table) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Py_ssize_t i, done = 0, items = part_items(table)
    cdef limb *room = take(context, 2 * items + table.width)
    cdef Part part = Part(table, table.start, 0, room, room + items, room + 2 * items)
    if not room:
        return FAILED
    while done < table.count:
        part.start, part.count = table.start + done * table.step, min(items, table.count - done)
        if table.function != MOBIUS:
            part.values = <limb *>values + done * table.width
        if fill_part(context, &part):
            return FAILED
        for i in range(part.count if table.function == MOBIUS else 0):
            (<int8_t *>values)[done + i] = part.values[i]
        done += part.count
    release(context, mark)
    return OK
