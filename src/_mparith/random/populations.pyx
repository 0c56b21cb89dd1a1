"""Items are fetched by the checked protocol, as a population may change while we draw from it."""
cimport cython
from cpython.number cimport PyNumber_Index
from cpython.object cimport PyObject_GetItem
from cpython.sequence cimport PySequence_Check
from libc.stdint cimport int64_t

from bisect import bisect_right
from collections.abc import Mapping

from _mparith.integer.naming cimport publish
from _mparith.pauses cimport pace_objects
from _mparith.random.ranges cimport below
from _mparith.random.source cimport as_count
from _mparith.random.weights cimport Weights, from_cumulative


cdef bint is_sequence(object x) except -1:
    return isinstance(x, (list, tuple, str)) or PySequence_Check(x) and not isinstance(x, Mapping)


cdef object size_of(object population):
    if type(population) is range:
        return max(0, -((population.start - population.stop) // population.step))
    if not is_sequence(population):
        raise TypeError(f"the population must be a sequence, not {type(population).__name__}")
    return len(population)


cdef int64_t bits_per_item(object population) except -1:
    # A range makes its items anew, and other sequences share theirs.
    if type(population) is range:
        return max(64, population.start.bit_length(), population.stop.bit_length())
    return 64


cdef object choice(Source source, object population):
    size = size_of(population)
    if not size:
        raise IndexError("cannot choose from an empty sequence")
    return PyObject_GetItem(population, below(source, size))


cdef list choices(Source source, object population, object weights, object cum_weights, object k):
    cdef Py_ssize_t count = as_count(max(PyNumber_Index(k), 0), "k", bits_per_item(population)), i
    cdef Weights table = None
    size = size_of(population)
    if cum_weights is not None:
        if weights is not None:
            raise TypeError("give weights or cum_weights, not both")
        table = from_cumulative(cum_weights)
    elif isinstance(weights, int):
        raise TypeError("the number of choices must be passed by keyword, as k")
    elif weights is not None:
        table = weights if isinstance(weights, Weights) else Weights(weights)
    if table is not None and table.count != size:
        raise ValueError("the number of weights does not match the population")
    if count and not size:
        raise IndexError("cannot choose from an empty sequence")
    cdef list result = []
    for i in range(count):
        if table is None:
            result.append(PyObject_GetItem(population, below(source, size)))
        else:
            result.append(item_at(population, table.pick(source)))
        pace_objects(i)
    return result


@cython.boundscheck(True)
cdef inline object item_at(object population, Py_ssize_t index):
    return population[index]


@cython.final
@cython.internal
cdef class Shuffled:
    """Fisher and Yates's shuffle of a population's indices, keeping only those that have moved."""
    cdef Source source
    cdef object population, size, taken
    cdef dict moved

    def __cinit__(self, Source source not None, population: object):
        self.source, self.population, self.size = source, population, size_of(population)
        self.taken, self.moved = 0, {}

    def __iter__(self) -> Shuffled:
        return self

    def __next__(self) -> object:
        with cython.critical_section(self):
            index = self.next_index()
        return PyObject_GetItem(self.population, index)

    cdef object next_index(self):
        while True:
            here = self.taken
            if here == self.size:
                raise StopIteration
            there = here + below(self.source, self.size - here)
            if here is self.taken:  # Otherwise another thread took this turn while we drew.
                break
        following, index = here + 1, self.moved.get(there, there)
        self.moved[there] = self.moved.get(here, here)
        self.moved.pop(here, None)
        self.taken = following
        return index


cdef object shuffled(Source source, object population):
    return Shuffled(source, population)


cdef list running_totals(object counts, object size):
    if isinstance(counts, Mapping):
        raise TypeError(f"counts must come in order, and not as a {type(counts).__name__}")
    cdef list totals = []
    total = 0
    for count in counts:
        count = PyNumber_Index(count)
        if count < 0:
            raise ValueError(f"the count at index {len(totals)} is negative")
        total += count
        totals.append(total)
        pace_objects(len(totals))
    if len(totals) != size:
        raise ValueError("the number of counts does not match the population")
    return totals


cdef list sample(Source source, object population, object k, object counts):
    k = PyNumber_Index(k)
    cdef list totals = None if counts is None else running_totals(counts, size_of(population))
    cdef Shuffled order = Shuffled(source, range(totals[len(totals) - 1]) if totals else population)
    if k > order.size:
        raise ValueError("the sample is larger than the population")
    cdef Py_ssize_t count = as_count(k, "k", bits_per_item(population)), i
    cdef list result = []
    for i in range(count):
        item = next(order)
        result.append(PyObject_GetItem(population, bisect_right(totals, item)) if totals else item)
        pace_objects(i)
    return result


publish(Shuffled, "mparith.random.shuffled")
