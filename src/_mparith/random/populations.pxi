"""Items are fetched by the checked protocol, as a population may change while we draw from it."""
cimport cython
from cpython.mem cimport PyMem_Free
from cpython.number cimport PyIndex_Check, PyNumber_Index
from cpython.object cimport PyObject_GetItem
from cpython.sequence cimport PySequence_Check, PySequence_GetItem
from libc.stdint cimport int64_t

import sys
from bisect import bisect_right
from collections.abc import Mapping
from itertools import islice

from _mparith.bits.contract cimport prefetch
from _mparith.bits.word cimport LIMB_MAX, limb
from _mparith.integer cimport require_bits
from _mparith.python cimport OBJECTS_BETWEEN_PAUSES, pace, pace_objects, pause
from _mparith.python.ndarray cimport data_of, is_array, vector_data
from _mparith.python.types cimport publish


cdef enum:
    FEW_ITEMS = 8
    SHUFFLED_FORMAT = 1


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


cdef object as_population(object x):
    # An integer stands for its range.
    if type(x) is list or not PyIndex_Check(x) or is_array(x) and x.ndim:
        return x
    if PyNumber_Index(x) < 0:
        raise ValueError("the number of items must not be negative")
    return range(x)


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
            table = Weights(Shares(cum_weights, True))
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
    if count < FEW_ITEMS or size > LIMB_MAX:
        for i in range(count):
            if table is None:
                result.append(PyObject_GetItem(population, below(source, size)))
            else:
                result.append(item_at(population, table.pick(source)))
            pace_objects(i)
        return result
    cdef limb indices[BATCH]
    cdef limb n = size
    cdef Py_ssize_t batch
    cdef Reader reader
    open_reader(&reader, source, KEEP_GIL)
    while count:
        batch = min(count, <Py_ssize_t>BATCH)
        count -= batch
        if table is not None:
            pick_many(table, &reader, indices, batch, count)
        for i in range(batch if table is None else 0):
            reader.later = count + batch - i - 1
            indices[i] = read_below(&reader, n)
        gather(result, population, indices, batch)
    return result


cdef int gather(list result, object items, const limb *indices, Py_ssize_t n) except -1:
    # Append the items at these indices.
    cdef int64_t start, stop, step
    cdef Py_ssize_t i, stride
    cdef char *first
    if (type(items) is range and read_int64(items.start, &start) and read_int64(items.stop, &stop)
            and read_int64(items.step, &step)):
        for i in range(n):
            result.append(<int64_t>(start + indices[i] * step))
            pace(i)
    elif type(items) is list or type(items) is tuple:
        for i in range(n):
            result.append(item_at(items, indices[i]))
            pace(i)
    elif n >= FEW_ITEMS and is_array(items) and type(items) is sys.modules["numpy"].ndarray:
        first, stride = vector_data(items), items.strides[0]
        for i in range(n):
            prefetch(<char *>(<size_t>first + indices[min(i + LOOK_AHEAD, n - 1)] * stride))
            result.append(PySequence_GetItem(items, indices[i]))
            pace(i)
    else:
        for i in range(n):
            result.append(PyObject_GetItem(items, indices[i]))
            pace_objects(i)
    return 0


@cython.boundscheck(True)
cdef inline object item_at(object population, Py_ssize_t index):
    return population[index]


@cython.final
@cython.internal
cdef class Shuffled:
    """Fisher and Yates's shuffle of a population's indices, keeping only those that have moved."""
    cdef Source source
    cdef object population, items, size, taken
    cdef dict moved
    cdef list owed  # indices that were drawn, but whose items could not be fetched
    cdef Py_ssize_t turns

    def __cinit__(self, Source source not None, population: object):
        self.source, self.size = source, size_of(population)
        self.population, self.items = population, by_position(population)
        self.taken, self.moved = 0, {}

    def __iter__(self) -> Shuffled:
        return self

    def __next__(self) -> object:
        with cython.critical_section(self):
            self.turns += 1
            if self.turns % OBJECTS_BETWEEN_PAUSES == 0:
                pause()  # `list` and the like never look for signals.
            index = self.owed.pop() if self.owed else self.next_index()
        try:
            return PyObject_GetItem(self.items, index)
        except BaseException:
            with cython.critical_section(self):
                self.owed = [*(self.owed or ()), index]
            raise

    def __reduce__(self) -> tuple[object, ...]:
        with cython.critical_section(self):
            progress = self.size, self.taken, self.moved.copy(), [*(self.owed or ())]
        source = self.source.public_form()
        return _load_shuffled, (SHUFFLED_FORMAT, source, self.population, *progress)

    def __copy__(self) -> Shuffled:
        # A copy that shared the source would not go on in the same order.
        from copy import copy
        version, source, *rest = self.__reduce__()[1]
        return _load_shuffled(version, copy(source), *rest)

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


def _load_shuffled(version: int, source: object, population: object, size: int, taken: int,
                   moved: dict[int, int], owed: list[int], /) -> Shuffled:
    if version != SHUFFLED_FORMAT:
        raise ValueError(f"this mparith cannot read a shuffled iterator in format {version!r}")
    cdef Shuffled order = Shuffled(as_source(source), population)
    if size != order.size or not 0 <= taken <= size:
        raise ValueError("the shuffled iterator does not match the length of its population")
    order.taken, order.moved, order.owed = PyNumber_Index(taken), moved, owed
    return order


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


cdef list sample(Source source, object population, object k, object counts, object weights):
    k, size = PyNumber_Index(k), size_of(population)
    cdef list totals = None if counts is None else running_totals(counts, size)
    cdef Tree tree = None if weights is None else tree_for(weights, size, k, False)
    if totals:
        size = totals[len(totals) - 1]
    if k > size:
        raise ValueError("the sample is larger than the population")
    cdef Py_ssize_t count = count_of(population, k, "k"), i
    items = by_position(population)
    cdef list result = []
    cdef Shuffled order
    if size > LIMB_MAX:
        order = Shuffled(source, range(size) if totals else population)
        for i in range(count):
            index = order.next_index()
            result.append(PyObject_GetItem(items, bisect_right(totals, index) if totals else index))
            pace_objects(i)
        return result
    cdef limb *indices = <limb *>room_for(count, sizeof(limb), False)
    try:
        if tree is None:
            draw_distinct(source, indices, count, size)
        else:
            invert_many(tree, source, indices, count)
        for i in range(count if totals else 0):
            indices[i] = bisect_right(totals, indices[i])
            pace_objects(i)
        gather(result, items, indices, count)
        return result
    finally:
        PyMem_Free(indices)


cdef object reservoir(Source source, object iterable, object k):
    cdef Py_ssize_t count = as_count(k, "k", 64), i, j
    if is_array(iterable):
        if count > len(iterable):
            raise ValueError("the sample is larger than the population")
        indices = sys.modules["numpy"].empty(count, "int64")
        draw_reservoir(source, <limb *>data_of(indices), count, len(iterable))
        return selections().taken(iterable, indices, 0)
    if hasattr(iterable, "iloc") and iterable.ndim == 2:  # which would iterate over its labels
        iterable = map(iterable.iloc.__getitem__, range(len(iterable)))
    items = iter(iterable)
    cdef list kept = listed(islice(items, count))
    if len(kept) < count:
        raise ValueError(f"the sample is larger than the population, which has {len(kept)} items")
    for i in range(count):
        j = uint64n(source, i + 1)
        kept[i], kept[j] = kept[j], kept[i]
        pace(i)
    for i, item in enumerate(items if count else (), count):
        j = uint64n(source, i + 1)
        if j < count:
            kept[j] = item
        pace_objects(i)
    return kept


_load_shuffled.__module__ = "mparith.random"
publish(Shuffled, "mparith.random.shuffled")
