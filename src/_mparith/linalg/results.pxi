"""The form of a result: nested lists, or an array; and its size limit."""
from _mparith.arrays.formats cimport NARROWEST, WIDEST
from _mparith.integer cimport current_limit, gcd_of, is_within_limit, require_bits, unlimited
from _mparith.rational cimport Family, assemble, family_of

from importlib import import_module

from _mparith.integer import SizeLimitError


cdef enum:
    QUICK_BITS = 1 << 20  # with operands and bound below this, the work is over at once

cdef Family *rationals = family_of(Rational(0))
cdef list wide_dtypes = [None] * (2 * WIDEST + 2)
cdef object dtypes = None  # their module, or False if this NumPy is too old for them


cdef inline int admit(double count, int64_t bits, double operand_bits) except -1:
    # Refuse `count` numbers by the bound on their size. Quick work goes ahead whatever its bound,
    # which terms that cancel leave far too high, and its results are checked one by one.
    if max(count * max(bits, 64), operand_bits) > QUICK_BITS:
        admit_under(current_limit(), count, bits, operand_bits)
    return 0


cdef int admit_under(int64_t limit, double count, int64_t bits, double operand_bits) except -1:
    # The same, for use while the limit is lifted. 0 stands for none.
    cdef double total = count * max(bits, 64 if count > 1 else 0)
    if not limit or total <= limit or max(total, operand_bits) <= QUICK_BITS:
        return 0
    raise SizeLimitError(
        f"the result may need {int(total):,} bits in all, more than max_bits = {limit:,}; "
        "raise the limit with mparith.config(max_bits=...) or mparith.set_defaults(max_bits=...)"
    )


cdef inline int64_t height_bits(object x) except -1:
    # Of an Integer or a Rational.
    return bits_in(x) if is_exact(x) else max(bits_in(top_of(x)), bits_in(bottom_of(x)))


cdef object dtype_module():
    global dtypes
    if dtypes is None:
        load_numpy()
        if np.lib.NumpyVersion(np.__version__) < "2.2.0":
            dtypes = False
        else:
            import_module("_mparith.arrays.products")  # which gives them their `@`
            dtypes = import_module("_mparith.arrays.wide")
    return dtypes


cdef object wide_dtype(Py_ssize_t width, bint is_signed):
    # Or None, if there is none.
    if width > WIDEST:
        return None
    if wide_dtypes[2 * width + is_signed] is None and dtype_module():
        wide_dtypes[2 * width + is_signed] = dtypes.wide_dtype(64 * width, is_signed)
    return wide_dtypes[2 * width + is_signed]


cdef inline Py_ssize_t residue_width(object modulus) except -1:
    return signed_width(max(bits_in(modulus - 1) - 1, 0))


cdef object nested(list values, tuple shape, Py_ssize_t start):
    if len(shape) < 2:
        return values[start:start + shape[0]] if shape else values[start]
    cdef tuple inner = shape[1:]
    cdef Py_ssize_t i, step = product_of_sizes(inner)
    cdef list items = []
    for i in range(shape[0]):
        pace_objects(i)
        items.append(nested(values, inner, start + i * step))
    return items


@cython.final
@cython.no_gc
@cython.freelist(4)
cdef class Form:
    # What the operands, and any dtype that was asked for, make of a result.
    cdef bint as_array
    cdef bint rational
    cdef object modulus  # or None
    cdef object dtype  # or None
    cdef object residue_dtype  # or None, until it is needed

    cdef object own_dtype(self, Py_ssize_t width, bint is_signed):
        # Or None, if the result is not an array of ours.
        if not self.as_array or self.rational or self.dtype is not None and self.dtype.kind == "O":
            return None
        if self.modulus is None:
            return wide_dtype(width, is_signed)
        if self.residue_dtype is None and width <= WIDEST and dtype_module():
            self.residue_dtype = dtypes.residues_dtype(self.modulus)
        return self.residue_dtype

    cdef Table blank(self, tuple shape, Py_ssize_t rows, Py_ssize_t columns, int64_t bits,
                     bint is_signed=True):
        # Room for residues or for integers of this many bits: in the final array, if it can be.
        cdef Py_ssize_t width = signed_width(bits - 1 + is_signed)
        if self.modulus is not None:
            width, is_signed = residue_width(self.modulus), False
        elif self.as_array:
            width = max(width, NARROWEST)
        dtype = self.own_dtype(width, is_signed) if shape else None
        if dtype is None:
            return new_table(rows, columns, width, is_signed)
        array = empty(shape, dtype)
        return table_on(dense_grid(<limb *>PyArray_DATA(<ArrayObject *>array), rows, columns, width,
                                   is_signed), array)

    cdef object of_table(self, Table table, tuple shape):
        # Needs a new table, whose `bits` may be only a bound.
        cdef Grid *grid = table.grid
        cdef bint in_array = type(table.owner) is ndarray
        cdef Py_ssize_t width = grid.width
        cdef bint is_signed = self.modulus is None
        cdef Call call
        if not self.as_array or not shape or table.outliers:
            return self.of_values(table.values(), shape, not table.outliers)
        if is_signed and (width != NARROWEST or not is_within_limit(grid.bits)):
            table.measured()
            require_bits(grid.bits)
            is_signed = grid.is_signed or grid.bits % 64 or grid.bits < 64 * NARROWEST
            width = max(signed_width(grid.bits - 1 + is_signed), NARROWEST)
        if not (in_array and width == grid.width and is_signed == (self.modulus is None)):
            if self.own_dtype(width, is_signed) is None:
                return self.of_values(table.values(), shape, True)
            source, table = table, self.blank(shape, grid.rows, grid.columns, grid.bits, is_signed)
            end(&call, copy_grid(begin(&call), table.grid, (<Table>source).grid, NULL, NULL))
        return table.owner if self.dtype is None else table.owner.astype(self.dtype, copy=False)

    cdef object of_values(self, list values, tuple shape, bint as_objects=False):
        # From Integers, which are least residues if there is a modulus, or from Rationals.
        cdef Py_ssize_t i
        cdef int64_t most = 0
        for i in range(len(values)):
            pace(i)
            most = max(most, height_bits(values[i]))
        require_bits(most)
        if (shape and not as_objects
                and self.own_dtype(max(signed_width(most - 1), NARROWEST), True) is not None):
            return self.of_table(packed(values, 1, len(values), True), shape)
        if self.modulus is not None:
            make = Modulus(self.modulus)
            for i in range(len(values)):
                pace_objects(i)
                values[i] = make(values[i])
        if not self.as_array:
            return nested(values, shape, 0)
        array = np.fromiter(values, object, len(values)).reshape(shape)
        if self.dtype is not None and self.dtype.kind != "O":
            array = array.astype(self.dtype)
        return array if shape else array[()]


cdef Form INTEGERS = Form(), INTEGER_ARRAY = Form()
INTEGER_ARRAY.as_array = True


cdef Form form_for(Argument a, Argument b, object dtype):
    # b may be None.
    cdef Form form = Form.__new__(Form)
    cdef const Format *format
    form.as_array, form.rational, form.modulus = a.from_array, a.rational, a.modulus
    form.residue_dtype = a.residue_dtype
    if b is not None:
        form.as_array |= b.from_array
        form.rational |= b.rational
        form.modulus = joint_modulus(a.modulus, b.modulus)
    if dtype is not None:
        load_numpy()
        form.as_array, form.dtype = True, np.dtype(dtype)
        format = format_of(<PyObject *>form.dtype)
        if not format and form.dtype.kind not in "iuO" or form.rational and form.dtype.kind != "O":
            raise TypeError(f"dtype {form.dtype} cannot hold the exact result")
        if format and format.residues:
            form.modulus = joint_modulus(form.modulus, from_view(integer_kind, format.residues.m))
    if form.rational and form.modulus is not None:
        raise TypeError("rationals and residues do not mix")
    return form


cdef list in_lowest_terms(list tops, object bottom):
    # Each over a positive bottom. Whatever any top shares with it also divides their product, so
    # one long gcd serves for all, and usually leaves a short number for the others.
    cdef Py_ssize_t i
    cdef dict bottoms = {}
    shared, zero = ONE, Rational(0)
    for i in range(len(tops) if bottom != 1 else 0):
        pace_objects(i)
        if tops[i]:
            shared = shared * tops[i] % bottom
    shared = gcd_of(view_of(bottom), view_of(shared))
    cdef list fractions = []
    for i in range(len(tops)):
        pace_objects(i)
        top, tops[i] = tops[i], None
        if not top:
            fractions.append(zero)
            continue
        common = gcd_of(view_of(top), view_of(shared))
        if common not in bottoms:
            bottoms[common] = bottom // common
        fractions.append(assemble(rationals, top if common == 1 else top // common,
                                  bottoms[common]))
    return fractions
