"""An alias table has a column for each weight, holding that index and at most one other, so a draw
is a uniform column and one coin. It is defined in integers, where nothing is left over to round.

A column keeps only an estimate of its chance, and a coin too close to call is settled exactly. For
floats the table is built in 128 bits, which is given up if any comparison is in doubt.

M. Vose, "A linear algorithm for generating random numbers with a given distribution", IEEE TSE
17(9), 1991.
"""
cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport ldexp

from _mparith.integer import Integer

from _mparith.bits.contract cimport unlikely
from _mparith.bits.pair cimport add_pair, pair_below, scale_pair, sub_pair
from _mparith.bits.word cimport (
    LIMB_MAX, div64, funnel_right, leading_zeros, limb, mul64, trailing_zeros, word_bits,
)
from _mparith.python cimport STEPS_BETWEEN_PAUSES, next_piece, pace, pace_objects
from _mparith.python.ndarray cimport data_of
from _mparith.python.types cimport publish


cdef enum:
    MOST_INDEX_BITS = 30  # for a table in 128 bits
    NEAR_MEAN = 1 << 24

cdef struct Fixed:
    # Floats in a unit that makes n times the greatest under 2**126, rounded down.
    const limb *floats
    bint cumulative
    int unit  # the exponent field of a float whose last place is the unit
    limb lost  # not 0, once any has been rounded
    limb n
    Wide total
    limb doubt  # the most by which a sum of excesses may be off

cdef struct Cursor:
    # Goes down through the set bits of a bitmap, or with `flip` the clear ones.
    const limb *bitmap
    limb flip, bits
    Py_ssize_t word


cdef inline Wide in_units(Fixed *fixed, Py_ssize_t i) noexcept nogil:
    cdef limb bits = fixed.floats[i], field = bits >> 52
    cdef limb mantissa = bits << 12 >> 12 | <limb>(field != 0) << 52
    cdef int shift = max(<int>field, 1) - fixed.unit
    if unlikely(shift < 0):
        shift = min(-shift, 63)
        fixed.lost |= mantissa << (64 - shift)
        return Wide(0, mantissa >> shift)
    cdef limb low = mantissa << (shift & 63), high = mantissa >> 1 >> (~shift & 63)
    cdef limb is_far = -<limb>(shift >> 6)
    return Wide(high ^ (high ^ low) & is_far, low & ~is_far)


cdef inline Wide excess_of(Fixed *fixed, Py_ssize_t i) noexcept nogil:
    # n times the weight, less the total, in two's complement.
    cdef Wide x = in_units(fixed, i), before
    if fixed.cumulative and i:
        before = in_units(fixed, i - 1)
        x.hi, x.lo = sub_pair(x.hi, x.lo, before.hi, before.lo)
    x.hi, x.lo = scale_pair(x.hi, x.lo, fixed.n)
    x.hi, x.lo = sub_pair(x.hi, x.lo, fixed.total.hi, fixed.total.lo)
    return x


cdef inline bint is_close(limb x, limb y, limb slack) noexcept nogil:
    return unlikely(x - y + slack <= 2 * slack)


cdef inline bint is_near_zero(Wide x, limb doubt) noexcept nogil:
    x.hi, x.lo = add_pair(x.hi, x.lo, 0, doubt)
    return pair_below(x.hi, x.lo, 0, 2 * doubt)


cdef inline Py_ssize_t next_index(Cursor *cursor) noexcept nogil:
    # Needs one to be left.
    while unlikely(not cursor.bits):
        cursor.word -= 1
        cursor.bits = cursor.bitmap[cursor.word] ^ cursor.flip
    cdef int place = trailing_zeros(cursor.bits)
    cursor.bits &= cursor.bits - 1
    return 64 * cursor.word + 63 - place


cdef inline Cursor cursor_on(const limb *bitmap, Py_ssize_t n, limb flip) noexcept nogil:
    cdef Py_ssize_t word = (n - 1) >> 6
    return Cursor(bitmap, flip, (bitmap[word] ^ flip) & LIMB_MAX << (-n & 63), word)


cdef Py_ssize_t mark_heavy(Fixed fixed, limb *bitmap) except -1:
    # Weight i is bit 63 - i % 64 of its word. Returns how many are heavy, or 0 if in doubt.
    # A float that is NEAR_MEAN places from the mean is further than rounding or `doubt` can reach.
    cdef Py_ssize_t n = fixed.n, heavy = 0, word, i
    cdef limb mean = bits_of(ldexp((ldexp(fixed.total.hi, 64) + fixed.total.lo) / n,
                                   fixed.unit - 1075))
    cdef limb near = NEAR_MEAN if mean >> 52 and not fixed.cumulative else LIMB_MAX >> 1
    cdef limb bits, is_heavy
    cdef Wide excess
    for word in range((n + 63) >> 6):
        bits = 0
        for i in range(64 * word, min(64 * word + 64, n)):
            is_heavy = fixed.floats[i] > mean
            if is_close(fixed.floats[i], mean, near):
                excess = excess_of(&fixed, i)
                if is_near_zero(excess, fixed.doubt):
                    return 0
                is_heavy = ~excess.hi >> 63
            bits, heavy = 2 * bits + is_heavy, heavy + is_heavy
        bitmap[word] = bits << (-min(n - 64 * word, 64) & 63)
        pace(word)
    return heavy


cdef bint share_out(Weights table, Fixed fixed, const limb *bitmap, Py_ssize_t heavy) except -1:
    # Both stacks give their indices from the greatest down, and a donor that turns light is the
    # next to be popped. So only the present donor's excess has to be kept.
    cdef Py_ssize_t n = fixed.n, light = n - heavy, step, i, donor
    cdef Cursor heavies = cursor_on(bitmap, n, 0), lights = cursor_on(bitmap, n, LIMB_MAX)
    cdef int shift = word_bits(fixed.total.hi)
    cdef limb top = funnel_right(fixed.total.hi, fixed.total.lo, shift)
    cdef limb inverse = div64(LIMB_MAX >> 1, LIMB_MAX, top)[0], kept = ~table.mask, hi, lo
    cdef limb *columns = table.columns
    donor = next_index(&heavies)
    cdef Wide held = excess_of(&fixed, donor), excess, lacking
    for step in range(n - 1):
        # The last donor never turns light, so its excess needs no test.
        if heavy > 1 and unlikely(is_near_zero(held, fixed.doubt)):
            return False
        if heavy > 1 and held.hi >> 63:
            i, donor, heavy = donor, next_index(&heavies), heavy - 1
            lacking, excess = held, excess_of(&fixed, donor)
        elif light:
            i, light = next_index(&lights), light - 1
            lacking = excess = excess_of(&fixed, i)
        else:
            i, donor, heavy = donor, next_index(&heavies), heavy - 1
            columns[i] = i
            continue
        hi, lo = add_pair(lacking.hi, lacking.lo, fixed.total.hi, fixed.total.lo)
        columns[i] = 2 * mul64(funnel_right(hi, lo, shift), inverse)[0] & kept | donor
        held.hi, held.lo = add_pair(held.hi, held.lo, excess.hi, excess.lo)
        pace(step)
    columns[donor] = donor
    return True


cdef bint build_from_floats(Weights table) except -1:
    # With b bits in n, the total is over 2**(125 - b). A sum of excesses is off by under 2 * n**2,
    # so a chance is off by under 2**(3 * b - 124), which is at most 2**b / B.
    cdef Shares shares = table.shares
    cdef Py_ssize_t n = shares.count, start, i
    cdef int bits = word_bits(n), field = bits_of(shares.greatest) >> 52
    if not (shares.floats != NULL and estimates_allowed and field and bits <= MOST_INDEX_BITS):
        return False
    cdef Fixed fixed = Fixed(<const limb *>shares.floats, shares.cumulative, field + bits - 73, 0,
                             n, Wide(0, 0), 0)
    cdef Wide total = Wide(0, 0), x
    for start in range(0, n, STEPS_BETWEEN_PAUSES):
        for i in range(start, start + next_piece(n - start, STEPS_BETWEEN_PAUSES)):
            x = in_units(&fixed, i)
            total.hi, total.lo = add_pair(total.hi, total.lo, x.hi, x.lo)
    fixed.total = in_units(&fixed, n - 1) if shares.cumulative else total
    fixed.doubt = 2 * n * n if fixed.lost else 0
    cdef limb *bitmap = <limb *>room_for((n + 63) >> 6, sizeof(limb), False)
    try:
        i = mark_heavy(fixed, bitmap)
        return i and share_out(table, fixed, bitmap, i)
    finally:
        PyMem_Free(bitmap)


cdef tuple exact_cuts(list whole, limb *columns, limb mask):
    # Every column holds `total`, so the mean of what is left to place is always just that.
    cdef Py_ssize_t n = len(whole), i, donor, step = 0
    cdef list left = [], light = [], heavy = []
    total = 0
    for i in range(n):
        total += whole[i]
        pace_objects(i)
    require_fit(total)
    for i in range(n):
        left.append(whole[i] * n)
        (light if left[i] < total else heavy).append(i)
        pace_objects(i)
    while light:
        i, donor = light.pop(), heavy[len(heavy) - 1]
        if columns:
            columns[i] = <limb>((left[i] << 64) // total) & ~mask | donor
        left[donor] -= total - left[i]
        if left[donor] < total:
            light.append(heavy.pop())
        pace_objects(step)
        step += 1
    for i in heavy:
        left[i] = 0
        if columns:
            columns[i] = i
        pace(i)
    return whole, left, total


cdef Py_ssize_t settle_column(Weights table, Reader *reader, Py_ssize_t i, limb word) except -1:
    digits, depth = word, 1
    while True:
        whole = table.shares.exact(depth)
        with cython.critical_section(table):
            known = table.cuts
        if known is None or known[0] is not whole:
            known = exact_cuts(whole, NULL, 0)
            with cython.critical_section(table):
                table.cuts = known
        cut, total = known[1][i] << 64 * depth, known[2]
        if (digits + 1) * total <= cut:
            return i
        if digits * total >= cut:
            return table.columns[i] & table.mask
        digits, depth = extended(reader, digits), depth + 1


cdef inline limb own_or_alias(limb i, limb word, limb column, limb mask) noexcept nogil:
    cdef limb alias = column & mask
    return alias ^ (alias ^ i) & -<limb>(word < column)  # A branch could not be predicted.


cdef Py_ssize_t pick_plainly(Weights table, limb *z, const limb *words,
                             Py_ssize_t n) noexcept nogil:
    # Up to n draws of two words each. Stops at one that may need more, and returns how many.
    cdef const limb *columns = table.columns
    cdef limb count = table.count, mask = table.mask, slack = table.slack, i, low
    cdef Py_ssize_t done
    for done in range(n):
        if count & (count - 1):
            i, low = mul64(words[2 * done], count)
        else:
            i, low = words[2 * done] & (count - 1), count
        if unlikely(low < count) or is_close(words[2 * done + 1], columns[i], slack):
            return done
        z[done] = own_or_alias(i, words[2 * done + 1], columns[i], mask)
    return n


cdef int pick_many(Weights table, Reader *reader, limb *z, Py_ssize_t n,
                   Py_ssize_t later) except -1:
    cdef Py_ssize_t done
    cdef limb i, word
    while n:
        reader.later = 2 * (n - 1 + later)
        if reader.start == reader.stop:
            refill(reader, 2)
        done = pick_plainly(table, z, reader.words + reader.start,
                            min(n, (reader.stop - reader.start) >> 1))
        reader.start += 2 * done
        if not done:
            i = read_below(reader, table.count)
            word, done = read_word(reader), 1
            z[0] = own_or_alias(i, word, table.columns[i], table.mask)
            if is_close(word, table.columns[i], table.slack):
                close_feed(&reader.feed)
                z[0] = settle_column(table, reader, i, word)
        z, n = z + done, n - done
    return 0


cdef Py_ssize_t pick_closely(Weights table, Source source, Py_ssize_t i, limb word) except -1:
    cdef Reader reader
    open_reader(&reader, source, KEEP_GIL)
    return settle_column(table, &reader, i, word)


@cython.final
@cython.no_gc
cdef class Weights:
    """Weights(ws)
--

A table that draws indices in exact proportion to the weights, in constant time.

Weights are integers of any size, Fractions, Decimals, or floats taken at their exact value. Pass
the table to Generator.choices, or call its draw method.

>>> default_rng(1).choices("ab", Weights([1, 10**30]), k=3)
['b', 'b', 'b']
"""

    def __cinit__(self, ws: object):
        self.shares = ws if type(ws) is Shares else Shares(ws)
        self.count = self.shares.count
        self.mask = LIMB_MAX >> leading_zeros(self.count)
        self.slack = 2 * self.mask + 16 if estimates_allowed else LIMB_MAX >> 1
        self.columns = <limb *>room_for(self.count, sizeof(limb), False)
        if not build_from_floats(self):
            self.cuts = exact_cuts(self.shares.exact(1), self.columns, self.mask)

    def __dealloc__(self):
        PyMem_Free(self.columns)

    cdef Py_ssize_t pick(self, Source source) except -1:
        cdef Py_ssize_t i = uint64n(source, self.count)
        cdef limb word = next_word(source), column = self.columns[i]
        if is_close(word, column, self.slack):
            return pick_closely(self, source, i, word)
        return own_or_alias(i, word, column, self.mask)

    def draw(self, rng: object, size: object = None) -> object:
        """Return an index drawn with the Generator `rng`, or an int64 array of shape `size`.

        >>> Weights([1, 0, 2]).draw(default_rng(1), 6)
        array([0, 2, 2, 2, 2, 2])
        """
        if not isinstance(rng, SourceHolder):
            raise TypeError(f"rng must be an mparith.random.Generator, not {type(rng).__name__}")
        cdef Source source = (<SourceHolder>rng).words
        if size is None:
            return self.pick(source)
        import numpy as np
        result = np.empty(as_shape(size, 64), np.int64)
        cdef Py_ssize_t n = result.size
        cdef Reader reader
        open_reader(&reader, source, 2 * n)
        pick_many(self, &reader, <limb *>data_of(result), n, 0)
        close_feed(&reader.feed)
        return result

    def __len__(self) -> int:
        return self.count

    def __reduce__(self) -> tuple[object, ...]:
        if (given := self.shares.given) is not None:
            return Weights, (given[:],)
        # Old protocols write an int in decimal, which has a digit limit.
        cdef list weights = []
        for weight in self.shares.exact(1):
            weights.append(Integer(weight) if weight >> 64 else int(weight))
            pace_objects(len(weights))
        return Weights, (weights,)


publish(Weights, "mparith.random.Weights")
