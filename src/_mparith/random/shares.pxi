"""Floats are kept as they are, and become integers only if an exact comparison needs them.

Decimals such as 1 and 1e-999999999 would make vast integers. But a draw turns only on the signs of
sums of small multiples of the weights, and in such a sum a term that is too small to cancel any of
those above it counts only where they cancel each other. So a gap between exponents may be narrowed
to any width that keeps it so.
"""
cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Malloc
from libc.math cimport frexp, ldexp
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from collections.abc import Mapping, Set
from math import gcd as short_gcd

from _mparith.bits.contract cimport unlikely
from _mparith.bits.word cimport limb
from _mparith.integer cimport require_bits
from _mparith.limbs cimport offer_huge_pages
from _mparith.python cimport STEPS_BETWEEN_PAUSES, next_piece, pace, pace_objects, pause
from _mparith.python.ndarray cimport data_of, is_array


cdef limb INFINITE_BITS = <limb>0x7FF << 52, SIGN_BIT = <limb>1 << 63


cdef void *room_for(Py_ssize_t n, Py_ssize_t size, bint cleared) except NULL:
    cdef void *room = NULL
    if not n >> 56:
        room = PyMem_Calloc(n, size) if cleared else PyMem_Malloc(n * size)
    if not room:
        raise MemoryError("no memory for a table of weights or indices")
    offer_huge_pages(room, n * size)
    return room


cdef int require_fit(object x) except -1:
    # Floats alone make numbers of 2,100 bits, and no limit is meant to stop those.
    return 0 if is_short_int(x) else require_bits(x.bit_length())


cdef object gcd(object a, object b):
    if is_short_int(a) and is_short_int(b):
        return short_gcd(a, b)
    from _mparith.ntheory import gcd as long_gcd
    return long_gcd(a, b)


cdef int require_one_dimension(object values, str name) except -1:
    if not isinstance(values, (list, tuple)) and getattr(values, "ndim", 1) != 1:
        raise ValueError(f"{name} must have one dimension, not {values.ndim}")
    return 0


cdef list whole_floats(const double *floats, Py_ssize_t n):
    # All multiplied by one power of two.
    cdef int exponent, least = 1024
    cdef Py_ssize_t i
    for i in range(n):
        if frexp(floats[i], &exponent):
            least = min(least, exponent)
        pace(i)
    cdef int64_t mantissa
    cdef list whole = []
    for i in range(n):
        mantissa = <int64_t>ldexp(frexp(floats[i], &exponent), 53)
        whole.append(<object>mantissa << <object>(exponent - least) if mantissa else 0)
        pace_objects(i)
    return whole


cdef bint apply_exponents(list whole, list exponents, object depth) except -1:
    # Multiply by the powers of ten, over the least of them. Returns whether a gap was narrowed.
    cdef Py_ssize_t i
    longest, powers = 0, {}
    for i in range(len(whole)):
        if whole[i]:
            longest, powers[exponents[i]] = max(longest, whole[i].bit_length()), None
        pace_objects(i)
    # The multiples in a comparison total under 8 * n**2 * B**depth, and a digit has over 3 bits.
    widest = (longest + 2 * 64 + 64 * depth) // 3 + SHORT_DECIMAL
    cdef bint narrowed = False
    order, total = sorted(powers), 0
    for i, exponent in enumerate(order):
        gap = exponent - order[i - 1] if i else 0
        total, narrowed = total + min(gap, widest), narrowed or gap > widest
        powers[exponent] = power_of_ten(total)
        pace_objects(i)
    for i in range(len(whole)):
        if whole[i]:
            whole[i] = fitting(whole[i]) * powers[exponents[i]]
        pace_objects(i)
    return narrowed


cdef tuple whole_numbers(list weights, object depth):
    # The weights, all multiplied by one positive number; and whether they only stand in for that.
    cdef Py_ssize_t i
    cdef bint all_ints = True
    for i, weight in enumerate(weights):
        all_ints &= is_short_int(weight)
        pace(i)
    if all_ints:
        return listed(weights), False
    cdef list ratios = [], exponents = []
    common = 1
    for i, weight in enumerate(weights):
        if not is_finite_decimal(weight):
            ratio, exponent = as_ratio(weight, "a weight"), 0
        else:
            coefficient, exponent = split_decimal(weight)
            ratio = coefficient, 1
        ratios.append(ratio)
        exponents.append(exponent)
        if common % ratio[1]:
            common = fitting(common // gcd(common, ratio[1]) * ratio[1])
            require_fit(common)
        pace_objects(i)
    for i in range(len(ratios)):
        numerator, denominator = ratios[i]
        ratios[i] = numerator * (common // denominator)
        pace_objects(i)
    return ratios, any(exponents) and apply_exponents(ratios, exponents, depth)


cdef int take_differences(list totals) except -1:
    cdef Py_ssize_t i
    for i in range(len(totals) - 1, 0, -1):
        totals[i] -= totals[i - 1]
        if totals[i] < 0:
            raise ValueError(f"cum_weights decreases at index {i}, which means a negative weight")
        pace_objects(i)
    return 0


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


cdef list listed(object values):
    cdef list items = []
    cdef Py_ssize_t i
    if is_array(values):
        for i in range(0, <Py_ssize_t>len(values), STEPS_BETWEEN_PAUSES):
            items += values[i:i + STEPS_BETWEEN_PAUSES].tolist()
            pause()
        return items
    for i, value in enumerate(values):
        items.append(value)
        pace_objects(i)
    return items


cdef double *padded_floats(Py_ssize_t n) except NULL:
    cdef double *floats = <double *>room_for(n + FAN, sizeof(double), False)
    cdef Py_ssize_t i
    for i in range(n, n + FAN):
        floats[i] = 0
    return floats


@cython.final
@cython.no_gc
cdef class Shares:
    def __cinit__(self, weights: object, bint cumulative=False):
        self.cumulative = cumulative
        if type(weights) is not list and type(weights) is not tuple:
            if not is_array(weights) and isinstance(weights, (Mapping, Set)):
                kind = type(weights).__name__
                raise TypeError(f"weights must come in order, and not as a {kind}")
            require_one_dimension(weights, "weights")
            if hasattr(weights, "iloc"):
                weights = weights.to_numpy()
            if not is_array(weights):
                weights = listed(weights)
        if self.read_array(weights) if is_array(weights) else self.read_items(weights):
            if self.check_floats():
                return
        PyMem_Free(self.floats)
        self.floats = NULL
        self.given = listed(weights)
        self.count, self.positives = len(self.given), 0
        cdef Py_ssize_t i
        for i, weight in enumerate(self.exact(1)):
            self.positives += weight != 0
            pace_objects(i)

    def __dealloc__(self):
        PyMem_Free(self.floats)

    cdef bint read_array(self, object array) except -1:
        import numpy as np
        kind = array.dtype.kind
        if type(array) is not np.ndarray or kind not in "biuf" or array.itemsize > 8:
            return False
        self.count = len(array)
        self.floats = padded_floats(self.count)
        cdef Py_ssize_t start, i, n
        cdef bint is_whole = kind != "f", fits = True
        for start in range(0, self.count, STEPS_BETWEEN_PAUSES):
            part = np.ascontiguousarray(array[start:start + STEPS_BETWEEN_PAUSES], np.float64)
            n = next_piece(self.count - start, STEPS_BETWEEN_PAUSES)
            if part.size != n:
                raise RuntimeError("the weights changed size while they were read")
            memcpy(self.floats + start, data_of(part), n * sizeof(double))
            for i in range(start, start + n if is_whole else 0):
                fits &= self.floats[i] < 9007199254740992.0  # 2**53
        return fits

    cdef bint read_items(self, object items) except -1:
        self.count = len(items)
        self.floats = padded_floats(self.count)
        cdef Py_ssize_t i = 0
        for item in items:
            if i == self.count or not read_double(item, self.floats + i):
                return False
            pace(i)
            i += 1
        return i == self.count

    cdef bint check_floats(self) except -1:
        # Whether they are good weights. Those that are not negative are in the order of their bits.
        cdef limb *bits = <limb *>self.floats
        cdef limb greatest = 0, x
        cdef Py_ssize_t start, i, positives = 0
        cdef bint falls = False
        for start in range(0, self.count, STEPS_BETWEEN_PAUSES):
            for i in range(start, start + next_piece(self.count - start, STEPS_BETWEEN_PAUSES)):
                x = bits[i]
                if unlikely(x == SIGN_BIT):
                    x = bits[i] = 0
                falls |= x < greatest
                greatest = max(greatest, x)
                positives += x != 0
        memcpy(&self.greatest, &greatest, 8)
        self.positives = positives
        return 0 < greatest < INFINITE_BITS and not (falls and self.cumulative)

    cdef list exact(self, object depth):
        with cython.critical_section(self):
            known, given = self.whole, self.given
        if known is not None and (given is None or depth <= known[1]):
            return known[0]
        narrowed, depth = False, 2 * depth
        if self.floats:
            whole = whole_floats(self.floats, self.count)
        else:
            whole, narrowed = whole_numbers(given, depth)
        if self.cumulative:
            take_differences(whole)
        known = in_lowest_terms(whole), depth
        with cython.critical_section(self):
            if self.floats or self.given is not None:
                self.whole, self.given = known, given if narrowed else None
        return whole
