"""A draw is the index in whose part of the total a uniform real number falls.

A descent through sums of floats finds it. With h levels, a sum is off by at most 3h roundings of
its value, and a step down adds 8 roundings of the total. So the place within the last weight is off
by under 14h + 4 roundings of 2**-52, which is below TREE_ERROR for any tree that fits in memory.
If it is nearer than that to either end, exact sums decide. A removal adds its branch up afresh,
so errors stay in proportion to the weight that is left.
"""
cimport cython
from cpython.mem cimport PyMem_Free
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport likely, prefetch
from _mparith.bits.word cimport add64, limb
from _mparith.python cimport copy_bytes, pace, pace_objects


cdef enum:
    DESCENTS = 64  # that go down abreast, so that none waits for memory alone
    FIELDS = 2047  # of a finite float's exponent

cdef double TREE_ERROR = 2.0**-44, LEAST_RATIO = 2.0**-1000
cdef double LEAST_TOTAL = 2.0**-900, GREATEST_TOTAL = 2.0**1000


cdef inline double node_sum(const double *x) noexcept nogil:
    return ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]))


cdef inline bint is_in_range(Tree tree) noexcept nogil:
    return LEAST_TOTAL <= tree.levels[tree.height][0] <= GREATEST_TOTAL


cdef int add_up(Tree tree) except -1:
    cdef Py_ssize_t i
    cdef int level
    for level in range(1, tree.height + 1):
        for i in range(tree.sizes[level]):
            tree.levels[level][i] = node_sum(tree.levels[level - 1] + FAN * i)
            pace(i)
    return 0


cdef int rescale(Tree tree, bint is_fresh) except -1:
    cdef list whole = tree.shares.exact(1)
    cdef const double *before = tree.levels[0]
    cdef Py_ssize_t i
    if not tree.own_leaves:
        tree.own_leaves = padded_floats(len(whole))
    greatest = 0
    for i, weight in enumerate(whole):
        if is_fresh or bits_of(before[i]):
            greatest = max(greatest, weight)
        pace_objects(i)
    for i, weight in enumerate(whole):
        if weight and (is_fresh or bits_of(before[i])):
            tree.own_leaves[i] = max(<double>(weight / greatest), LEAST_RATIO)
        else:
            tree.own_leaves[i] = 0
        pace_objects(i)
    tree.levels[0], tree.is_rounded = tree.own_leaves, True
    return add_up(tree)


@cython.final
@cython.no_gc
cdef class Tree:
    def __cinit__(self, Shares shares not None, bint removes):
        self.shares, self.removes = shares, removes
        cdef Py_ssize_t n = shares.count, room = 0
        self.sizes[0] = n
        while n > 1 or not self.height:
            n, self.height = (n + FAN - 1) // FAN, self.height + 1
            self.sizes[self.height], room = n, room + n + FAN
        self.levels[1] = self.branches = <double *>room_for(room, sizeof(double), True)
        cdef int level
        for level in range(1, self.height):
            self.levels[level + 1] = self.levels[level] + (self.sizes[level] + FAN - 1 & -FAN)
        if shares.floats and not shares.cumulative:
            self.levels[0] = shares.floats
            if removes:
                self.levels[0] = self.own_leaves = padded_floats(shares.count)
                copy_bytes(self.own_leaves, shares.floats, shares.count * sizeof(double))
            add_up(self)
        if not is_in_range(self):
            rescale(self, True)

    def __dealloc__(self):
        PyMem_Free(self.own_leaves)
        PyMem_Free(self.branches)


cdef Tree tree_of(object weights, bint removes):
    if not isinstance(weights, Weights):
        return Tree(Shares(weights), removes)
    cdef Weights table = weights
    with cython.critical_section(table):
        tree = table.tree
    if removes or tree is None:
        tree = Tree(table.shares, removes)
    if not removes:
        with cython.critical_section(table):
            table.tree = tree
    return tree


cdef object sum_of_floats(const limb *floats, Py_ssize_t n):
    # In units of the least float.
    cdef limb *sums = <limb *>room_for(2 * FIELDS, sizeof(limb), True)
    cdef limb field, carry
    cdef Py_ssize_t i
    try:
        for i in range(n):
            field = floats[i] >> 52
            sums[2 * field], carry = add64(
                sums[2 * field], floats[i] << 12 >> 12 | <limb>(field != 0) << 52, 0)
            sums[2 * field + 1] += carry
            pace(i)
        total = 0
        for i in range(FIELDS):
            if sums[2 * i] | sums[2 * i + 1]:
                total += (<object>sums[2 * i + 1] << 64 | sums[2 * i]) << <object>max(i - 1, 0)
        return total
    finally:
        PyMem_Free(sums)


cdef object exact_sum(Tree tree, list whole, Py_ssize_t start, Py_ssize_t stop):
    if whole is None:
        return sum_of_floats(<const limb *>tree.levels[0] + start, stop - start)
    cdef Py_ssize_t i
    total = 0
    for i in range(start, stop):
        if tree.levels[0][i]:
            total += whole[i]
        pace_objects(i)
    return total


cdef Py_ssize_t invert_exactly(Tree tree, Reader *reader) except -1:
    cdef Py_ssize_t start, stop, middle
    digits, depth = 0, 0
    while True:
        digits, depth = extended(reader, digits), depth + 1
        whole = tree.shares.exact(depth) if tree.is_rounded else None
        start, stop = 0, tree.sizes[0]
        total = exact_sum(tree, whole, start, stop)
        place = digits * total
        while stop - start > 1:
            middle = (start + stop) >> 1
            left = exact_sum(tree, whole, start, middle) << 64 * depth
            if place < left:
                stop = middle
            else:
                start, place = middle, place - left
        if place + total <= exact_sum(tree, whole, start, stop) << 64 * depth:
            return start


cdef inline Py_ssize_t step_down(const double *x, double *place) noexcept nogil:
    cdef double before[FAN]
    cdef double here = place[0]
    cdef Py_ssize_t child
    before[0], before[1], before[2] = 0, x[0], x[0] + x[1]
    before[3], before[4] = before[2] + x[2], before[2] + (x[2] + x[3])
    before[5], before[6] = before[4] + x[4], before[4] + (x[4] + x[5])
    before[7] = before[6] + x[6]
    child = (<int>(before[1] <= here) + <int>(before[2] <= here) + <int>(before[3] <= here)
             + <int>(before[4] <= here) + <int>(before[5] <= here) + <int>(before[6] <= here)
             + <int>(before[7] <= here))
    place[0] = here - before[child]
    return child


cdef Py_ssize_t descend(Tree tree, limb *z, const limb *words, Py_ssize_t n) noexcept nogil:
    # Up to DESCENTS draws of one word each. Stops at one that is in doubt, and returns how many.
    cdef double places[DESCENTS]
    cdef double total = tree.levels[tree.height][0], error = total * TREE_ERROR
    cdef const double *sums
    cdef Py_ssize_t i, last
    cdef int level
    for i in range(n):
        z[i], places[i] = 0, <int64_t>(words[i] >> 1) * (1.0 / 9223372036854775808.0) * total
    for level in range(tree.height - 1, -1, -1):
        # Rounding may lead into the padding, but then leaves a place that is in doubt.
        sums, last = tree.levels[level], tree.sizes[level] - 1
        for i in range(n):
            z[i] = min(FAN * <Py_ssize_t>z[i] + step_down(sums + FAN * z[i], places + i), last)
            if level:
                prefetch(tree.levels[level - 1] + FAN * z[i])
                prefetch(tree.levels[level - 1] + FAN * z[i] + FAN - 1)
    for i in range(n):
        if not likely(error < places[i] < tree.levels[0][z[i]] - error and estimates_allowed):
            return i
    return n


cdef inline void remove_leaf(Tree tree, Py_ssize_t i) noexcept nogil:
    cdef int level
    tree.levels[0][i] = 0
    for level in range(tree.height):
        i //= FAN
        tree.levels[level + 1][i] = node_sum(tree.levels[level] + FAN * i)


cdef int invert_many(Tree tree, Source source, limb *z, Py_ssize_t n) except -1:
    cdef Py_ssize_t abreast = 1 if tree.removes else DESCENTS, done
    cdef Reader reader
    open_reader(&reader, source, 8 * n * tree.height)
    while n:
        reader.later = n - 1
        if reader.start == reader.stop:
            refill(&reader, 1)
        done = min(abreast, reader.stop - reader.start)
        charge(&reader.feed, 8 * done * tree.height)
        done = descend(tree, z, reader.words + reader.start, done)
        reader.start += done
        if not done:
            close_feed(&reader.feed)
            z[0], done = invert_exactly(tree, &reader), 1
        if tree.removes and n > 1:
            remove_leaf(tree, z[0])
            if not is_in_range(tree):
                close_feed(&reader.feed)
                rescale(tree, False)
        z, n = z + done, n - done
    return close_feed(&reader.feed)
