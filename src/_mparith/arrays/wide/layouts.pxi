"""The dtypes themselves. Each is owned by a Layout, which holds its Format."""
cimport cython
from cpython.object cimport PyObject

from functools import lru_cache

from _mparith.arrays.formats cimport NARROWEST, WIDEST, Format, Residues, order_of
from _mparith.bits.reciprocal cimport reciprocal_1
from _mparith.bits.word cimport LIMB_MAX, leading_zeros
from _mparith.integer cimport Call, View, as_number, begin, end, view_of
from _mparith.kernels cimport lanewise_table
from _mparith.kernels.item_table cimport ItemKernels, ItemModulus
from _mparith.limbs cimport REPEATED_LIMBS, is_power_of_two, prepare_repeated
from _mparith.ntheory cimport Modulus, shortened, two_moduli
from _mparith.python.dtypes cimport Descr, new_own_descr, owner_of


cdef enum:
    WIDE_CLASS = 0
    RESIDUE_CLASS = 1

cdef const ItemKernels *item_kernels = <const ItemKernels *>lanewise_table("items")
cdef dict integer_dtypes = {}


@cython.final
@cython.no_gc
cdef class Layout:
    cdef Format format
    cdef Residues residues
    cdef Modulus modulus  # or None

    def __str__(self) -> str:
        if self.modulus is not None:
            return f"residues({self.modulus.m})"
        return f"{'' if self.format.is_signed else 'u'}int{64 * self.format.n}"

    def __repr__(self) -> str:
        if self.modulus is not None:
            return str(self)
        return spelling(self.format.n, self.format.is_signed)


cdef str spelling(Py_ssize_t n, bint is_signed):
    if n in (2, 4, 8):
        return f"{'' if is_signed else 'u'}int{64 * n}"
    return f"wide({64 * n}{'' if is_signed else ', signed=False'})"


cdef inline Layout layout_of(PyObject *dtype):
    return <Layout>owner_of(dtype)


cdef object integer_dtype(Py_ssize_t n, bint is_signed, int index=WIDE_CLASS):
    # Before it can promote an integer with residues, NumPy wants it in a dtype of their class.
    cdef Layout layout
    key = 4 * n + 2 * is_signed + index
    if key not in integer_dtypes:
        layout = Layout()
        layout.format = Format(n, is_signed, NULL)
        integer_dtypes.setdefault(key, new_own_descr(index, layout, &layout.format, 8 * n))
    return integer_dtypes[key]


cdef int prepare_lanes(ItemModulus *lanes, object m) except -1:
    cdef int j
    lanes.n, lanes.bits = view_of(m).size, m.bit_length()
    lanes.digits = item_kernels.digits_for(lanes.bits)
    if lanes.digits:
        m = int(m)
        reciprocal = (1 << <object>(52 * lanes.digits + lanes.bits - 2)) // m
        for j in range(lanes.digits):
            lanes.m[j], lanes.reciprocal[j] = [x >> 52 * j & 0xFFFFFFFFFFFFF for x in (m, reciprocal)]
    return 0


def make_residue_dtype(Modulus modulus) -> object:
    cdef Call call
    cdef Layout layout = Layout()
    cdef Residues *residues = &layout.residues
    cdef View m = view_of(modulus.m)
    cdef Py_ssize_t n = m.size - (m.size > 1 and m.limbs[m.size - 1] == 1
                                  and is_power_of_two(m.limbs, m.size))
    if n > WIDEST:
        raise ValueError(f"the modulus of a dtype is at most 2**{64 * WIDEST}")
    layout.modulus, layout.format = modulus, Format(n, False, residues)
    residues.m, residues.ring, residues.divisor = m, &modulus.ring, &modulus.divisor
    residues.binary = is_power_of_two(m.limbs, m.size)
    if residues.binary:
        residues.top_mask = m.limbs[n - 1] - 1 if n == m.size else LIMB_MAX
    elif n == 1:
        residues.shift = leading_zeros(m.limbs[0])
        residues.reciprocal = reciprocal_1(m.limbs[0] << residues.shift)
    elif n <= REPEATED_LIMBS:
        end(&call, prepare_repeated(begin(&call), &residues.repeated, m.limbs, n))
    if not residues.binary:
        prepare_lanes(&residues.lanes, modulus.m)
    return new_own_descr(RESIDUE_CLASS, layout, &layout.format, 8 * n)


cdef object residue_dtype = lru_cache(maxsize=128)(make_residue_dtype)


def wide_dtype(bits: SupportsIndex, bint is_signed) -> np.dtype:
    bits = as_number(bits)
    if bits % 64 or not 64 * NARROWEST <= bits <= 64 * WIDEST:
        raise ValueError(f"bits must be a multiple of 64 from {64 * NARROWEST} to {64 * WIDEST}, "
                         f"not {shortened(bits)}")
    return integer_dtype(int(bits) // 64, is_signed)


def residues_dtype(modulus: SupportsIndex | Modulus) -> np.dtype:
    if type(modulus) is not Modulus:
        modulus = as_number(modulus)
        if modulus.bit_length() > 64 * WIDEST + 1:
            raise ValueError(f"the modulus of a dtype is at most 2**{64 * WIDEST}")
        modulus = Modulus(modulus)
    return residue_dtype(modulus)


cdef inline bint same_format(const Format *x, const Format *y) noexcept nogil:
    if x.n != y.n or x.is_signed != y.is_signed or (x.residues == NULL) != (y.residues == NULL):
        return False
    return x.residues == y.residues or order_of(x.residues.m, y.residues.m) == 0


cdef inline Format joined(const Format *x, const Format *y) noexcept nogil:
    # The narrowest format of integers that holds both.
    cdef bint is_signed = x.is_signed or y.is_signed
    return Format(max(x.n + (is_signed and not x.is_signed), y.n + (is_signed and not y.is_signed)), is_signed,
                  NULL)


cdef object common_dtype(object first, object second):
    cdef Layout x = layout_of(<PyObject *>first), y = layout_of(<PyObject *>second)
    if same_format(&x.format, &y.format):
        return first
    if x.modulus is not None and y.modulus is not None:
        raise two_moduli(x.modulus.m, y.modulus.m)
    if x.modulus is not None or y.modulus is not None:
        return second if x.modulus is None else first
    cdef Format both = joined(&x.format, &y.format)
    if both.n > WIDEST:
        raise TypeError(f"no dtype holds both {first!r} and {second!r}")
    return integer_dtype(both.n, both.is_signed, (<Descr *>first).type == c"R")
