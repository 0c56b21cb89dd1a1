"""Draws from the laws of laws.py, by their plans where those decide. Importing this imports NumPy.

A law is made only when it is needed: for parameters that floats do not hold, or for an attempt that
is in doubt. Loops run without the GIL until then, and close the feed before they touch an object.
"""
cimport cython
from cpython.mem cimport PyMem_Free
from cpython.number cimport PyIndex_Check, PyNumber_Index
from libc.stdint cimport int64_t, uint8_t

from functools import partial

import numpy as np

from _mparith.arrays.parts import parts
from _mparith.random import laws, require_elements
from _mparith.random.conversions import as_parameters

from _mparith.bits.contract cimport likely, unlikely
from _mparith.bits.pair cimport add_pair, mul_add
from _mparith.bits.word cimport LIMB_MAX, add64, funnel_right, limb
from _mparith.integer cimport check_limit, require_bits, require_items, unlimited
from _mparith.limbs cimport bits_at, trimmed
from _mparith.python cimport pace, pace_objects
from _mparith.python.ndarray cimport is_array, vector_data
from _mparith.random cimport (
    BATCH, KEEP_GIL, MAYBE_RAISED, Family, Reader, Source, Tree, as_shape, bits_of, break_tie,
    charge, close_feed, estimates_allowed, extended, first_digit, is_sequence, open_reader,
    read_below_wide, read_double, read_word, refill, room_for, tree_of,
)
from _mparith.random.attempts cimport (
    ACCEPT, DOUBT, Attempt, Table, attempt_words, draw_many, draw_one, judge, step_of, tabulate,
)
from _mparith.random.plans cimport (
    CONSTANT, SEARCH, STAIRS, Cell, Plan, add_cell, is_count, least_words, place, plan_binomial,
    plan_for, plan_search, plan_stairs,
)
from _mparith.random.series cimport scaled_log
from _mparith.random.targets cimport Target, integer_dtype, packed


cdef enum:
    WIDTH_BITS = 55  # of a plan, so that 32 steps and a short origin fit a word
    ORIGIN_BITS = 61
    STEPS_PER_DRAW = 16
    PLANS = 16  # that are made together, so that their divisions overlap

cdef object empty = np.empty, FAMILIES = laws.FAMILIES
cdef double LEAST_WEIGHT_LEFT = 2.0**-800


cdef object law_of(object family, tuple parameters):
    with unlimited():
        return family(*parameters)


cdef int plan_law(Plan *plan, object law) except -1:
    # The origin is left out, and a long width is cut to its top bits.
    cdef double start, fall1, fall2, rise, scaled, x
    place(plan, CONSTANT, 0, law.sign)
    with unlimited():
        if isinstance(law, laws.Search):
            start, fall1, fall2, rise = law.estimates()
            plan.method = SEARCH
            plan_search(plan, start, fall1, fall2, rise, 1)
        elif isinstance(law, laws.Stairs):
            plan.method = STAIRS
            plan_stairs(plan, law.width >> dropped_bits(law), law.sides == 2)
            (scaled, x), plan.decay, plan.curve, cells = law.estimates()
            plan.slope, plan.bend = scaled_log(scaled, x), plan.curve
            for reach, weight, inverse in cells:
                add_cell(plan, Cell(reach, weight, inverse))
    return 0


cdef object dropped_bits(object law):
    return max(0, law.width.bit_length() - WIDTH_BITS)


cdef object settle(Reader *reader, object law, object index, object digits, int bits):
    # The value that an attempt gives, or None.
    while True:
        with unlimited():
            outcome = law.attempt(index, digits, bits)
        if outcome is not laws.UNDECIDED:
            return None if outcome is laws.REJECTED else PyNumber_Index(outcome)
        digits, bits = extended(reader, digits), bits + 64


cdef int fill_planned(Reader *reader, const Plan *plan, object law, Target target,
                      Py_ssize_t count, limb *base, Py_ssize_t n) except -1:
    # `law` may be a function that makes it. With a `base`, values go to put_sums, plus 2**63.
    cdef int64_t values[BATCH]
    cdef Table room
    cdef const Table *table = &room if tabulate(&room, plan, count) else NULL
    cdef Py_ssize_t later = reader.later, done = 0, wanted, made, i
    cdef Attempt attempt
    while done < count:
        made = wanted = min(count - done, <Py_ssize_t>BATCH)
        if plan.method == CONSTANT:
            charge(&reader.feed, wanted)
            for i in range(wanted):
                values[i] = plan.base + plan.flip
        else:
            made = draw_many(reader, plan, table, values, wanted,
                             (count - done - wanted) * attempt_words(plan) + later, &attempt)
        if base:
            for i in range(made):
                values[i] ^= <limb>1 << 63
            target.put_sums(&reader.feed, done, <limb *>values, made, base, n)
        else:
            target.put_words(&reader.feed, done, values, made)
        done += made
        if unlikely(made < wanted):
            close_feed(&reader.feed)
            law = law_of(law, ()) if callable(law) else law
            value = settle(reader, law, attempt.index, attempt.digits, attempt.bits)
            if value is not None:
                target.put_object(&reader.feed, done, value)
                done += 1
    return close_feed(&reader.feed)


cdef int fill_wide(Reader *reader, const Plan *plan, object law, Target target, Py_ssize_t count,
                   Py_ssize_t n) except -1:
    # The plan sees only the top bits of a place, which moves it by far less than its own errors.
    with unlimited():
        numbers = law.origin + plan.base, law.width, law.width * law.sides, 0, 0
    _keep_limbs = packed(numbers, n)
    cdef limb *base = <limb *><char *>_keep_limbs
    cdef const limb *widths = base + n
    cdef const limb *span = base + 2 * n
    cdef limb *z = base + 3 * n
    cdef Py_ssize_t span_limbs = trimmed(span, n), later = reader.later, done = 0, i
    cdef int64_t dropped = dropped_bits(law) + plan.two_sided
    cdef Table room
    cdef const Table *table = &room if tabulate(&room, plan, count) else NULL
    cdef limb digits, side, step, high, offset, spill, carry, flip
    cdef int verdict
    while done < count:
        reader.later = (count - done - 1) * (span_limbs + 1) + later
        read_below_wide(reader, z, span, span_limbs)
        digits = read_word(reader) >> 32
        side, step = z[0] & plan.two_sided, step_of(digits)
        verdict = judge(plan, table, step * plan.width + bits_at(z, span_limbs, dropped), side,
                        digits)
        if verdict == ACCEPT:
            spill, carry, flip = 0, 0, -side ^ plan.flip
            for i in range(n):
                offset = funnel_right(z[i + 1], z[i], plan.two_sided) if i < span_limbs else 0
                high, offset = mul_add(widths[i], step, offset)
                spill, offset = add_pair(high, offset, 0, spill)
                z[i], carry = add64(base[i], offset ^ flip, carry)
            target.put(&reader.feed, done, z, n)
            done += 1
        elif unlikely(verdict == DOUBT):
            close_feed(&reader.feed)
            index = int.from_bytes((<char *>z)[:8 * span_limbs], "little")
            if (value := settle(reader, law, index, digits, 32)) is not None:
                target.put_object(&reader.feed, done, value)
                done += 1
    return close_feed(&reader.feed)


cdef Py_ssize_t likely_bits(object law) except -1:
    # A draw has at most 6 more, unless its step is beyond the first word.
    return max(law.origin.bit_length(), getattr(law, "width", 0).bit_length())


cdef int fill_by_law(Reader *reader, object law, Target target, Py_ssize_t count) except -1:
    cdef Plan plan
    cdef Py_ssize_t n = (likely_bits(law) + 7) // 64 + 2
    plan_law(&plan, law)
    if plan.method == STAIRS and dropped_bits(law):
        return fill_wide(reader, &plan, law, target, count, n - 1)
    if law.origin.bit_length() <= ORIGIN_BITS:
        plan.base += <int64_t>PyNumber_Index(law.origin)
        return fill_planned(reader, &plan, law, target, count, NULL, 0)
    _keep_limbs = packed((PyNumber_Index(law.origin) - (<limb>1 << 63), 0), n)
    return fill_planned(reader, &plan, law, target, count, <limb *><char *>_keep_limbs, n)


cdef object finish_draw(Reader *reader, object law, const Attempt *attempt):
    # One value, starting with the attempt that was in doubt, if there is one.
    if attempt:
        value = settle(reader, law, attempt.index, attempt.digits, attempt.bits)
        if value is not None:
            return value
    cdef Py_ssize_t later = reader.later
    holder = [None]
    cdef bint may_release = reader.feed.may_release
    reader.feed.may_release = False
    fill_by_law(reader, law, Target(holder), 1)
    reader.feed.may_release, reader.later = may_release, later
    return holder[0]


cdef bint read_doubles(tuple parameters, double *x) except -1:
    cdef Py_ssize_t i
    for i in range(len(parameters)):
        value = parameters[i]
        if not read_double(value, x + i):
            if is_array(value) or not PyIndex_Check(value):
                return False
            if not read_double(PyNumber_Index(value), x + i):
                return False
    return estimates_allowed


cdef object draw_alone(Reader *reader, Family family, tuple parameters):
    cdef double x[3]
    cdef Plan plan
    cdef Attempt attempt
    cdef int64_t value
    if not (read_doubles(parameters, x) and plan_for(&plan, family, x)):
        law = law_of(FAMILIES[family], parameters)
        require_bits(likely_bits(law))
        return finish_draw(reader, law, NULL)
    if draw_one(reader, &plan, &value, &attempt):
        return value
    return finish_draw(reader, law_of(FAMILIES[family], parameters), &attempt)


cdef int fill_alike(Source source, Family family, tuple parameters, object result) except -1:
    cdef double x[3]
    cdef Plan plan
    cdef Reader reader
    cdef Target target = Target(result)
    cdef Py_ssize_t count = result.size
    open_reader(&reader, source, target.job(4 * count))
    if read_doubles(parameters, x) and plan_for(&plan, family, x):
        law = partial(FAMILIES[family], *parameters)
        return fill_planned(&reader, &plan, law, target, count, NULL, 0)
    law = law_of(FAMILIES[family], parameters)
    require_bits(likely_bits(law))
    require_items(count, likely_bits(law))
    return fill_by_law(&reader, law, target, count)


cdef object stacked(tuple arrays, tuple shape):
    # A dense array with each element's parameters side by side.
    exact = any([array.dtype.kind == "O" for array in arrays])
    rows = empty((*shape, len(arrays)), object if exact else np.float64)
    for i, array in enumerate(arrays):
        rows[..., i] = array
    return rows.reshape(-1, len(arrays))


cdef object check_each(Family family, object rows):
    # Returns about how many bits the long ones among their draws have in all.
    cdef const double *x = <const double *>vector_data(rows)
    cdef Py_ssize_t i, arity = rows.shape[1]
    cdef bint are_floats = rows.dtype.kind == "f"
    bits = 0
    for i in range(len(rows)):
        if not are_floats or least_words(family, x + arity * i) < 0:
            bits += likely_bits(law_of(FAMILIES[family], tuple(rows[i].tolist())))
            pace_objects(i)
    return bits


cdef int fill_each(Source source, Family family, object rows, object part) except -1:
    cdef const double *x = <const double *>vector_data(rows)
    cdef Py_ssize_t count = len(rows), arity = rows.shape[1], made = 0, i, j
    cdef bint are_floats = rows.dtype.kind == "f" and estimates_allowed
    cdef bint is_planned[PLANS]
    cdef int64_t values[BATCH]
    cdef Target target = Target(part)
    cdef Plan plans[PLANS]
    cdef Attempt attempt
    cdef Reader reader
    open_reader(&reader, source, target.job(STEPS_PER_DRAW * count) if are_floats else KEEP_GIL)
    for i in range(count if are_floats else 0):
        reader.later += least_words(family, x + arity * i) > 0
    for i in range(count):
        if i % PLANS == 0:
            charge(&reader.feed, PLANS * STEPS_PER_DRAW)
            for j in range(min(count - i, <Py_ssize_t>PLANS)):
                is_planned[j] = are_floats and plan_for(plans + j, family, x + arity * (i + j))
        j = i % PLANS
        reader.later -= are_floats and least_words(family, x + arity * i) > 0
        if likely(is_planned[j] and draw_one(&reader, plans + j, values + made, &attempt)):
            made += 1
            if made == BATCH or i + 1 == count:
                target.put_words(&reader.feed, i + 1 - made, values, made)
                made = 0
            continue
        target.put_words(&reader.feed, i - made, values, made)
        made = 0
        close_feed(&reader.feed)
        law = law_of(FAMILIES[family], tuple(rows[i].tolist()))
        target.put_object(&reader.feed, i,
                          finish_draw(&reader, law, &attempt if is_planned[j] else NULL))
        pace_objects(i)
    return close_feed(&reader.feed)


cdef bint is_many(object x) except -1:
    if type(x) is float or type(x) is int:
        return False
    return is_sequence(x) and not isinstance(x, (str, bytes, np.generic))


cdef tuple shape_for(object size, tuple given, int64_t bits_each):
    if size is None:
        return as_shape(given, bits_each)
    shape = as_shape(size, bits_each)
    if given and np.broadcast_shapes(given, shape) != shape:
        raise ValueError(f"parameters of shape {given} do not broadcast to {shape}")
    return shape


cdef object not_an_array(object x):
    return TypeError(f"a parameter must be a number or an array of them, not {type(x).__name__}")


cdef object only_item(object array):
    # NumPy wraps whole any container that it cannot read, such as a sparse matrix.
    if is_many(item := array.item()):
        raise not_an_array(item)
    return item


def draw(Source source not None, Family family, tuple parameters not None, size: object,
         dtype: object) -> object:
    cdef bint varied = False
    cdef Reader reader
    for parameter in parameters:
        varied |= is_many(parameter)
    if size is None and dtype is None and not varied:
        open_reader(&reader, source, KEEP_GIL)
        return draw_alone(&reader, family, parameters)
    resolved = integer_dtype(dtype)
    if not varied:
        result = empty(shape_for(size, (), 8 * resolved.itemsize), resolved)
        fill_alike(source, family, parameters, result)
    else:
        arrays = [as_parameters(parameter, require_elements) for parameter in parameters]
        given = np.broadcast(*arrays).shape
        if not given:
            return draw(source, family, tuple([only_item(array) for array in arrays]), size, dtype)
        result = empty(shape_for(size, given, 8 * resolved.itemsize), resolved)
        bits = 0
        for pieces in parts(*arrays):
            bits += check_each(family, stacked(pieces, np.broadcast(*pieces).shape))
        if bits:
            check_limit(bits * result.size // np.broadcast(*arrays).size)
        for part, *others in parts(result, *arrays):
            fill_each(source, family, stacked(tuple(others), part.shape), part)
    if size is None and not varied:
        return result.item() if dtype is int or dtype is bool else result[()]
    return result


cdef int fill_coins(Reader *reader, uint8_t *z, Py_ssize_t n, object p) except -1:
    cdef limb digit = first_digit(p)
    cdef const limb *words
    cdef Py_ssize_t count, i
    while n:
        reader.later = n - 1
        if reader.start == reader.stop:
            refill(reader, 1)
        words, count, i = reader.words + reader.start, reader.stop - reader.start, 0
        while i < count and likely(words[i] != digit):
            z[i] = words[i] < digit
            i += 1
        reader.start += i
        if i < count:
            reader.start, reader.later = reader.start + 1, n - i - 1
            close_feed(&reader.feed)
            z[i] = break_tie(reader, p)
            i += 1
        z, n = z + i, n - i
    return close_feed(&reader.feed)


cdef inline limb digit_at(object chances, const double *floats, Py_ssize_t i) except? MAYBE_RAISED:
    if floats != NULL and likely(0 <= floats[i] <= 1):
        return LIMB_MAX if floats[i] == 1 else <limb>(floats[i] * 18446744073709551616.0)
    pace_objects(i)
    return first_digit(chances.item(i))


cdef int toss_each(Source source, object chances, uint8_t *z) except -1:
    # With no z, only check the chances.
    cdef const double *floats = <double *>vector_data(chances) if chances.dtype == float else NULL
    cdef Py_ssize_t n = len(chances), i
    cdef limb word, digit
    cdef Reader reader
    open_reader(&reader, source, KEEP_GIL)
    for i in range(n):
        digit, reader.later = digit_at(chances, floats, i), n - i - 1
        if z:
            word = read_word(&reader)
            z[i] = word < digit if likely(word != digit) else break_tie(&reader, chances.item(i))
    return 0


def coins(Source source not None, p: object, size: object) -> object:
    cdef Reader reader
    if is_many(p):
        p = as_parameters(p, require_elements)
        p = p if p.ndim else only_item(p)
    result = empty(shape_for(size, p.shape if is_array(p) else (), 8), bool)
    if is_array(p):
        for pieces in parts(p):
            toss_each(source, stacked(pieces, pieces[0].shape), NULL)
        for part, chances in parts(result, p):
            toss_each(source, stacked((chances,), part.shape), <uint8_t *>vector_data(part))
        return result
    open_reader(&reader, source, result.size)
    fill_coins(&reader, <uint8_t *>vector_data(result), result.size, p)
    return result.item() if size is None else result


@cython.final
@cython.internal
cdef class Cells:
    # laws.Cells in floats.
    cdef Tree tree
    cdef double *left  # the weight of each cell and all after it, within 2 roundings
    cdef Py_ssize_t count, last  # `last` is the last cell that has weight
    cdef object exact

    def __cinit__(self, pvals: object):
        self.tree = tree_of(pvals, False)
        for weight in self.tree.shares.given or ():
            laws.real(weight, "a weight")
        self.count, self.last = self.tree.shares.count, -1
        self.left = <double *>room_for(self.count, sizeof(double), False)
        cdef double total = 0, lost = 0, weight_here, greater, less
        cdef Py_ssize_t i
        for i in range(self.count - 1, -1, -1):
            # The sum is at most twice the greater term, so that their difference is exact.
            weight_here = self.tree.levels[0][i]
            greater, less = max(total, weight_here), min(total, weight_here)
            total = greater + less
            lost += less - (total - greater)
            self.left[i] = total + lost
            if self.last < 0 and bits_of(weight_here):
                self.last = i
            pace(i)

    def __dealloc__(self):
        PyMem_Free(self.left)

    cdef object law(self, Py_ssize_t i, object n):
        if self.exact is None:
            # No gap between such exponents as laws.real takes is narrowed at this depth.
            self.exact = law_of(laws.Cells, (self.tree.shares.exact(laws.MOST_DECIMAL_EXPONENT),))
        return law_of(self.exact.law, (i, n))

    cdef int fill_rows(self, Reader *reader, Target target, Py_ssize_t index, const double *trials,
                       Py_ssize_t stride, Py_ssize_t rows) except -1:
        cdef const double *weights = self.tree.levels[0]
        cdef int64_t values[BATCH]
        cdef int64_t n, share
        cdef Py_ssize_t made = 0, row, i
        cdef bint varies = self.tree.shares.positives > 1, is_planned
        cdef double left
        cdef Plan plan
        cdef Attempt attempt
        reader.later = rows if varies and not stride and trials[0] else 0
        for row in range(rows if varies and stride else 0):
            reader.later += trials[row] != 0
        for row in range(rows):
            n = <int64_t>trials[row * stride]
            reader.later -= varies and n != 0
            for i in range(self.count):
                charge(&reader.feed, STEPS_PER_DRAW)
                share, left = n if i == self.last else 0, self.left[i]
                if n and i < self.last and bits_of(weights[i]):
                    is_planned = left >= LEAST_WEIGHT_LEFT and estimates_allowed and plan_binomial(
                        &plan, n, weights[i] / left, self.left[i + 1] / left)
                    if not likely(is_planned and draw_one(reader, &plan, &share, &attempt)):
                        close_feed(&reader.feed)
                        share = finish_draw(reader, self.law(i, n),
                                            &attempt if is_planned else NULL)
                values[made], made, n = share, made + 1, n - share
                if made == BATCH:
                    target.put_words(&reader.feed, index, values, made)
                    index, made = index + made, 0
        target.put_words(&reader.feed, index, values, made)
        return close_feed(&reader.feed)

    cdef int fill_row(self, Reader *reader, Target target, Py_ssize_t index, object n) except -1:
        cdef double trials
        cdef Py_ssize_t i
        if read_double(n, &trials) and is_count(trials):
            return self.fill_rows(reader, target, index, &trials, 0, 1)
        reader.later = 0
        for i in range(self.count):
            share = finish_draw(reader, self.law(i, n), NULL) if i <= self.last else 0
            target.put_object(&reader.feed, index + i, share)
            n -= share
            pace_objects(i)
        return 0


cdef bint is_nested(object pvals) except -1:
    if isinstance(pvals, (list, tuple)):
        return any([is_many(first) for first in pvals[:1]])
    return getattr(pvals, "ndim", 1) > 1


cdef tuple cells_of(object pvals):
    # An array of Cells, and how many each has.
    if not is_nested(pvals):
        cells = Cells(pvals)
        return np.array(cells, object), (<Cells>cells).count
    pvals = as_parameters(pvals, require_elements)
    if not pvals.ndim:
        raise not_an_array(pvals.item())
    *outer, count = pvals.shape
    rows = empty(outer, object)
    for i, index in enumerate(np.ndindex(*outer)):
        rows[index] = Cells(pvals[index])
        pace_objects(i)
    return rows, count


cdef object checked_trials(object n):
    # An array of counts: of floats if all are such as plans take, and else of ints.
    trials = as_parameters(n, require_elements)
    cdef const double *x
    cdef Py_ssize_t i
    cdef bint are_plain = trials.dtype.kind == "f"
    for part, in parts(trials) if are_plain else ():
        part = np.ascontiguousarray(part)
        x = <const double *>vector_data(part)
        for i in range(part.size):
            are_plain &= is_count(x[i])
    if are_plain:
        return trials
    whole = empty(trials.shape, object)
    for i in range(trials.size):
        whole.flat[i] = PyNumber_Index(laws.count(trials.item(i), "n"))
        pace_objects(i)
    return whole


def multinomial(Source source not None, n: object, pvals: object, size: object,
                dtype: object) -> object:
    cdef Py_ssize_t index = 0, rows, i
    cdef double one
    cdef Cells cells = None
    cdef Reader reader
    resolved, mean_bits = integer_dtype(dtype), 0
    if read_double(n, &one) and is_count(one) and not is_nested(pvals):
        cells = Cells(pvals)
        count, given = cells.count, ()
    else:
        trials, (all_cells, count) = checked_trials(n), cells_of(pvals)
        given = np.broadcast(trials, all_cells).shape
        if trials.dtype.kind == "O" and trials.size:
            mean_bits = sum([total.bit_length() for total in trials.flat]) // trials.size
    shape = shape_for(size, given, 8)
    result = empty(as_shape((*shape, count), max(8 * resolved.itemsize, mean_bits)), resolved)
    cdef Target target = Target(result)
    open_reader(&reader, source, target.job(STEPS_PER_DRAW * result.size))
    if cells is not None:
        cells.fill_rows(&reader, target, 0, &one, 0, result.size // count)
    elif not all_cells.ndim and trials.dtype.kind == "f":
        cells = all_cells.item()
        for part, in parts(np.broadcast_to(trials, shape)):
            part, rows = np.array(part, order="C"), part.size
            cells.fill_rows(&reader, target, index, <const double *>vector_data(part), 1, rows)
            index += rows * cells.count
    else:
        pairs = zip(np.broadcast_to(trials, shape).flat, np.broadcast_to(all_cells, shape).flat)
        for i, (total, cells) in enumerate(pairs):
            cells.fill_row(&reader, target, i * cells.count, total)
            pace_objects(i)
    return result
