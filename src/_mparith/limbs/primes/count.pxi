"""pi(x) = phi(x, a) + a - 1 - P2, where P2 counts the products up to x of two primes above y.

`leaves` gives phi. The cost is about x**(2/3) / log(x)**2, and the memory a twentieth of sqrt(x).
"""
from libc.math cimport cbrt, fabs, log, pow, sqrt
from libc.stdint cimport int64_t, uint32_t

from _mparith.bits.contract cimport require
from _mparith.kernels.sieve_table cimport WORD_SPAN, Tally
from _mparith.limbs cimport (
    ALIGNMENT, FAILED, LISTED, LISTED_COUNT, OK, Mark, charge, close_context, never_interrupted,
    open_context, primes_up_to, release, small_primes, take, workers_for,
)


cdef enum:
    TALLIED_WORDS = 1 << 11  # at a time
    KNOWN_WORDS = 1 << 12
    KNOWN = KNOWN_WORDS * WORD_SPAN  # primes below this are looked up

cdef limb known_words[KNOWN_WORDS]
cdef uint32_t known_before[KNOWN_WORDS]
cdef Tally known = Tally(&known_words[0], &known_before[0], 0)
cdef limb known_count
cdef double balance = 1  # scales y


def set_balance(double factor) -> float:
    """For tuning and tests: scale the bound on the leaves' cofactors, and return the last scale."""
    global balance
    before, balance = balance, factor
    return before


cdef Py_ssize_t primes_between(uint32_t *z, const Tally *pi, limb low, limb high) noexcept nogil:
    # Those with low < p <= high. Needs low >= 5, and room for 64 more.
    cdef limb listed[64]
    cdef limb p, i
    cdef Py_ssize_t count = 0
    for i in range(low // WORD_SPAN, high // WORD_SPAN + 1):
        for p in listed[:loops.list_bits(listed, pi.words + i, 1, i * WORD_SPAN)]:
            z[count] = p
            count += (low < p) & (p <= high)
    return count


cdef Status open_tree(Context *context, Leaves *tree, limb x, limb y) noexcept nogil:
    cdef Window window = Window(0, word_root(x), NULL)
    cdef Py_ssize_t words = window_words(&window)
    window.words = take(context, words)
    tree.x, tree.y, tree.total = x, y, 0
    tree.pi = Tally(window.words, <uint32_t *>take(context, words // 2 + 1), 0)
    if (not window.words or not tree.pi.before
            or sift_window(context, &window, word_root(window.last))):
        return FAILED
    loops.fill_tally(&tree.pi, words, 3)
    tree.a = count_up_to(&tree.pi, y)
    tree.primes = <uint32_t *>take(context, tree.a // 2 + 33)
    if not tree.primes or charge(context, words + y):
        return FAILED
    tree.primes[0], tree.primes[1], tree.primes[2] = 2, 3, 5
    primes_between(tree.primes + 3, &tree.pi, 5, y)
    return list_composites(context, tree)


cdef Status take_off_pairs(Context *context, Leaves *tree, int workers) noexcept nogil:
    # P2 is the sum of pi(x / p) - pi(p) + 1, for y < p <= sqrt(x).
    cdef limb x = tree.x, root = word_root(x), last = x // (tree.y + 1), low, high
    cdef limb b = count_up_to(&tree.pi, root), seen = b, more
    cdef Py_ssize_t i, count, words
    cdef Py_ssize_t most = min(<limb>(SPAN // 4 * min(workers, 32)), last // WORD_SPAN + 1)
    cdef Window window = Window(root + 1, 0, take(context, most))
    cdef Tally tally = Tally(NULL, <uint32_t *>take(context, TALLIED_WORDS // 2), 0)
    cdef uint32_t *primes = <uint32_t *>take(context, 32 * TALLIED_WORDS + 64)
    if not window.words or not tally.before or not primes:
        return FAILED
    tree.total += (b * (b - 1) - tree.a * (tree.a - 1)) // 2
    tree.total -= b * (b - count_up_to(&tree.pi, max(x // window.low, tree.y)))  # x // p is `root`
    while window.low <= last:
        window.last = min(window.low // 30 * 30 + most * WORD_SPAN - 1, last)
        if sift_window(context, &window, word_root(window.last)):
            return FAILED
        for i in range((window_words(&window) - 1) // TALLIED_WORDS + 1):
            words = min(window_words(&window) - i * TALLIED_WORDS, <Py_ssize_t>TALLIED_WORDS)
            tally.words = window.words + i * TALLIED_WORDS
            tally.low = window.low // 30 * 30 + i * TALLIED_WORDS * WORD_SPAN
            low = max(x // (tally.low + words * WORD_SPAN), tree.y)
            high = x // max(tally.low, window.low)
            count = primes_between(primes, &tree.pi, low, high)
            more = loops.fill_tally(&tally, words, 0)
            tree.total -= seen * count + loops.sum_counts(&tally, x, primes, count)
            seen += more
            if charge(context, words + 20 * count):
                return FAILED
        window.low = window.last + 1
    return OK


cdef Status count_primes(Context *context, limb *count, limb x) noexcept nogil:
    require(x <= 1_000_000_000_000_000_000ULL)
    if x < KNOWN:
        count[0] = primes_up_to(x) if x < LISTED else count_up_to(&known, x)
        return OK
    cdef Mark mark = context.scratch
    cdef Leaves tree
    cdef limb cube_root = <limb>cbrt(x) + 1
    while cube_root * cube_root * cube_root > x:
        cube_root -= 1
    # Leaves grow in number with y, and the two sieves shrink.
    cdef limb y = <limb>(balance * cube_root * min(pow(log(x), 4) / 45000, 40.0))
    y = min(max(y, cube_root + 1), word_root(x))
    cdef int workers = workers_for(context, x // y)
    if (not workers or open_tree(context, &tree, x, y) or add_ordinary_leaves(context, &tree)
            or add_easy_leaves(context, &tree, cube_root, workers)
            or add_hard_leaves(context, &tree, workers) or take_off_pairs(context, &tree, workers)):
        return FAILED
    count[0] = tree.total + tree.a - 1
    release(context, mark)
    return OK


cdef double logarithmic_integral(double x) noexcept nogil:
    cdef double ln = log(x), term = 1, total = 0.5772156649015329 + log(ln), n = 0
    while term > 1e-16 * total:
        n += 1
        term *= ln / n
        total += term / n
    return total


cdef limb estimate_prime(limb k) noexcept nogil:
    # Newton's method on the first terms of Riemann's R.
    cdef double x = k * (log(k * log(k)) - 1)
    for _ in range(3):
        x += log(x) * (k - logarithmic_integral(x) + logarithmic_integral(sqrt(x)) / 2
                       + logarithmic_integral(cbrt(x)) / 3)
    return min(<limb>x, 1_000_000_000_000_000_000ULL)


cdef limb select_marked(const Window *window, limb index) noexcept nogil:
    cdef limb listed[64]
    cdef limb count, i = 0
    while (count := loops.count_bits(window.words + i, 1)) <= index:
        index, i = index - count, i + 1
    loops.list_bits(listed, window.words + i, 1, window.low // 30 * 30 + i * WORD_SPAN)
    return listed[index]


cdef limb known_prime(limb k) noexcept nogil:
    cdef Py_ssize_t i = count_at_most(known_before, KNOWN_WORDS, k - 1) - 1
    cdef Window rest = Window(i * WORD_SPAN, KNOWN - 1, &known_words[i])
    return select_marked(&rest, k - 1 - known_before[i])


cdef Status find_prime(Context *context, limb *prime, limb k) noexcept nogil:
    require(k >= 1)
    if k <= known_count:
        prime[0] = small_primes[k - 1] if k <= LISTED_COUNT else known_prime(k)
        return OK
    cdef Mark mark = context.scratch
    cdef limb x = estimate_prime(k), count, found, reach
    cdef Window window
    if count_primes(context, &count, x):
        return FAILED
    while True:  # `count` is pi(x)
        reach = <limb>min((1.02 * fabs(<int64_t>(k - count)) + 20) * log(x), 2.5e8)
        window = Window(x + 1, x + reach, NULL) if count < k else Window(x - reach, x, NULL)
        window.words = take(context, window_words(&window))
        if not window.words or mark_primes(context, &window, &found):
            return FAILED
        if count >= k:
            x, count = window.low - 1, count - found
        elif count + found < k:
            x, count, found = window.last, count + found, 0
        if count < k <= count + found:
            prime[0] = select_marked(&window, k - count - 1)
            release(context, mark)
            return OK
        release(context, mark)


cdef limb tally_known_primes() except 0:
    cdef Context context
    cdef Window window = Window(0, KNOWN - 1, &known_words[0])
    cdef limb scratch[ALIGNMENT]
    open_context(&context, scratch, ALIGNMENT, never_interrupted)
    cdef Status status = sift_window(&context, &window, word_root(KNOWN))
    close_context(&context)
    if status:
        raise MemoryError("no memory for a table of primes")
    return loops.fill_tally(&known, KNOWN_WORDS, 3)


known_count = tally_known_primes()
