"""Reading the integers of any iterable. Lists, tuples and NumPy arrays are read in place.

    cdef Items items
    _keep_source = open_items(xs, &items)
    while True:
        _keep_item = read_item(&items)
        if items.done:
            break
        ...  # use items.operand.view
"""
from cpython.list cimport PyList_CheckExact
from cpython.object cimport PyObject
from cpython.sequence cimport (
    PySequence_Fast_GET_ITEM, PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS,
)
from cpython.tuple cimport PyTuple_CheckExact
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport strcmp

from _mparith.bits.contract cimport likely, prefetch, unlikely
from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    Number, Operand, View, allocate, integer_kind, is_exact, length, limbs_of, number_of,
    read_index, set_size, view_of,
)
from _mparith.limbs cimport Context, Factor, charge, copy, negate, take, trimmed
from _mparith.python cimport pause
from _mparith.python.builtins cimport next_or_null
from _mparith.python.ndarray cimport data_of
from _mparith.python.threads cimport HAS_GIL
from _mparith.python.types cimport steal, type_of


cdef enum:
    LOOK_AHEAD = 16  # items of a list, fetched while earlier ones are worked on
    LONGEST_RUN = 1024
    ITEM_WORK = 16  # what reading an item costs, in limbs added
    WORK_PER_PAUSE = 1 << 16
    WIDEST_ITEM = 256  # limbs, in an array of `mparith.arrays`

cdef enum Reading:
    SEQUENCE
    ARRAY
    ITERATOR

cdef struct Items:
    Operand operand
    Py_ssize_t count  # read so far
    bint done
    Reading reading
    # The rest is private.
    PyObject *source
    int64_t credit
    const char *data  # of an array, and so are those below
    Py_ssize_t size
    Py_ssize_t stride
    int width
    bint is_signed
    limb magnitude[WIDEST_ITEM]


cdef inline bint is_vector(object xs) except -1:
    # Not a subclass, which may mean something else by its data: a masked array does.
    cdef const char *name = type_of(xs).tp_name
    return (strcmp(name, "numpy.ndarray") == 0 or strcmp(name, "memmap") == 0
            and type(xs).__module__ == "numpy") and xs.ndim == 1


cdef inline Modulus modulus_of_array(object xs):
    # For a vector of residues; otherwise None.
    return xs.dtype._modulus if is_vector(xs) and xs.dtype.char == "R" else None


cdef inline object open_items(object xs, Items *items, bint residues=False):
    # With `residues`, a vector of them gives its least residues.
    items.count, items.done, items.credit = 0, False, WORK_PER_PAUSE
    if PyList_CheckExact(xs) or PyTuple_CheckExact(xs):
        items.reading, xs = SEQUENCE, xs if HAS_GIL else tuple(xs)
    elif is_vector(xs) and xs.dtype.char in ("WR" if residues else "W"):
        xs = xs if xs.flags.aligned else xs.copy()
        items.reading, items.data, items.size = ARRAY, data_of(xs), len(xs)
        items.stride, items.width, items.is_signed = xs.strides[0], xs.itemsize, xs.dtype.signed
    elif is_vector(xs) and xs.dtype.kind in "iu" and xs.dtype.isnative and xs.flags.aligned:
        items.reading, items.data, items.size = ARRAY, data_of(xs), len(xs)
        items.stride, items.width = xs.strides[0], xs.itemsize
        items.is_signed = xs.dtype.kind == "i"
    else:
        items.reading, xs = ITERATOR, iter(xs)
    items.source = <PyObject *>xs
    return xs


cdef inline int spend(Items *items, int64_t work) except -1:
    # Let signal handlers and other threads run now and then.
    items.credit -= work
    if unlikely(items.credit < 0):
        items.credit = WORK_PER_PAUSE
        pause()
    return 0


cdef inline View wide_element(Items *items, const limb *x) noexcept:
    cdef Py_ssize_t n = items.width >> 3
    cdef bint negative = items.is_signed and x[n - 1] >> 63
    if negative:
        negate(items.magnitude, x, n)
    else:
        copy(items.magnitude, x, n)
    n = trimmed(items.magnitude, n)
    return View(&items.magnitude[0], -n if negative else n)


cdef inline void read_element(Items *items) noexcept:
    cdef const char *at = items.data + items.count * items.stride
    if items.width > 8:
        items.operand.view = wide_element(items, <const limb *>at)
        return
    cdef limb value = ((<const limb *>at)[0] if items.width == 8
                       else (<const uint32_t *>at)[0] if items.width == 4
                       else (<const uint16_t *>at)[0] if items.width == 2
                       else (<const uint8_t *>at)[0])
    cdef limb sign = value & <limb>items.is_signed << (8 * items.width - 1)
    items.operand.limbs[0] = 2 * sign - value if sign else value
    items.operand.view = View(&items.operand.limbs[0], (value != 0) - 2 * (sign != 0))


cdef inline Py_ssize_t upcoming(Items *items, PyObject ***run) noexcept:
    # Lend the next items of a SEQUENCE, until Python code runs, and return how many.
    # LOOK_AHEAD more follow them. Tell `skip` how many were used.
    cdef Py_ssize_t count = PySequence_Fast_GET_SIZE(<object>items.source) - items.count
    count -= LOOK_AHEAD
    if count <= 0:
        return 0
    run[0] = PySequence_Fast_ITEMS(<object>items.source) + items.count
    return min(count, <Py_ssize_t>LONGEST_RUN)


cdef inline PyObject *item_at(PyObject **run, Py_ssize_t i) noexcept:
    prefetch(run[i + LOOK_AHEAD])
    prefetch(<char *>run[i + LOOK_AHEAD] + 64)
    return run[i]


cdef inline int skip(Items *items, Py_ssize_t count) except -1:
    items.count += count
    return spend(items, count * ITEM_WORK)


cdef inline object next_item(Items *items):
    # The next object; or None, at the end or with an array's element already in the operand.
    cdef PyObject *item
    spend(items, ITEM_WORK)
    if items.reading == SEQUENCE:
        # A list may have changed since the last item.
        if likely(items.count < PySequence_Fast_GET_SIZE(<object>items.source)):
            items.count += 1
            return <object>PySequence_Fast_GET_ITEM(<object>items.source, items.count - 1)
    elif items.reading == ARRAY:
        if likely(items.count < items.size):
            read_element(items)
            items.count += 1
            return None
    else:
        item = next_or_null(items.source)
        if item:
            items.count += 1
            return steal(item)
    items.done = True
    return None


cdef inline object read_item(Items *items):
    return read_given(items, next_item(items))


cdef inline object read_given(Items *items, object item):
    # What `next_item` gave, or an integer that stands for it.
    if items.done or items.reading == ARRAY:
        return item
    if is_exact(item):
        items.operand.view = view_of(item)
    else:
        item = read_index(item, &items.operand)
    spend(items, length(items.operand.view))
    return item


cdef inline object kept(object item, View value):
    # An Integer with the value just read, given what `read_item` returned. No limit applies.
    if item is not None:
        return item
    z = allocate(integer_kind, length(value))
    copy(limbs_of(z), value.limbs, length(value))
    set_size(number_of(z), length(value), value.size < 0)
    return z


cdef inline list list_items(object xs):
    cdef Items items
    cdef list values = []
    _keep_source = open_items(xs, &items)
    while True:
        item = read_item(&items)
        if items.done:
            return values
        values.append(kept(item, items.operand.view))


cdef inline Number **numbers_in(list values) noexcept:
    return <Number **>PySequence_Fast_ITEMS(values)


cdef inline Factor *magnitudes_of(Context *context, Number **numbers,
                                  Py_ssize_t count) noexcept nogil:
    # Their magnitudes, in scratch; or NULL, on failure.
    cdef Factor *factors = <Factor *>take(context, (count + 1) * (sizeof(Factor) // sizeof(limb)))
    cdef Py_ssize_t i
    if not factors:
        return NULL
    factors[0].start = 0
    for i in range(count):
        factors[i].limbs = numbers[i].limbs
        factors[i + 1].start = factors[i].start + length(View(NULL, numbers[i].size))
        if charge(context, 10):
            return NULL
    return factors
