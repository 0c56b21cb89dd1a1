"""A Table is a packed matrix of integers, with its memory.

Entries share one width, so a few very long ones are kept apart, as outliers.
"""
cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.long cimport PyLong_Check
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb, word_bits
from _mparith.integer cimport (
    Call, Operand, Small, View, allocate, as_number, begin, end, finish, from_word, integer_kind,
    length,
    limbs_of, read, read_small_int, view_of,
)
from _mparith.kernels.matrix_table cimport Grid
from _mparith.limbs cimport bit_length, differing, offer_huge_pages
from _mparith.limbs.matrix cimport (
    Entries, Outlier, copy_grid, dense_grid, entry_at, measure_grid, outlier_limbs, read_magnitude,
    signed_width, transposed_grid, used_limbs, write_entry,
)
from _mparith.python cimport pace, pace_objects
from _mparith.python.ints cimport int_digits, int_length


cdef enum:
    OBJECT_LIMBS = 4  # about what a number takes beside its own limbs
    OUTLIER_RATIO = 4  # to the mean size of the objects

cdef object ZERO = from_word(integer_kind, 0, False), ONE = from_word(integer_kind, 1, False)


cdef bytes new_room(double limbs):
    if limbs >= 2.0 ** 53:
        raise MemoryError("the matrix is too large for any memory")
    cdef bytes room = PyBytes_FromStringAndSize(NULL, <Py_ssize_t>limbs * sizeof(limb))
    offer_huge_pages(PyBytes_AS_STRING(room), len(room))
    return room


cdef inline int pace_entries(Py_ssize_t step, Py_ssize_t width) except -1:
    return pace_objects(step) if width > 8 else pace(step)


cdef inline int64_t bits_in(object x) noexcept:
    # Of an int or an Integer.
    if not PyLong_Check(x):
        return bit_length(limbs_of(x), length(view_of(x)))
    cdef Py_ssize_t n = int_length(x)
    return 30 * (n - 1) + word_bits(int_digits(x)[n - 1]) if n else 0


@cython.final
@cython.no_gc
cdef class Indices:
    cdef bytes room
    cdef Py_ssize_t *items

    def __cinit__(self, count: int) -> None:
        self.room = new_room(count)
        self.items = <Py_ssize_t *>PyBytes_AS_STRING(self.room)

    cdef list first(self, Py_ssize_t count):
        return [self.items[i] for i in range(count)]


cdef Indices indices_of(list values):
    cdef Indices indices = Indices(len(values))
    for i in range(len(values)):
        indices.items[i] = values[i]
    return indices


@cython.final
@cython.no_gc
@cython.freelist(8)
cdef class Table:
    cdef Entries entries
    cdef Grid *grid
    cdef object owner  # of the grid's memory
    cdef list outliers  # of (row, column, Integer); or None
    cdef bytes outlier_room

    def __cinit__(self) -> None:
        self.grid = &self.entries.grid

    cdef Table measured(self):
        cdef Call call
        end(&call, measure_grid(begin(&call), self.grid))
        return self

    cdef Table with_outliers(self, list outliers):
        cdef Outlier *room
        cdef Py_ssize_t i
        if outliers:
            self.outliers, self.outlier_room = outliers, new_room(len(outliers)
                                                                  * sizeof(Outlier) // sizeof(limb))
            room = <Outlier *>PyBytes_AS_STRING(self.outlier_room)
            for i, (row, column, value) in enumerate(outliers):
                room[i].row, room[i].column = row, column
                room[i].limbs, room[i].size = limbs_of(value), view_of(value).size
            self.entries.outliers, self.entries.outlier_count = room, len(outliers)
        return self

    cdef object packed_value(self, Py_ssize_t row, Py_ssize_t column):
        # An outlier reads as 0.
        cdef limb word = entry_at(self.grid, row, column)[0], sign = <int64_t>word >> 63
        if self.grid.bits < 64:
            return from_word(integer_kind, (word ^ sign) - sign, sign & 1)
        z = allocate(integer_kind, used_limbs(self.grid))
        cdef Py_ssize_t size = read_magnitude(limbs_of(z), self.grid,
                                              entry_at(self.grid, row, column))
        return finish(z, abs(size), size < 0)

    cdef list values(self):
        # By rows.
        cdef Py_ssize_t i, j, columns = self.grid.columns
        cdef list values = []
        for i in range(self.grid.rows):
            for j in range(columns):
                pace_entries(len(values), self.grid.width)
                values.append(self.packed_value(i, j))
        for i, j, value in self.outliers or ():
            values[i * columns + j] = value
        return values

    cdef Table transposed(self):
        cdef Table table = table_on(transposed_grid(self.grid), self.owner)
        return table.with_outliers([(j, i, value) for i, j, value in self.outliers or ()])

    cdef Table select(self, list rows, list columns):
        cdef Table table = new_table(len(rows), len(columns), used_limbs(self.grid),
                                     self.grid.is_signed)
        cdef Indices down = indices_of(rows), across = indices_of(columns)
        cdef Call call
        end(&call, copy_grid(begin(&call), table.grid, self.grid, down.items, across.items))
        if self.outliers:
            new_row = dict(zip(rows, range(len(rows))))
            new_column = dict(zip(columns, range(len(columns))))
            table.with_outliers([(new_row[i], new_column[j], value) for i, j, value in self.outliers
                                 if i in new_row and j in new_column])
        return table.measured()

    cdef bint equals(self, Table other) except -1:
        # Needs both measured, dense, signed in their layout and with as many entries.
        cdef Py_ssize_t i, n = signed_width(self.grid.bits)
        if self.outliers or other.outliers:
            return self.values() == other.values()
        if self.grid.bits != other.grid.bits:
            return False
        for i in range(self.grid.rows * self.grid.columns):
            pace_entries(i, n)
            if differing(self.grid.items + i * self.grid.width,
                         other.grid.items + i * other.grid.width, n):
                return False
        return True

    cdef int64_t most_bits(self) except -1:
        cdef int64_t bits = self.grid.bits
        if self.outliers:
            for _, _, value in self.outliers:
                bits = max(bits, bits_in(value))
        return bits

    cdef double total_bits(self) noexcept:
        return (<double>self.grid.rows * self.grid.columns * self.grid.bits
                + 64.0 * outlier_limbs(&self.entries))


cdef inline Table table_on(Grid grid, object owner):
    cdef Table table = Table.__new__(Table)
    table.grid[0], table.owner = grid, owner
    return table


cdef Table new_table(Py_ssize_t rows, Py_ssize_t columns, Py_ssize_t width, bint is_signed):
    cdef bytes room = new_room(<double>rows * columns * width)
    return table_on(dense_grid(<limb *>PyBytes_AS_STRING(room), rows, columns, width, is_signed),
                    room)


cdef Table packed(list values, Py_ssize_t rows, Py_ssize_t columns, bint evenly=False):
    # From ints and Integers, by rows; with no outliers, if `evenly`.
    cdef int64_t bits, most = 0, total = 0
    cdef Py_ssize_t i, count = len(values)
    for i in range(count):
        pace(i)
        bits = bits_in(values[i])
        most, total = max(most, bits), total + bits
    cdef int64_t cut = OUTLIER_RATIO * (total // max(count, 1) + 64 * OBJECT_LIMBS)
    if most > cut and not evenly:
        most = 0
        for i in range(count):
            pace(i)
            bits = bits_in(values[i])
            most = max(most, bits if bits <= cut else 0)
    cdef Py_ssize_t width = signed_width(most)
    cdef Table table = new_table(rows, columns, width, True)
    cdef list outliers = []
    cdef Operand operand
    cdef Small small
    for i in range(count):
        pace_entries(i, width)
        value = values[i]
        if bits_in(value) > most:
            outliers.append((i // columns, i % columns, as_number(value)))
            value = ZERO
        if width == 1 and PyLong_Check(value):
            read_small_int(value, &small)
            table.grid.items[i] = (small.lo ^ -<limb>small.negative) + small.negative
        else:
            _keep_alive = read(value, &operand)
            write_entry(table.grid.items + i * width, width, operand.view.limbs, operand.view.size)
    return table.with_outliers(outliers).measured()


cdef Table diagonal(list values):
    cdef Py_ssize_t i, n = len(values)
    cdef list entries = [ZERO] * (n * n)
    for i in range(n):
        entries[i * n + i] = values[i]
    return packed(entries, n, n)
