"""Items are fetched by the checked protocol, as a population may change while we draw from it."""
cimport cython
from cpython.number cimport PyNumber_Index
from cpython.object cimport PyObject_GetItem
from cpython.sequence cimport PySequence_Check
from libc.stdint cimport int64_t

from bisect import bisect_right
from collections.abc import Mapping

from _mparith.integer cimport require_bits
from _mparith.python cimport OBJECTS_BETWEEN_PAUSES, pace_objects, pause
from _mparith.python.ndarray cimport is_array
from _mparith.python.types cimport publish


class _EmptyPopulationError(IndexError, ValueError):
    """There is nothing to choose from, and no weight to choose by."""

    __module__ = "mparith.random"


@cython.final
@cython.internal
cdef class LongRange:
    # Indexing a range multiplies ints.
    cdef object start, step

    def __cinit__(self, members: range):
        self.start, self.step = members.start, members.step

    def __getitem__(self, index: int) -> int:
        return member_at(self.start, self.step, index)


cdef bint is_sequence(object x) except -1:
    if isinstance(x, (list, tuple, str)) or is_array(x):
        return True
    return PySequence_Check(x) and not isinstance(x, Mapping)


cdef object size_of(object population):
    if type(population) is range:
        return max(0, length_of(population.start, population.stop, population.step))
    if not is_sequence(population):
        raise TypeError(f"the population must be a sequence, not {type(population).__name__}")
    return len(population)


cdef Py_ssize_t count_of(object population, object k, str name) except -1:
    # A range makes its items anew, and other sequences share theirs.
    cdef int64_t bits = 0
    if type(population) is range and population and k > 0:
        bits = member_bits(population.start, population.stop, population.step)
        require_bits(bits)
    return as_count(k, name, max(64, bits))


cdef inline object by_position(object population):
    # What gives the population's items when it is indexed from 0.
    if type(population) is list or type(population) is tuple or type(population) is str:
        return population
    if type(population) is range:
        # With a short step, a member costs only a pass or two.
        return LongRange(population) if is_long_int(population.step) else population
    return population if is_array(population) else getattr(population, "iloc", population)


cdef object choice(Source source, object population):
    if type(population) is range and population:
        return stepped(source, population.start, population.stop, population.step)
    size = size_of(population)
    if not size:
        raise IndexError("cannot choose from an empty sequence")
    return PyObject_GetItem(by_position(population), below(source, size))


cdef list choices(Source source, object population, object weights, object cum_weights, object k):
    cdef Py_ssize_t count = count_of(population, max(PyNumber_Index(k), 0), "k"), i
    cdef Weights table = None
    size = size_of(population)
    if cum_weights is not None and weights is not None:
        raise TypeError("give weights or cum_weights, not both")
    if isinstance(weights, int):
        raise TypeError("the number of choices must be passed by keyword, as k")
    try:
        if cum_weights is not None:
            table = from_cumulative(cum_weights)
        elif weights is not None:
            table = weights if isinstance(weights, Weights) else Weights(weights)
    except ValueError as error:
        if size:
            raise
        raise _EmptyPopulationError(f"cannot choose from an empty sequence: {error}") from None
    if table is not None and table.count != size:
        raise ValueError("the number of weights does not match the population")
    if count and not size:
        raise IndexError("cannot choose from an empty sequence")
    population = by_position(population)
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
    cdef list owed  # indices that were drawn, but whose items could not be fetched
    cdef Py_ssize_t turns

    def __cinit__(self, Source source not None, population: object):
        self.source, self.size = source, size_of(population)
        self.population, self.taken, self.moved = by_position(population), 0, {}

    def __iter__(self) -> Shuffled:
        return self

    def __next__(self) -> object:
        with cython.critical_section(self):
            self.turns += 1
            if self.turns % OBJECTS_BETWEEN_PAUSES == 0:
                pause()  # `list` and the like never look for signals.
            index = self.owed.pop() if self.owed else self.next_index()
        try:
            return PyObject_GetItem(self.population, index)
        except BaseException:
            with cython.critical_section(self):
                self.owed = [*(self.owed or ()), index]
            raise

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
    count_of(population, 1, "k")
    return Shuffled(source, population)


cdef list running_totals(object counts, object size):
    if isinstance(counts, Mapping):
        raise TypeError(f"counts must come in order, and not as a {type(counts).__name__}")
    require_one_dimension(counts, "counts")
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
    cdef Py_ssize_t count = count_of(population, k, "k"), i
    items = by_position(population) if totals else order.population
    cdef list result = []
    for i in range(count):
        index = order.next_index()
        result.append(PyObject_GetItem(items, bisect_right(totals, index) if totals else index))
        pace_objects(i)
    return result


publish(Shuffled, "mparith.random.shuffled")
