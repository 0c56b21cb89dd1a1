"""The small functions that NumPy looks up in a dtype's table. Each is given the array."""
from cpython.object cimport PyObject
from libc.string cimport memcpy, memmove

from _mparith.arrays.formats cimport Format, format_of
from _mparith.bits.contract cimport unlikely
from _mparith.bits.word cimport limb
from _mparith.integer cimport view_of
from _mparith.python.dtypes cimport dtype_of_array


cdef int compare_in_array(const char *x, const char *y, void *array) noexcept nogil:
    cdef const Format *format = format_of(dtype_of_array(array))
    cdef limb a, b, flip = <limb>format.is_signed << 63
    cdef Py_ssize_t j
    for j in range(format.n - 1, -1, -1):
        memcpy(&a, x + 8 * j, 8)  # A field of a structured array may not be aligned.
        memcpy(&b, y + 8 * j, 8)
        if a != b:
            return 1 if a ^ flip > b ^ flip else -1
        flip = 0
    return 0


cdef unsigned char is_nonzero(const char *x, void *array) noexcept nogil:
    cdef limb word, bits = 0
    cdef Py_ssize_t j
    for j in range(format_of(dtype_of_array(array)).n):
        memcpy(&word, x + 8 * j, 8)
        bits |= word
    return bits != 0


cdef Py_ssize_t place_of_extreme(const limb *x, Py_ssize_t count, void *array,
                                 int order) noexcept nogil:
    cdef const Format *format = format_of(dtype_of_array(array))
    cdef Py_ssize_t i, best = 0, n = format.n
    for i in range(1, count):
        if unlikely(compare_items(x + i * n, x + best * n, n, format.is_signed) == order):
            best = i
    return best


cdef int find_greatest(const limb *x, Py_ssize_t count, Py_ssize_t *place,
                       void *array) noexcept nogil:
    place[0] = place_of_extreme(x, count, array, 1)
    return 0


cdef int find_least(const limb *x, Py_ssize_t count, Py_ssize_t *place, void *array) noexcept nogil:
    place[0] = place_of_extreme(x, count, array, -1)
    return 0


cdef int fill_range(limb *x, Py_ssize_t count, void *array) except -1 with gil:
    # Go on from the first two items, by the same step.
    cdef PyObject *dtype = dtype_of_array(array)
    cdef Py_ssize_t n = format_of(dtype).n
    cdef Plan plan
    cdef Inputs inputs
    step = get_item(dtype, <char *>(x + n)) - get_item(dtype, <char *>x)
    step = (<Residue>step).least if type(step) is Residue else step
    cdef bint falling = step < 0
    step = abs(step)
    plan.operation = operation_of(numpy.subtract if falling else numpy.add,
                                  format_of(dtype).residues != NULL)
    plan.dtype, plan.floats = dtype, -1
    plan.formats[0], plan.foreign[0] = format_of(dtype), False
    plan.formats[1], plan.foreign[1] = NULL, True
    inputs.runs[0], inputs.runs[1] = dense(x + n, n), Run(NULL, 0)
    inputs.runs[2], inputs.constants[1] = dense(x + 2 * n, n), view_of(step)
    return run_plan(&plan, &inputs, count - 2)


cdef void copy_swapped(char *z, Py_ssize_t z_stride, const char *x, Py_ssize_t x_stride,
                       Py_ssize_t count, int swap, void *array) noexcept nogil:
    # With no x, the items are swapped in place.
    cdef Py_ssize_t i, j, size = 8 * format_of(dtype_of_array(array)).n
    cdef char *item
    for i in range(count):
        item = z + i * z_stride
        if x:
            memmove(item, x + i * x_stride, size)
        for j in range(size // 2 if swap else 0):
            item[j], item[size - 1 - j] = item[size - 1 - j], item[j]


cdef void copy_one_swapped(char *z, const char *x, int swap, void *array) noexcept nogil:
    copy_swapped(z, 0, x, 0, 1, swap, array)
