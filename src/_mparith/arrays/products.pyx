"""The loop of `@` for the wide dtypes and residues."""
from cpython.object cimport PyObject

from _mparith.arrays.formats cimport Format, format_of
from _mparith.arrays.wide cimport LoopCall, add_matmul, begin_loop, end_loop, report_overflow
from _mparith.bits.word cimport limb
from _mparith.kernels.matrix_table cimport Grid
from _mparith.limbs cimport FAILED, OK, Context, Mark, Status, charge, release, take
from _mparith.limbs.matrix cimport (
    Scalars, copy_grid, dense_grid, measure_grid, multiply_grids, multiply_residues, open_scalars,
    product_bits, signed_width,
)
from _mparith.python.dtypes cimport LoopContext, descr_at


cdef inline Grid grid_of(const Format *format, Py_ssize_t rows, Py_ssize_t columns,
                         const Py_ssize_t *strides) noexcept nogil:
    return Grid(NULL, rows, columns, strides[0] >> 3, strides[1] >> 3, format.n, format.is_signed,
                64 * format.n - format.is_signed)


cdef Status multiply_if_it_fits(Context *context, Grid *whole, const Grid *c, const Grid *a,
                                const Grid *b) noexcept nogil:
    # If the product does not fit c, that is left as it was, and whole.bits is more than c.bits.
    whole.bits = product_bits(a, b)
    if whole.bits <= c.bits:
        return multiply_grids(context, c, a, b)
    cdef Mark mark = context.scratch
    cdef Py_ssize_t width = signed_width(whole.bits)
    whole[0] = dense_grid(take(context, c.rows * c.columns * width), c.rows, c.columns, width, True)
    if (not whole.items or multiply_grids(context, whole, a, b) or measure_grid(context, whole)
            or whole.bits <= c.bits and copy_grid(context, c, whole, NULL, NULL)):
        return FAILED
    release(context, mark)
    return OK


cdef Status multiply_stacks(Context *context, Grid *whole, const Format *format, char **data,
                            const Py_ssize_t *sizes, const Py_ssize_t *strides) noexcept nogil:
    # Stops at a product that does not fit.
    cdef Grid a, b, c = grid_of(format, sizes[1], sizes[3], strides + 7)
    cdef Scalars scalars
    cdef Py_ssize_t i
    if format.residues and open_scalars(context, &scalars, format.residues.m.limbs,
                                        format.residues.m.size):
        return FAILED
    for i in range(sizes[0]):
        a = grid_of(format, sizes[1], sizes[2], strides + 3)
        b = grid_of(format, sizes[2], sizes[3], strides + 5)
        a.items, b.items = <limb *>(data[0] + i * strides[0]), <limb *>(data[1] + i * strides[1])
        c.items = <limb *>(data[2] + i * strides[2])
        if (charge(context, 200) or measure_grid(context, &a) or measure_grid(context, &b)
                or (multiply_residues(context, &scalars, &c, &a, &b, False) if format.residues
                    else multiply_if_it_fits(context, whole, &c, &a, &b))):
            return FAILED
        if whole.bits > c.bits:
            break
    return OK


cdef int matmul_loop(const LoopContext *loop, char **data, const Py_ssize_t *sizes,
                     const Py_ssize_t *strides, void *auxiliary) noexcept nogil:
    cdef PyObject *dtype = descr_at(loop, 2)
    cdef const Format *format = format_of(dtype)
    cdef LoopCall call
    cdef Grid whole
    whole.bits = 0
    cdef Status status = multiply_stacks(begin_loop(&call), &whole, format, data, sizes, strides)
    if end_loop(&call, status):
        return -1
    if whole.bits > 64 * format.n - format.is_signed:
        return report_overflow(dtype, whole.bits, whole.is_signed)
    return 0


add_matmul(<void *>matmul_loop)
