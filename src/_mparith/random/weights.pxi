"""A coin of bias p compares random words with the digits of p in base B until they differ. The
words are the digits of a uniform real number, which is below p with probability exactly p.

An alias table has a column for each weight, holding that index and at most one other, so a draw is
a uniform column and one coin. It is built in integers, where nothing is left over to round.

M. Vose, "A linear algorithm for generating random numbers with a given distribution", IEEE TSE
17(9), 1991.
"""
cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.number cimport PyIndex_Check, PyNumber_Index
from libc.math cimport frexp, isfinite, ldexp
from libc.stdint cimport int64_t

import sys
from collections.abc import Mapping, Set
from math import gcd as short_gcd

from _mparith.integer import Integer

from _mparith.bits.contract cimport unlikely
from _mparith.bits.word cimport mul64
from _mparith.integer cimport require_bits
from _mparith.python cimport STEPS_BETWEEN_PAUSES, pace, pace_objects, pause
from _mparith.python.ints cimport int_length
from _mparith.python.ndarray cimport data_of, is_array
from _mparith.python.types cimport publish


cdef enum:
    LONG_INT = 256  # digits of 30 bits
    SHORT_DECIMAL = 600  # digits, which is under any limit that Python may put on int's text
    PICKS_AT_ONCE = 992  # draws

cdef bytes DIGITS = b"0123456789".ljust(256)


cdef inline bint is_short_int(object x) noexcept:
    return type(x) is int and int_length(x) < LONG_INT


cdef inline object fitting(object x):
    # Long numbers become Integers, as int's division is quadratic and deaf to signals.
    return x if is_short_int(x) else Integer(x)


cdef int require_fit(object x) except -1:
    # Floats alone make numbers of 2,100 bits, and no limit is meant to stop those.
    return 0 if is_short_int(x) else require_bits(x.bit_length())


cdef object gcd(object a, object b):
    if is_short_int(a) and is_short_int(b):
        return short_gcd(a, b)
    from _mparith.ntheory import gcd as long_gcd
    return long_gcd(a, b)


cdef bint is_finite_decimal(object x) except -1:
    return isinstance(x, getattr(sys.modules.get("decimal"), "Decimal", ())) and x.is_finite()


cdef tuple as_ratio(object x, str name):
    # Two integers, the second positive, not always in lowest terms.
    if PyIndex_Check(x):
        return fitting(PyNumber_Index(x)), 1
    if not isinstance(x, float) and is_finite_decimal(x):
        # A short decimal can have a vast exponent, and Integer's power knows the size limit.
        sign, digits, exponent = x.as_tuple()
        kind = int if len(digits) + abs(exponent) < SHORT_DECIMAL else Integer
        coefficient = kind("-" * sign + bytes(digits).translate(DIGITS).decode())
        scale = kind(10) ** abs(exponent) if coefficient else 1
        return (coefficient, scale) if exponent < 0 else (coefficient * scale, 1)
    if not hasattr(x, "as_integer_ratio"):
        raise TypeError(
            f"{name} must be an integer, Fraction, Decimal or float, not {type(x).__name__}"
        )
    try:
        numerator, denominator = x.as_integer_ratio()
    except (OverflowError, ValueError):
        raise ValueError(f"{name} must be finite, not {x!r}") from None
    numerator, denominator = PyNumber_Index(numerator), PyNumber_Index(denominator)
    if denominator <= 0:
        raise ValueError(f"{name} has a denominator that is not positive")
    return fitting(numerator), fitting(denominator)


cdef bint coin(Source source, limb word, object numerator, object denominator) except -1:
    # Whether the real number that starts with `word` is below the fraction.
    while True:
        digit, numerator = divmod(numerator << 64, denominator)
        if word != digit or not numerator:
            return word < digit
        word = next_word(source)


cdef bint bernoulli(Source source, object p) except -1:
    cdef limb word, digit
    if type(p) is float and 0 <= <double>p < 1:
        word, digit = next_word(source), <limb>(<double>p * 18446744073709551616.0)  # exact
        if word != digit:
            return word < digit
        numerator, denominator = p.as_integer_ratio()
        return coin(source, word, numerator, denominator)
    if not is_finite_decimal(p) or 0 <= p <= 1:
        numerator, denominator = as_ratio(p, "p")
        if 0 <= numerator <= denominator:
            return coin(source, next_word(source), numerator, denominator)
    raise ValueError("p must be from 0 to 1")


cdef bint scale_floats(list weights) except -1:
    # If all are finite floats, make them whole in place, by one power of two.
    cdef int exponent, least = 1024
    cdef Py_ssize_t i
    for i in range(len(weights)):
        if type(weights[i]) is not float or not isfinite(weights[i]):
            return False
        if frexp(weights[i], &exponent):
            least = min(least, exponent)
        pace(i)
    cdef int64_t mantissa
    for i in range(len(weights)):
        mantissa = <int64_t>ldexp(frexp(weights[i], &exponent), 53)
        weights[i] = <object>mantissa << <object>(exponent - least) if mantissa else 0
        pace_objects(i)
    return True


cdef int require_one_dimension(object values, str name) except -1:
    if not isinstance(values, (list, tuple)) and getattr(values, "ndim", 1) != 1:
        raise ValueError(f"{name} must have one dimension, not {values.ndim}")
    return 0


cdef list as_whole_numbers(object weights):
    # The weights, all multiplied by one positive number.
    if isinstance(weights, Mapping) or isinstance(weights, Set):
        raise TypeError(f"weights must come in order, and not as a {type(weights).__name__}")
    require_one_dimension(weights, "weights")
    cdef list ratios = [], given = []
    cdef Py_ssize_t i
    if is_array(weights):
        array, weights = weights, []
        for i in range(0, <Py_ssize_t>len(array), STEPS_BETWEEN_PAUSES):
            weights += array[i:i + STEPS_BETWEEN_PAUSES].tolist()
            pause()
    cdef bint all_ints = True
    for i, weight in enumerate(weights):
        given.append(weight)
        all_ints &= is_short_int(weight)
        pace_objects(i)
    if all_ints or scale_floats(given):
        return given
    common = 1
    for i, weight in enumerate(given):
        ratio = as_ratio(weight, "a weight")
        ratios.append(ratio)
        if common % ratio[1]:
            common = fitting(common // gcd(common, ratio[1]) * ratio[1])
            require_fit(common)
        pace_objects(i)
    for i in range(len(ratios)):
        numerator, denominator = ratios[i]
        ratios[i] = numerator * (common // denominator)
        pace_objects(i)
    return ratios


cdef Weights from_cumulative(object running_totals):
    cdef list steps = as_whole_numbers(running_totals)
    cdef Py_ssize_t i
    for i in range(len(steps) - 1, 0, -1):
        steps[i] -= steps[i - 1]
        if steps[i] < 0:
            raise ValueError(f"cum_weights decreases at index {i}, which means a negative weight")
        pace_objects(i)
    return Weights(steps)


cdef list in_lowest_terms(list weights):
    cdef Py_ssize_t i
    if not weights:
        raise ValueError("there are no weights")
    factor = 0
    for i in range(len(weights)):
        if weights[i] < 0:
            raise ValueError(f"the weight at index {i} is negative")
        if factor != 1:
            factor = gcd(factor, weights[i])
        pace_objects(i)
    if factor == 0:
        raise ValueError("the weights are all zero")
    for i in range(len(weights) if factor != 1 else 0):
        weights[i] //= factor
        pace_objects(i)
    return weights


cdef inline Py_ssize_t own_or_alias(Py_ssize_t i, Column column, Py_ssize_t own) noexcept nogil:
    return column.alias ^ ((column.alias ^ i) & -own)  # A branch here could not be predicted.


cdef Py_ssize_t pick_plainly(int64_t *target, const Column *columns, limb count, const limb *words,
                             Py_ssize_t n) noexcept nogil:
    # Up to n draws of two words each. Stops at one that may need more, and returns how many.
    cdef Py_ssize_t done
    cdef limb i, low
    for done in range(n):
        if count & (count - 1):
            i, low = mul64(words[2 * done], count)
        else:
            i, low = words[2 * done] & (count - 1), count
        if unlikely(low < count or words[2 * done + 1] == columns[i].digit):
            return done
        target[done] = own_or_alias(i, columns[i], words[2 * done + 1] < columns[i].digit)
    return n


@cython.final
@cython.internal
cdef class Resumed(Source):
    # Words that were taken ahead, in buffer[used:ready], and then the rest of their source.
    cdef Source rest

    cdef limb word(self) except? MAYBE_RAISED:
        if self.used == self.ready:
            return next_word(self.rest)
        self.used += 1
        return self.buffer[self.used - 1]


cdef int pick_many(Weights table, Source source, int64_t *target, Py_ssize_t n) except -1:
    cdef limb words[2 * PICKS_AT_ONCE]
    cdef Py_ssize_t count, done, i
    cdef Resumed ahead
    cdef Feed feed
    open_feed(&feed, source, 2 * n)
    while n:
        count = min(n, <Py_ssize_t>PICKS_AT_ONCE)
        take_words(&feed, words, 2 * count)
        done = pick_plainly(target, table.columns, table.count, words, count)
        if unlikely(done < count):
            close_feed(&feed)
            ahead = Resumed()
            ahead.buffer, ahead.used, ahead.ready, ahead.rest = words, 2 * done, 2 * count, source
            for i in range(done, count):
                target[i] = table.pick(ahead)
        target, n = target + count, n - count
    return close_feed(&feed)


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
        self.whole = in_lowest_terms(as_whole_numbers(ws))
        self.count, self.total = len(self.whole), 0
        cdef Py_ssize_t i, donor, step = 0
        for i in range(self.count):
            self.total += self.whole[i]
            pace_objects(i)
        require_fit(self.total)
        self.columns = <Column *>PyMem_Calloc(self.count, sizeof(Column))
        if not self.columns:
            raise MemoryError("no memory for a table of weights")

        # Every column holds `total`, so the mean of what is left to place is always just that.
        cdef list left = [], light = [], heavy = []
        for i in range(self.count):
            left.append(self.whole[i] * self.count)
            (light if left[i] < self.total else heavy).append(i)
            pace_objects(i)
        while light:
            i, donor = light.pop(), heavy[len(heavy) - 1]
            self.columns[i] = Column((left[i] << 64) // self.total, donor)
            left[donor] -= self.total - left[i]
            if left[donor] < self.total:
                light.append(heavy.pop())
            pace_objects(step)
            step += 1
        for i in heavy:
            self.columns[i].alias, left[i] = i, 0
            pace(i)
        self.cuts = left

    def __dealloc__(self):
        PyMem_Free(self.columns)

    cdef Py_ssize_t pick(self, Source source) except -1:
        cdef Py_ssize_t i = uint64n(source, self.count)
        cdef limb word = next_word(source)
        cdef Column column = self.columns[i]
        cdef Py_ssize_t own = word < column.digit
        if unlikely(word == column.digit):
            own = coin(source, word, self.cuts[i], self.total)
        return own_or_alias(i, column, own)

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
        pick_many(self, source, <int64_t *>data_of(result), result.size)
        return result

    def __len__(self) -> int:
        return self.count

    def __reduce__(self) -> tuple[object, ...]:
        # Old protocols write an int in decimal, which has a digit limit.
        cdef list weights = []
        for weight in self.whole:
            weights.append(Integer(weight) if weight >> 64 else int(weight))
            pace_objects(len(weights))
        return Weights, (weights,)


publish(Weights, "mparith.random.Weights")
