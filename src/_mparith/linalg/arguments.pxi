"""Reading an operand: nested sequences, or an array."""
from cpython.number cimport PyIndex_Check
from cpython.object cimport PyObject

from _mparith.arrays.formats cimport Format, format_of
from _mparith.integer cimport as_integer, from_view, is_exact, is_instance
from _mparith.python.ndarray cimport (
    NPY_ARRAY_CARRAY_RO, ArrayObject, PyArray_CHKFLAGS, PyArray_DATA, PyArray_DESCR, PyArray_DIM,
    PyArray_NDIM, is_array,
)
from _mparith.rational cimport bottom_of, top_of

from _mparith.ntheory import Modulus, Residue, lcm
from _mparith.rational import Rational


cdef enum:
    MOST_AXES = 64

# Set when the first array is met.
cdef object np = None, empty = None, ndarray = None, int64 = None, uint64 = None


cdef int load_numpy() except -1:
    global np, empty, ndarray, int64, uint64
    if ndarray is None:
        import numpy
        np, int64, uint64 = numpy, numpy.dtype("int64"), numpy.dtype("uint64")
        empty, ndarray = numpy.empty, numpy.ndarray
    return 0


cdef inline const Format *format_in_array(object x) noexcept:
    return format_of(<PyObject *>PyArray_DESCR(<ArrayObject *>x))


cdef inline bint view_as_row(Grid *row, object x) noexcept:
    # Whether the array's entries are limbs side by side.
    cdef ArrayObject *array = <ArrayObject *>x
    cdef const Format *format = format_in_array(x)
    cdef bint is_signed = format.is_signed if format else PyArray_DESCR(array) == <void *>int64
    cdef Py_ssize_t axis, count = 1
    for axis in range(PyArray_NDIM(array)):
        count *= PyArray_DIM(array, axis)
    row[0] = dense_grid(<limb *>PyArray_DATA(array), 1, count, format.n if format else 1, is_signed)
    return ((format or is_signed or PyArray_DESCR(array) == <void *>uint64)
            and PyArray_CHKFLAGS(array, NPY_ARRAY_CARRAY_RO))


cdef inline void fold_row(Grid *x, Py_ssize_t rows, Py_ssize_t columns) noexcept:
    x.rows, x.columns, x.row_step = rows, columns, columns * x.width


cdef inline bint is_sequence(object x) except -1:
    return isinstance(x, (list, tuple, range)) or is_array(x) and x.ndim > 0


cdef object joint_modulus(object first, object second):
    # Either may be None.
    if first is not None and second is not None and first != second:
        Modulus(first)(0) + Modulus(second)(0)  # raises the TypeError that names them
    return second if first is None else first


cdef Py_ssize_t product_of_sizes(tuple shape) except -1:
    total = 1
    for size in shape:
        total *= size
    if total >> 60:
        raise MemoryError(f"no memory could hold the shape {shape}")
    return total


@cython.final
@cython.no_gc
@cython.freelist(4)
cdef class Argument:
    cdef str name
    cdef tuple shape
    cdef bint from_array
    cdef bint rational
    cdef object modulus  # None unless it has residues
    cdef object residue_dtype  # if they are those of an array
    # One of these has its entries. Residues are their least ones.
    cdef list values
    cdef Table table

    cdef int read_array(self, object x) except -1:
        if type(x) is not ndarray:
            load_numpy()
            if is_instance(x, "numpy.ma", "MaskedArray") and np.ma.is_masked(x):
                raise ValueError(f"{self.name} has masked entries")
            x = np.asarray(x)
        self.from_array, self.shape = True, x.shape
        cdef Grid grid
        if not view_as_row(&grid, x):
            if x.dtype.kind == "O":
                self.values = x.ravel().tolist()
                return self.read_values()
            if x.dtype.kind in "iub":
                x = x.astype(uint64 if x.dtype.kind == "u" else int64, order="C")
            elif format_in_array(x):
                x = x.copy()
            else:
                raise TypeError(f"{self.name} has dtype {x.dtype}, but needs exact entries: "
                                "integers, rationals or residues")
            if not view_as_row(&grid, x):
                raise SystemError("NumPy made a copy in a form that was not asked for")
        cdef const Format *format = format_in_array(x)
        if format and format.residues:
            self.modulus = from_view(integer_kind, format.residues.m)
            self.residue_dtype = <object>PyArray_DESCR(<ArrayObject *>x)
        self.table = table_on(grid, x).measured()
        return 0

    cdef int read_sequences(self, object x) except -1:
        cdef list shape = []
        first = x
        while is_sequence(first):
            if len(shape) == MOST_AXES:
                raise ValueError(f"{self.name} has more than {MOST_AXES} dimensions")
            shape.append(len(first))
            first = first[0] if len(first) else None
        self.shape = tuple(shape)
        self.values = [None] * product_of_sizes(self.shape)
        self.flatten(x, (), 0)
        return self.read_values()

    cdef Py_ssize_t flatten(self, object x, tuple place, Py_ssize_t done) except -1:
        # Returns the entries that are then done.
        cdef Py_ssize_t i, axis = len(place)
        if axis == len(self.shape):
            self.values[0] = x
            return 1
        cdef list items = list(x) if is_sequence(x) else None
        if items is None or len(items) != self.shape[axis]:
            found = "is a number" if items is None else f"has length {len(items)}"
            raise ValueError(f"{self.name} is ragged: its first entries give the shape "
                             f"{self.shape}, but {self.name}{list(place)} {found}")
        if axis + 1 == len(self.shape):
            self.values[done:done + len(items)] = items
            return done + len(items)
        for i in range(len(items)):
            pace_objects(i)
            done = self.flatten(items[i], place + (i,), done)
        return done

    cdef int read_values(self) except -1:
        cdef Py_ssize_t i
        for i in range(len(self.values)):
            x = self.values[i]
            if PyLong_Check(x) or is_exact(x):
                pace(i)
            else:
                pace_objects(i)
                self.values[i] = self.read_value(x)
        return 0

    cdef object read_value(self, object x):
        if type(x) is Residue:
            self.modulus = joint_modulus(self.modulus, x.modulus)
            return x.value
        if type(x) is Rational:
            self.rational = True
            return x
        if is_sequence(x):
            raise ValueError(f"{self.name} is ragged: it has the shape {self.shape}, "
                             f"but one entry has length {len(x)}")
        if PyIndex_Check(x):
            return as_integer(x)
        if is_instance(x, "numpy", "bool_"):
            return int(x)
        if hasattr(x, "denominator"):
            return self.read_value(Rational(as_integer(x.numerator), as_integer(x.denominator)))
        if not self.shape:
            raise TypeError(f"{self.name} must be nested lists or an array, not {type(x).__name__}")
        raise TypeError(f"{self.name} has an entry of type {type(x).__name__}, but needs exact "
                        "ones: integers, rationals or residues")

    cdef int require_axes(self, Py_ssize_t least, Py_ssize_t most, str wanted) except -1:
        if not least <= len(self.shape) <= most:
            raise ValueError(f"{self.name} must be {wanted}, but has the shape {self.shape}")
        return 0

    cdef list entries(self):
        return self.values if self.table is None else self.table.values()

    cdef list clear_denominators(self, Py_ssize_t span, Py_ssize_t period):
        # Scale groups of entries to integers, and return the factors. Each run of `span` entries
        # is dealt out to `period` groups of its own. None stands for all ones.
        if not self.rational:
            return None
        cdef Py_ssize_t i, count = len(self.values)
        cdef list groups = [set() for _ in range(count // span * period)]
        for i in range(count):
            pace_objects(i)
            if type(self.values[i]) is Rational:
                groups[i // span * period + i % period].add(bottom_of(self.values[i]))
        cdef list factors = [lcm(ONE, *bottoms) for bottoms in groups]
        for i in range(count):
            pace_objects(i)
            x, factor = self.values[i], factors[i // span * period + i % period]
            self.values[i] = (top_of(x) * (factor // bottom_of(x)) if type(x) is Rational
                              else factor * x)
        return factors

    cdef Table as_table(self, Py_ssize_t rows, Py_ssize_t columns, object modulus):
        # Needs the denominators cleared. With a modulus, there are no outliers.
        cdef Py_ssize_t i
        if self.table is not None:
            fold_row(self.table.grid, rows, columns)
            return self.table
        if modulus is not None:
            for i in range(len(self.values)):
                pace_objects(i)
                if bits_in(self.values[i]) > bits_in(modulus):
                    self.values[i] %= modulus
        return packed(self.values, rows, columns, modulus is not None)


cdef Argument argument(object x, str name):
    cdef Argument result = Argument.__new__(Argument)
    result.name = name
    if type(x) is ndarray or is_array(x):
        result.read_array(x)
    elif type(x) is not list and hasattr(x, "to_numpy"):  # a column or a table
        result.read_array(x.to_numpy())
    else:
        result.read_sequences(x)
    return result


cdef Argument matrix_argument(object x, bint square):
    # Elimination relies on a rank that it has found, so no other thread may change the entries.
    cdef Argument a = argument(x.copy() if is_array(x) else x, "a")
    if a.shape == (0,) and not a.from_array:
        a.shape = (0, 0)
    a.require_axes(2, 2, "a matrix")
    if square and a.shape[0] != a.shape[1]:
        raise ValueError(f"a must be square, but has the shape {a.shape}")
    return a
