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

from _mparith.integer.integer import Integer

from _mparith.bits.contract cimport unlikely
from _mparith.ndarray cimport data_of, is_array
from _mparith.integer.layout cimport int_length
from _mparith.integer.naming cimport publish
from _mparith.integer.settings cimport require_bits
from _mparith.pauses cimport pace, pace_objects
from _mparith.random.bounded cimport uint64n
from _mparith.random.source cimport SourceHolder, as_shape, next_word


cdef enum:
    LONG_INT = 256  # digits of 30 bits


cdef inline bint is_short_int(object x) noexcept:
    return type(x) is int and int_length(x) < LONG_INT


cdef inline object fitting(object x):
    # Long numbers become Integers, as int's division is quadratic and deaf to signals.
    return x if is_short_int(x) else Integer(x)


cdef object gcd(object a, object b):
    if is_short_int(a) and is_short_int(b):
        return short_gcd(a, b)
    from _mparith.ntheory.divisors import gcd as long_gcd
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
        coefficient = Integer("-" * sign + "".join(map(str, digits)))
        scale = Integer(10) ** abs(exponent) if coefficient else 1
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


cdef list as_whole_numbers(object weights):
    # The weights, all multiplied by one positive number.
    if isinstance(weights, Mapping) or isinstance(weights, Set):
        raise TypeError(f"weights must come in order, and not as a {type(weights).__name__}")
    if is_array(weights):
        if weights.ndim != 1:
            raise ValueError(f"weights must have one dimension, not {weights.ndim}")
        weights = weights.tolist()
    cdef list ratios = [], given = []
    cdef Py_ssize_t i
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
            require_bits(common.bit_length())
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
            pace(i)
        require_bits(self.total.bit_length())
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
        return column.alias ^ ((column.alias ^ i) & -own)  # A branch here could not be predicted.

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
        cdef int64_t *target = <int64_t *>data_of(result)
        cdef Py_ssize_t i
        for i in range(<Py_ssize_t>result.size):
            target[i] = self.pick(source)
            pace(i)
        return result

    def __len__(self) -> int:
        return self.count

    def __reduce__(self) -> tuple[object, ...]:
        # Old protocols write an int in decimal, which has a digit limit.
        return Weights, ([Integer(w) if w >> 64 else int(w) for w in self.whole],)


publish(Weights, "mparith.random.Weights")
