"""Matrices of integers of one width. An output's `bits` and `is_signed` are left as they were."""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb
from _mparith.kernels.matrix_table cimport Grid
from _mparith.limbs cimport Context, Status


cdef struct Outlier:
    # An entry far longer than the rest, as a trimmed magnitude. Its place in the grid holds 0.
    Py_ssize_t row
    Py_ssize_t column
    const limb *limbs
    Py_ssize_t size  # negated for a negative number

cdef struct Entries:
    Grid grid
    const Outlier *outliers
    Py_ssize_t outlier_count

# Find the least x.bits, and clear x.is_signed if no entry is negative.
cdef Status measure_grid(Context *context, Grid *x) noexcept nogil

# z = x modulo B**z.width, in the shape of x. With `rows` and `columns`, z has its own shape, and
# z[i, j] = x[rows[i], columns[j]].
cdef Status copy_grid(Context *context, const Grid *z, const Grid *x, const Py_ssize_t *rows,
                      const Py_ssize_t *columns) noexcept nogil


cdef inline Py_ssize_t signed_width(int64_t bits) noexcept nogil:
    return (bits >> 6) + 1


cdef inline Py_ssize_t outlier_limbs(const Entries *x) noexcept nogil:
    cdef Py_ssize_t i, total = 0
    for i in range(x.outlier_count):
        total += max(x.outliers[i].size, -x.outliers[i].size)
    return total


cdef inline Grid dense_grid(limb *items, Py_ssize_t rows, Py_ssize_t columns, Py_ssize_t width,
                            bint is_signed) noexcept nogil:
    return Grid(items, rows, columns, columns * width, width, width, is_signed,
                64 * width - is_signed)


cdef inline limb *entry_at(const Grid *x, Py_ssize_t row, Py_ssize_t column) noexcept nogil:
    return x.items + row * x.row_step + column * x.column_step


cdef inline Grid subgrid(const Grid *x, Py_ssize_t row, Py_ssize_t rows, Py_ssize_t column,
                         Py_ssize_t columns) noexcept nogil:
    return Grid(entry_at(x, row, column), rows, columns, x.row_step, x.column_step, x.width,
                x.is_signed, x.bits)


cdef inline Grid transposed_grid(const Grid *x) noexcept nogil:
    return Grid(x.items, x.columns, x.rows, x.column_step, x.row_step, x.width, x.is_signed, x.bits)


cdef inline limb sign_limb(const Grid *x, const limb *entry) noexcept nogil:
    # All ones if the entry is negative, else zeros.
    return -(entry[x.width - 1] >> 63 & <limb>x.is_signed)


cdef inline Py_ssize_t used_limbs(const Grid *x) noexcept nogil:
    # These hold any magnitude.
    return min(x.width, signed_width(x.bits))


cdef inline Py_ssize_t read_magnitude(limb *z, const Grid *x, const limb *entry) noexcept nogil:
    # Copy it to z[:used_limbs(x)], and return its trimmed length, negated for a negative entry.
    cdef limb sign = sign_limb(x, entry), carry = sign & 1
    cdef Py_ssize_t i, n = used_limbs(x)
    for i in range(n):
        z[i] = (entry[i] ^ sign) + carry
        carry = z[i] < carry
    while n and not z[n - 1]:
        n -= 1
    return (n ^ <Py_ssize_t>sign) - <Py_ssize_t>sign


cdef inline void store_signed(limb *z, Py_ssize_t width, const limb *x,
                              Py_ssize_t n) noexcept nogil:
    # z[:width] = x[:n], in two's complement, modulo B**width.
    cdef Py_ssize_t i
    for i in range(width):
        z[i] = x[i] if i < n else -(x[n - 1] >> 63)


cdef inline void write_entry(limb *z, Py_ssize_t width, const limb *x,
                             Py_ssize_t size) noexcept nogil:
    # z[:width] = the magnitude x[:abs(size)] with the sign of `size`, modulo B**width.
    cdef limb sign = -<limb>(size < 0), carry = sign & 1
    cdef Py_ssize_t i, n = (size ^ <Py_ssize_t>sign) - <Py_ssize_t>sign
    for i in range(width):
        z[i] = ((x[i] if i < n else 0) ^ sign) + carry
        carry = z[i] < carry
