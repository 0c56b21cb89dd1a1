"""From cycles of relations to a congruence of squares, and so to a divisor.

A tree is grown from the vertex 1, and each edge that it leaves out closes a cycle: that edge, and
the paths from both its ends to 1. What the paths share occurs twice, which does no harm.
"""
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy, memmove, memset

from _mparith.bits.word cimport LIMB_MAX


cdef struct Forest:
    uint32_t *ends  # two vertices for each relation
    uint32_t *toward_one  # for each vertex in the tree, 1 more than the relation that leads there
    uint32_t one
    uint32_t *closers
    Py_ssize_t cycles
    uint32_t *path  # room for the relations of any cycle

cdef struct Product:
    # value * word, modulo m.
    limb value[2 * SIEVED_LIMBS]
    limb word


cdef Status grow_forest(Context *context, Relations *relations, Forest *forest) noexcept nogil:
    cdef Py_ssize_t i, kept, count = relations.count, left = count
    cdef uint32_t *tree = take_words(context, 2 * relations.room + 5 * count + 1)
    if not tree or polled_clear(context, <limb *>tree, relations.room):
        return FAILED
    cdef uint32_t *ends = tree + 2 * relations.room
    forest[0] = Forest(ends, tree, vertex_of(relations, 1), ends + 2 * count, 0, ends + 3 * count)
    cdef uint32_t *waiting = forest.path
    cdef uint32_t edge, u, v
    for i in range(count):
        if charge(context, 300):
            return FAILED
        ends[2 * i] = vertex_of(relations, relations.records[i][1])
        ends[2 * i + 1], waiting[i] = vertex_of(relations, relations.records[i][2]), i
    tree[forest.one] = <uint32_t>LIMB_MAX
    while True:
        kept = 0
        for i in range(left):
            if charge(context, 100):
                return FAILED
            edge = waiting[i]
            u, v = ends[2 * edge], ends[2 * edge + 1]
            if tree[u] and tree[v]:
                forest.closers[forest.cycles] = edge
                forest.cycles += 1
            elif tree[u] or tree[v]:
                tree[v if tree[u] else u] = edge + 1
            else:
                waiting[kept], kept = edge, kept + 1
        if kept == left:
            return OK
        left = kept


cdef Py_ssize_t trace_cycle(Forest *forest, Py_ssize_t cycle) noexcept nogil:
    # Lists its relations in `path`, and returns how many.
    cdef uint32_t vertex, edge, closer = forest.closers[cycle]
    cdef Py_ssize_t count = 1
    cdef int side
    forest.path[0] = closer
    for side in range(2):
        vertex = forest.ends[2 * closer + side]
        while vertex != forest.one:
            forest.path[count] = edge = forest.toward_one[vertex] - 1
            vertex ^= forest.ends[2 * edge] ^ forest.ends[2 * edge + 1]
            count += 1
    return count


cdef Status make_matrix(Context *context, const QuadraticSieve *sieve, Forest *forest,
                        SparseColumns *matrix) noexcept nogil:
    # A column for each cycle, with a one for each prime that it has to an odd power.
    cdef const Relations *relations = &sieve.relations
    cdef const uint32_t *record
    cdef Py_ssize_t i, j, k, end, total = 0
    cdef uint32_t row
    for j in range(forest.cycles):
        if charge(context, 1000):
            return FAILED
        for i in range(trace_cycle(forest, j)):
            total += relations.records[forest.path[i]][0]
    matrix.height, matrix.width = sieve.base.count + 3, forest.cycles
    matrix.starts = <Py_ssize_t *>take(context, matrix.width + 1)
    matrix.rows = take_words(context, total)
    cdef uint8_t *odd = <uint8_t *>take(context, matrix.height // 8 + 1)
    if not (matrix.starts and matrix.rows and odd):
        return FAILED
    clear(<limb *>odd, matrix.height // 8 + 1)
    matrix.starts[0] = total = 0
    for j in range(forest.cycles):
        if charge(context, 3000):
            return FAILED
        end = total
        for i in range(trace_cycle(forest, j)):
            record = relations.records[forest.path[i]]
            for k in range(record[0]):
                matrix.rows[end] = row = sieve.rows[row_key(primes_in(relations, record)[k])]
                odd[row] ^= 1
                end += 1
        for i in range(total, end):
            matrix.rows[total] = row = matrix.rows[i]
            total += odd[row]
            odd[row] = 0
        matrix.starts[j + 1] = total
    return OK


cdef Status drop_singletons(Context *context, Forest *forest, SparseColumns *matrix) noexcept nogil:
    # A column with a row to itself is in no set, and many such defeat Lanczos's method. If no more
    # columns than rows are left, none are kept: a set is too unlikely to repay the search.
    cdef uint32_t *weights = take_words(context, matrix.height)
    cdef uint32_t *rows = matrix.rows
    cdef Py_ssize_t i, j, start, stop, kept, before = matrix.width + 1, used = 0
    cdef bint alone
    if not weights:
        return FAILED
    memset(weights, 0, 4 * matrix.height)
    for i in range(matrix.starts[matrix.width]):
        weights[rows[i]] += 1
    while matrix.width < before:
        if charge(context, 4 * matrix.starts[matrix.width]):
            return FAILED
        before, kept, stop = matrix.width, 0, 0
        for j in range(before):
            start, stop, alone = stop, matrix.starts[j + 1], False
            for i in range(start, stop):
                alone |= weights[rows[i]] == 1
            if alone:
                for i in range(start, stop):
                    weights[rows[i]] -= 1
            else:
                memmove(rows + matrix.starts[kept], rows + start, 4 * (stop - start))
                matrix.starts[kept + 1] = matrix.starts[kept] + stop - start
                forest.closers[kept], kept = forest.closers[j], kept + 1
        matrix.width = kept
    for i in range(matrix.height):
        used += weights[i] > 0
    forest.cycles = matrix.width = matrix.width if matrix.width > used else 0
    return OK


cdef inline void begin_product(Product *product) noexcept nogil:
    set_one(product.value, SIEVED_LIMBS)
    product.word = 1


cdef Status times_limbs(Context *context, const QuadraticSieve *sieve, Product *product,
                        const limb *x, Py_ssize_t xn) noexcept nogil:
    cdef limb wide[2 * SIEVED_LIMBS]
    if multiply(context, wide, product.value, sieve.n, x, xn):
        return FAILED
    return remainder(context, product.value, wide, sieve.n + xn, sieve.m, sieve.n)


cdef Status settle_product(Context *context, const QuadraticSieve *sieve,
                           Product *product) noexcept nogil:
    cdef limb word = product.word
    product.word = 1
    return times_limbs(context, sieve, product, &word, 1)


cdef inline Status times_factor(Context *context, const QuadraticSieve *sieve, Product *product,
                                uint32_t factor) noexcept nogil:
    if mul64(product.word, factor)[0] and settle_product(context, sieve, product):
        return FAILED
    product.word *= factor
    return OK


cdef Status times_root(Context *context, const QuadraticSieve *sieve, Product *product,
                       const uint32_t *record) noexcept nogil:
    cdef limb root[SIEVED_LIMBS]
    memcpy(root, record + RECORD_HEAD, 8 * sieve.n)
    return times_limbs(context, sieve, product, root, trimmed(root, sieve.n))


cdef Status try_set(Context *context, const QuadraticSieve *sieve, Forest *forest, const limb *sets,
                    limb bit, uint8_t *odd, limb *divisor) noexcept nogil:
    # The square root takes every second occurrence of each factor. `odd` counts them by vertex,
    # and then by row; as all occur evenly, it is left as zeros.
    cdef const Relations *relations = &sieve.relations
    cdef const uint32_t *record
    cdef Product roots, factors
    cdef Py_ssize_t i, j, k
    cdef size_t place
    cdef uint32_t prime
    begin_product(&roots)
    begin_product(&factors)
    for j in range(forest.cycles):
        for i in range(trace_cycle(forest, j) if sets[j] & bit else 0):
            record = relations.records[forest.path[i]]
            if charge(context, 2000) or times_root(context, sieve, &roots, record):
                return FAILED
            for k in range(2):
                place = forest.ends[2 * forest.path[i] + k]
                odd[place] ^= 1
                if times_factor(context, sieve, &factors, record[1 + k] if odd[place] else 1):
                    return FAILED
            for k in range(record[0]):
                prime = primes_in(relations, record)[k]
                place = 2 * relations.room + sieve.rows[row_key(prime)]
                odd[place] ^= 1
                if times_factor(context, sieve, &factors, max(prime * odd[place], 1U)):
                    return FAILED
    if settle_product(context, sieve, &factors):
        return FAILED
    distance(divisor, roots.value, sieve.n, factors.value, sieve.n)
    return gcd(context, divisor, NULL, NULL, divisor, trimmed(divisor, sieve.n), sieve.m, sieve.n)


cdef Status combine_relations(Context *context, QuadraticSieve *sieve,
                              limb *divisor) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Forest forest
    cdef SparseColumns matrix
    if (grow_forest(context, &sieve.relations, &forest)
            or make_matrix(context, sieve, &forest, &matrix)
            or drop_singletons(context, &forest, &matrix)):
        return FAILED
    cdef Py_ssize_t j, counters = (2 * sieve.relations.room + matrix.height) // 8 + 1
    cdef limb *sets = take(context, matrix.width + counters)
    cdef limb untried = 0
    if (not sets or polled_clear(context, sets + matrix.width, counters)
            or (eliminate if matrix.width < sieve.settings.lanczos
                else block_lanczos)(context, sets, &matrix)):
        return FAILED
    for j in range(matrix.width):
        untried |= sets[j]
    set_one(divisor, sieve.n)
    while untried and is_one(divisor, sieve.n):
        if try_set(context, sieve, &forest, sets, untried & -untried,
                   <uint8_t *>(sets + matrix.width), divisor):
            return FAILED
        if not compare_n(divisor, sieve.m, sieve.n):
            set_one(divisor, sieve.n)
        untried &= untried - 1
    release(context, mark)
    return OK
