"""The attempts of a draw, for as long as a plan can decide them.

Many draws from one plan first make a table of its bounds. That decides nothing differently.
"""
from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.stdlib cimport llabs

from _mparith.bits.contract cimport likely, unlikely
from _mparith.bits.word cimport leading_zeros, limb, mul64, word_bits
from _mparith.random cimport Reader, charge, estimates_allowed, read_below, read_word, refill
from _mparith.random.plans cimport (
    CEILING, CONSTANT, SEARCH, SEARCH_ERROR, Plan, height_at, next_ratio, rough_gap,
)


cdef enum:
    SHORT_SPAN = 1 << 24  # places, up to which an attempt is one word
    LEAST_FOR_TABLE = 64  # draws
    MOST_BANDS = 1024  # on a side
    TABLED_STEPS = 8
    MOST_STEPS = 256  # of a search, before all but 2**-20 of the total is reached
    GUIDE_BITS = 10

cdef enum Verdict:
    REJECT
    ACCEPT
    DOUBT

cdef struct Attempt:
    # One that is in doubt: its place on the step, and the digits of its real number so far.
    limb index, digits
    int bits

cdef struct Band:
    # Over a run of places, heights below `low` are accepted and those above low + gap rejected.
    uint32_t low, gap

cdef struct Table:
    # Of a staircase, each band has 2**shift places, and the last all that are left.
    int shift
    limb last
    Band bands[2 * MOST_BANDS + 2]
    # Of a search, a word from starts[k] to ends[k] gives k. The guide has a k that is no greater.
    limb starts[MOST_STEPS]
    limb ends[MOST_STEPS]
    uint8_t guide[1 << GUIDE_BITS]


cdef inline Verdict search(const Plan *plan, limb word, int64_t *k) noexcept nogil:
    cdef double u = <int64_t>(word >> 1) * 2.0**-63, term = plan.first, total = term, steps = 0
    if unlikely(not estimates_allowed):
        return DOUBT
    if unlikely(u > CEILING - 4 * SEARCH_ERROR):
        return REJECT if u > CEILING + SEARCH_ERROR else DOUBT
    while total < u - SEARCH_ERROR:
        term *= next_ratio(plan, steps)
        total, steps = total + term, steps + 1
    k[0] = <int64_t>steps
    return ACCEPT if likely(total > u + SEARCH_ERROR) else DOUBT


cdef inline limb as_word(double x) noexcept nogil:
    return <limb><int64_t>(max(x, 0.0) * 2.0**63) << 1


cdef inline void tabulate_search(Table *table, const Plan *plan) noexcept nogil:
    # The last entry takes all the words that are left, and decides none.
    cdef double term = plan.first, total = term
    cdef int k = 0, i
    table.starts[0] = 0
    while True:
        table.ends[k], k = as_word(total - SEARCH_ERROR), k + 1
        table.starts[k] = as_word(total + SEARCH_ERROR)
        if total > CEILING - 2.0**-20:
            break
        term *= next_ratio(plan, k - 1)
        total += term
    table.starts[k] = table.ends[k] = <limb>-1
    k = 0
    for i in range(1 << GUIDE_BITS):
        while table.ends[k] < <limb>i << (64 - GUIDE_BITS):
            k += 1
        table.guide[i] = k


cdef inline void tabulate_stairs(Table *table, const Plan *plan, Py_ssize_t draws) noexcept nogil:
    # The weights fall on each side, so a band is bounded by its own first place and the next's.
    cdef int64_t most = min(<int64_t>(3 * sqrt(draws)), <int64_t>MOST_BANDS)
    cdef int64_t high, following, low, i, side
    table.shift = word_bits((TABLED_STEPS * plan.width - 1) // most)
    table.last = TABLED_STEPS * plan.width >> table.shift
    for side in range(1 + plan.two_sided):
        high = height_at(plan, -side)
        for i in range(<int64_t>table.last + 1):
            following = height_at(plan, (i + 1) << table.shift ^ -side) if high else 0
            low = 0 if i == <int64_t>table.last else following if table.shift else high
            low = max(min(low, high) - plan.error, 0)
            table.bands[2 * i + side] = Band(low, high + plan.error - low)
            high = following


cdef inline bint tabulate(Table *table, const Plan *plan, Py_ssize_t draws) noexcept nogil:
    # Returns whether a table is worth making.
    if draws < LEAST_FOR_TABLE or plan.method == CONSTANT or not estimates_allowed:
        return False
    if plan.method == SEARCH:
        tabulate_search(table, plan)
    else:
        tabulate_stairs(table, plan, draws)
    return True


cdef inline int step_of(limb digits) noexcept nogil:
    # Of 32 digits. It is 31 if all are 0, whose height is then 0 and in doubt.
    return leading_zeros(digits | 1) - 32


cdef inline int64_t height_of(limb digits) noexcept nogil:
    return digits & <limb>0x7FFFFFFF >> step_of(digits)


cdef inline Band band_at(const Table *table, limb distance, limb side) noexcept nogil:
    return table.bands[2 * min(distance >> table.shift, table.last) + side]


cdef inline Verdict judge(const Plan *plan, const Table *table, limb distance, limb side,
                          limb digits) noexcept nogil:
    cdef int64_t height = height_of(digits), limit
    cdef Band band
    if table:
        band = band_at(table, distance, side)
        if likely(<limb>(height - band.low) > band.gap):
            return ACCEPT if height < band.low else REJECT
    cdef double gap = rough_gap(plan, distance ^ -side, height)
    if likely(gap != 0 and estimates_allowed):
        return ACCEPT if gap > 0 else REJECT
    limit = height_at(plan, distance ^ -side)
    if unlikely(llabs(height - limit) <= plan.error or not digits or not estimates_allowed):
        return DOUBT
    return ACCEPT if height < limit else REJECT


cdef inline int attempt_words(const Plan *plan) noexcept nogil:
    return 1 if plan.method == SEARCH or plan.width << plan.two_sided <= SHORT_SPAN else 2


cdef inline int attempt_once(Reader *reader, const Plan *plan, const Table *table, int64_t *k,
                             Attempt *attempt) except -1 nogil:
    # Returns a Verdict.
    cdef limb word, product, side, distance
    if plan.method == SEARCH:
        attempt[0] = Attempt(0, read_word(reader), 64)
        return search(plan, attempt.digits, k)
    cdef limb span = plan.width << plan.two_sided
    if span <= SHORT_SPAN:
        word = read_word(reader)
        product = <uint32_t>word * span
        if unlikely(<uint32_t>product < span) and <uint32_t>product < (<limb>1 << 32) % span:
            return REJECT
        attempt[0] = Attempt(product >> 32, word >> 32, 32)
    else:
        attempt.index = read_below(reader, span)
        attempt.digits, attempt.bits = read_word(reader) >> 32, 32
    side = attempt.index & plan.two_sided
    distance = step_of(attempt.digits) * plan.width + (attempt.index >> plan.two_sided)
    k[0] = distance ^ -side
    return judge(plan, table, distance, side, attempt.digits)


cdef inline bint draw_one(Reader *reader, const Plan *plan, int64_t *value,
                          Attempt *attempt) except -1 nogil:
    # Returns False at an attempt that is in doubt.
    cdef int64_t k = 0
    cdef int verdict = ACCEPT if plan.method == CONSTANT else REJECT
    while verdict == REJECT:
        verdict = attempt_once(reader, plan, NULL, &k, attempt)
    value[0] = plan.base + (k ^ plan.flip)
    return verdict == ACCEPT


cdef inline Py_ssize_t search_by_table(Reader *reader, const Plan *plan, const Table *table,
                                       int64_t *z, Py_ssize_t n) noexcept nogil:
    # This and the next make up to n attempts, from unread words, for as long as the table decides
    # them. They return how many values they wrote.
    cdef const limb *words = reader.words + reader.start
    cdef int64_t base = plan.base, flip = plan.flip, k
    cdef Py_ssize_t i = 0
    n = min(n, reader.stop - reader.start)
    while i < n:
        k = table.guide[words[i] >> (64 - GUIDE_BITS)]
        while unlikely(words[i] > table.ends[k]):
            k += 1
        if unlikely(words[i] <= table.starts[k]):
            break
        z[i] = base + (k ^ flip)
        i += 1
    reader.start += i
    return i


cdef inline Py_ssize_t climb_by_table(Reader *reader, const Plan *plan, const Table *table,
                                      int64_t *z, Py_ssize_t n, bint is_short,
                                      int two_sided) noexcept nogil:
    cdef const limb *words = reader.words + reader.start
    cdef const limb *end = words + min(n * (2 - is_short), reader.stop - reader.start)
    cdef const Band *bands = &table.bands[0]
    cdef limb width = plan.width, span = width << two_sided, index, rest, digits, distance, side
    cdef limb last = table.last, height
    cdef limb least = (<limb>1 << 32) % span if is_short else span
    cdef int64_t base = plan.base, flip = plan.flip
    cdef int shift = table.shift
    cdef Py_ssize_t kept = 0
    cdef Band band
    while words < end - (not is_short):
        if is_short:
            index = <uint32_t>words[0] * span
            index, rest, digits = index >> 32, <uint32_t>index, words[0] >> 32
        elif likely(span & (span - 1) != 0):
            index, rest = mul64(words[0], span)
            digits = words[1] >> 32
        else:
            index, rest, digits = words[0] & (span - 1), span, words[1] >> 32
        side, distance = index & two_sided, step_of(digits) * width + (index >> two_sided)
        band, height = bands[2 * min(distance >> shift, last) + side], height_of(digits)
        if unlikely(rest < least or height - band.low <= band.gap):
            break
        z[kept] = base + (distance ^ -side ^ flip)
        kept += height < band.low
        words += 2 - is_short
    reader.start = words - reader.words
    return kept


cdef inline Py_ssize_t draw_many(Reader *reader, const Plan *plan, const Table *table, int64_t *z,
                                 Py_ssize_t n, Py_ssize_t later, Attempt *attempt) except -1 nogil:
    # Up to n values, after which `later` words are sure to be read. Stops at an attempt that is in
    # doubt, and returns how many.
    cdef bint is_short = attempt_words(plan) == 1
    cdef Py_ssize_t done = 0
    cdef int64_t k = 0
    cdef int verdict
    charge(&reader.feed, 4 * n)
    while done < n:
        if table:
            if reader.start == reader.stop:
                reader.later = (n - done - 1) * (2 - is_short) + later
                refill(reader, 2 - is_short)
            if plan.method == SEARCH:
                done += search_by_table(reader, plan, table, z + done, n - done)
            elif not is_short:
                done += climb_by_table(reader, plan, table, z + done, n - done, False,
                                       plan.two_sided)
            elif plan.two_sided:
                done += climb_by_table(reader, plan, table, z + done, n - done, True, True)
            else:
                done += climb_by_table(reader, plan, table, z + done, n - done, True, False)
            if done == n:
                break
        reader.later = (n - done - 1) * (2 - is_short) + later
        verdict = attempt_once(reader, plan, table, &k, attempt)
        if unlikely(verdict == DOUBT):
            break
        z[done] = plan.base + (k ^ plan.flip)
        done += verdict == ACCEPT
    return done
