"""Stable sorting, through words that each hold a short key above an item's index.

A key is like a float: the sign, length and leading bits of what follows the bits that all the items
share. So it tells items apart whether they cluster or span many magnitudes. The words are sorted by
radix, and each group of equal keys is then sorted in the same way, by keys of its own.
No item moves until the order is known, so an interrupted sort changes nothing.
"""
from libc.stdint cimport int64_t

from _mparith.arrays.formats cimport Format, format_of
from _mparith.bits.contract cimport prefetch, unlikely
from _mparith.bits.word cimport funnel_left, leading_zeros, limb, word_bits
from _mparith.limbs cimport (
    FAILED, OK, Context, Mark, Status, charge, clear, copy, polled_copy, release, take,
)
from _mparith.python.dtypes cimport dtype_of_array


cdef enum:
    FEW_ITEMS = 16  # are sorted by insertion
    CACHED_WORDS = 1 << 15
    RADIX_BITS = 11
    SORT_STEP = 1 << 16  # words between charges

cdef struct Sorter:
    Context *context
    const limb *items
    const Py_ssize_t *places  # of the items, by index; NULL if those are the same
    Py_ssize_t n
    bint is_signed
    int index_bits


cdef inline limb index_in(const Sorter *sorter, limb word) noexcept nogil:
    return word & ((<limb>1 << sorter.index_bits) - 1)


cdef inline const limb *item_for(const Sorter *sorter, limb word) noexcept nogil:
    cdef Py_ssize_t index = index_in(sorter, word)
    return sorter.items + sorter.n * (sorter.places[index] if sorter.places else index)


cdef inline Status pace_sort(Context *context, Py_ssize_t i) noexcept nogil:
    return charge(context, 8 * SORT_STEP) if unlikely(not ~i & (SORT_STEP - 1)) else OK


cdef void insert_words(limb *words, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i, j
    cdef limb word
    for i in range(1, count):
        word, j = words[i], i
        while j and words[j - 1] > word:
            words[j], j = words[j - 1], j - 1
        words[j] = word


cdef inline void start_buckets(limb *sizes, int bits) noexcept nogil:
    cdef limb total = 0
    cdef Py_ssize_t j
    for j in range(1 << bits):
        sizes[j], total = total, total + sizes[j]


cdef Status sort_cached(const Sorter *sorter, limb *words, limb *spare, Py_ssize_t count,
                        limb least, int span) noexcept nogil:
    # Two passes from the low end, over so many of the top bits that few words tie in them.
    cdef int bits = min((min(word_bits(count) + 5, span - sorter.index_bits) + 1) // 2, RADIX_BITS)
    cdef int shift = max(span - 2 * bits, sorter.index_bits)
    cdef limb digits, mask = (1 << bits) - 1
    cdef limb *low = take(sorter.context, 2 << bits)
    cdef Py_ssize_t i, start = 0
    if not low or charge(sorter.context, 12 * count):
        return FAILED
    cdef limb *high = low + (1 << bits)
    clear(low, 2 << bits)
    for i in range(count):
        digits = (words[i] - least) >> shift
        low[digits & mask] += 1
        high[digits >> bits] += 1
    start_buckets(low, bits)
    start_buckets(high, bits)
    for i in range(count):
        digits = (words[i] - least) >> shift & mask
        spare[low[digits]] = words[i]
        low[digits] += 1
    for i in range(count):
        digits = (spare[i] - least) >> shift >> bits
        words[high[digits]] = spare[i]
        high[digits] += 1
    i = 1 if shift > sorter.index_bits else count
    while i < count:
        if unlikely(words[i] < words[i - 1]):
            start, digits = i - 1, (words[i] - least) >> shift
            while start and (words[start - 1] - least) >> shift == digits:
                start -= 1
            while i < count and (words[i] - least) >> shift == digits:
                i += 1
            if sort_words(sorter, words + start, spare, i - start):
                return FAILED
        i += 1
    return OK


cdef Status sort_by_top_bits(const Sorter *sorter, limb *words, limb *spare, Py_ssize_t count,
                             limb least, int span) noexcept nogil:
    cdef int shift = max(span - RADIX_BITS, sorter.index_bits)
    cdef limb *ends = take(sorter.context, 1 << RADIX_BITS)
    cdef Py_ssize_t i, start = 0
    cdef limb bucket
    if not ends:
        return FAILED
    clear(ends, 1 << RADIX_BITS)
    for i in range(count):
        ends[(words[i] - least) >> shift] += 1
        if pace_sort(sorter.context, i):
            return FAILED
    start_buckets(ends, RADIX_BITS)
    for i in range(count):
        bucket = (words[i] - least) >> shift
        spare[ends[bucket]] = words[i]
        ends[bucket] += 1
        if pace_sort(sorter.context, i):
            return FAILED
    for i in range(1 << RADIX_BITS):
        if (sort_words(sorter, spare + start, words + start, ends[i] - start)
                or polled_copy(sorter.context, words + start, spare + start, ends[i] - start)):
            return FAILED
        start = ends[i]
    return OK


cdef Status sort_words(const Sorter *sorter, limb *words, limb *spare,
                       Py_ssize_t count) noexcept nogil:
    # Needs the indices to rise, and keeps them so among equal keys.
    cdef limb least = <limb>-1, greatest = 0
    cdef Mark mark = sorter.context.scratch
    cdef Py_ssize_t i
    if count <= 2 * FEW_ITEMS:
        insert_words(words, count)
        return OK
    for i in range(count):
        least, greatest = min(least, words[i]), max(greatest, words[i])
        if pace_sort(sorter.context, i):
            return FAILED
    least -= index_in(sorter, least)
    cdef int span = word_bits(greatest - least)
    if span > sorter.index_bits and (sort_cached if count <= CACHED_WORDS else sort_by_top_bits)(
            sorter, words, spare, count, least, span):
        return FAILED
    release(sorter.context, mark)
    return OK


cdef void insert_items(const Sorter *sorter, limb *words, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i, j
    cdef limb word
    for i in range(1, count):
        word, j = words[i], i
        while j and compare_items(item_for(sorter, words[j - 1]), item_for(sorter, word), sorter.n,
                                  sorter.is_signed) > 0:
            words[j], j = words[j - 1], j - 1
        words[j] = word


cdef int64_t unshared_bits(const Sorter *sorter, const limb *words,
                           Py_ssize_t count) noexcept nogil:
    # The length of the items without the high bits that they share; or -1, on failure.
    cdef const limb *first = item_for(sorter, words[0])
    cdef const limb *x
    cdef Py_ssize_t i, j, top = 0
    cdef limb differences = 0
    for i in range(1, count):
        prefetch(item_for(sorter, words[min(i + 16, count - 1)]))
        x, j = item_for(sorter, words[i]), sorter.n - 1
        while j > top and x[j] == first[j]:
            j -= 1
        top, differences = j, (differences if j == top else 0) | (x[j] ^ first[j])
        if j == sorter.n - 1 and differences >> 63:
            break
        if charge(sorter.context, sorter.n):
            return -1
    return 64 * top + word_bits(differences)


cdef inline limb key_of(const limb *x, int64_t bits, int length_bits, bint is_signed) noexcept nogil:
    # For the low `bits` bits of x. Needs bits >= 1, and a whole item if it is signed.
    cdef Py_ssize_t j = (bits - 1) >> 6
    cdef limb sign = -(x[j] >> 63 & <limb>is_signed)
    cdef limb top = (x[j] ^ sign) & <limb>-1 >> (-bits & 63)
    while not top and j:
        j -= 1
        top = x[j] ^ sign
    cdef int zeros = leading_zeros(top | 1)
    cdef limb leading = funnel_left(top, x[j - 1] ^ sign if j else 0, zeros)
    cdef limb key = (<limb>(64 * j + 64 - zeros - (top == 0)) << (64 - length_bits)
                     | leading << 1 >> length_bits)
    return (key >> 1 | <limb>1 << 63) ^ sign if is_signed else key


cdef Status sort_group(const Sorter *sorter, limb *words, limb *spare,
                       Py_ssize_t count) noexcept nogil:
    # Put the words in the order of their items. Needs their indices to rise.
    if count <= FEW_ITEMS:
        insert_items(sorter, words, count)
        return charge(sorter.context, 4 * count * sorter.n)
    cdef int64_t bits = unshared_bits(sorter, words, count)
    if bits <= 0:
        return FAILED if bits else OK
    cdef bint is_signed = sorter.is_signed and bits == 64 * sorter.n
    cdef int length_bits = word_bits(bits)
    cdef limb key, mask = index_in(sorter, <limb>-1)
    cdef Py_ssize_t i, start
    for i in range(count):
        key = key_of(item_for(sorter, words[i]), bits, length_bits, is_signed)
        words[i] = key & ~mask | words[i] & mask
        if charge(sorter.context, sorter.n + 8):
            return FAILED
    if sort_words(sorter, words, spare, count):
        return FAILED
    i = 1
    while i < count:
        if unlikely((words[i] ^ words[i - 1]) <= mask):
            start = i - 1
            while i < count and (words[i] ^ words[start]) <= mask:
                i += 1
            # All can tie only if another thread is changing them.
            if i - start < count and sort_group(sorter, words + start, spare, i - start):
                return FAILED
        i += 1
        if pace_sort(sorter.context, i):
            return FAILED
    return OK


cdef Py_ssize_t rising_items(const Sorter *sorter, Py_ssize_t count) noexcept nogil:
    # How many are in order from the start; or -1, on failure.
    cdef Py_ssize_t i
    for i in range(1, count):
        if compare_items(item_for(sorter, i - 1), item_for(sorter, i), sorter.n, sorter.is_signed) > 0:
            return i
        if charge(sorter.context, 2 * sorter.n):
            return -1
    return count


cdef Status rearrange(Sorter *sorter, limb *targets, Py_ssize_t size,
                      Py_ssize_t count) noexcept nogil:
    # Put `targets`, of `size` limbs each, in the order of the items.
    cdef Py_ssize_t i, rising = rising_items(sorter, count)
    if rising < 0 or rising == count:
        return FAILED if rising < 0 else OK
    # Each sorted item is written no further on than the words that are still to be read.
    cdef limb *ordered = take(sorter.context, count * max(size, 2))
    if not ordered:
        return FAILED
    cdef limb *words = ordered + count * (max(size, 2) - 1)
    cdef limb *source
    for i in range(count):
        words[i] = i
        if pace_sort(sorter.context, i):
            return FAILED
    if sort_group(sorter, words, ordered, count):
        return FAILED
    for i in range(count):
        prefetch(targets + size * index_in(sorter, words[min(i + 24, count - 1)]))
        source = targets + size * index_in(sorter, words[i])
        if size == 2:
            move_item(ordered + 2 * i, source, 2)
        else:
            move_item(ordered + size * i, source, size)
        if charge(sorter.context, 8 + size):
            return FAILED
    copy(targets, ordered, count * size)
    return OK


cdef int order_items(limb *items, Py_ssize_t *places, Py_ssize_t count, void *array) noexcept nogil:
    # Sort the places by their items; or, if there are none, the items.
    cdef const Format *format = format_of(dtype_of_array(array))
    cdef LoopCall call
    if count < 2:
        return 0
    cdef Sorter sorter = Sorter(begin_loop(&call), items, places, format.n, format.is_signed,
                                word_bits(count - 1))
    return end_loop(&call, rearrange(&sorter, <limb *>places, 1, count) if places
                    else rearrange(&sorter, items, format.n, count))


cdef int sort_items(limb *items, Py_ssize_t count, void *array) noexcept nogil:
    return order_items(items, NULL, count, array)
