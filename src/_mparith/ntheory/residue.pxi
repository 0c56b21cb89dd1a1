"""Residue: a number that knows its modulus."""
cimport cython
from cpython.long cimport PyLong_Check
from cpython.number cimport PyIndex_Check

from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    Operand, View, allocate, from_word, integer_kind, inverse, is_exact, limbs_of, power_mod,
    read_index, to_int, view_of,
)
from _mparith.limbs cimport addmod, copy_padded, submod
from _mparith.python.types cimport publish


cdef Residue new_residue(Modulus owner, object least):
    cdef Residue z = Residue.__new__(Residue, MADE_HERE, MADE_HERE)
    z.owner, z.least = owner, least
    return z


cdef object MADE_HERE = object()


cdef object two_moduli(object first, object second):
    return TypeError(f"residues modulo {shortened(first)} and {shortened(second)} do not mix")


cdef str shortened(object x):
    return str(x) if x.bit_length() <= 512 else f"a number of {x.bit_length()} bits"


cdef object least_residue(Modulus owner, object x):
    if type(x) is not Residue:
        return owner.residue_of(x)
    if (<Residue>x).owner is not owner and (<Residue>x).owner.m != owner.m:
        raise two_moduli(owner.m, (<Residue>x).owner.m)
    return (<Residue>x).least


cdef inline bint is_scalar_integer(object x) except -1:
    # Arrays, even of no dimensions, are left to NumPy.
    return PyLong_Check(x) or is_exact(x) or PyIndex_Check(x) and not hasattr(x, "__array_ufunc__")


cdef object combined(Modulus owner, object x, object y, bint subtract):
    cdef Py_ssize_t n = owner.ring.n
    z = allocate(integer_kind, 2 * n)
    cdef limb *limbs = limbs_of(z)
    copy_padded(limbs, n, view_of(x).limbs, view_of(x).size)
    copy_padded(limbs + n, n, view_of(y).limbs, view_of(y).size)
    if subtract:
        submod(&owner.ring, limbs, limbs, limbs + n)
    else:
        addmod(&owner.ring, limbs, limbs, limbs + n)
    return finish(z, n, False)


cdef object not_a_unit(object m):
    return ZeroDivisionError(f"the divisor has no inverse modulo {shortened(m)}")


cdef object operate(Residue self, object other, char symbol, bint reflected):
    cdef Modulus owner = self.owner
    if type(other) is not Residue and not is_scalar_integer(other):
        return NotImplemented
    x, y = self.least, least_residue(owner, other)
    if reflected:
        x, y = y, x
    if symbol == c"+" or symbol == c"-":
        return new_residue(owner, combined(owner, x, y, symbol == c"-"))
    if symbol == c"/":
        try:
            y = inverse(integer_kind, view_of(y), view_of(owner.m))
        except ValueError:
            raise not_a_unit(owner.m) from None
    return new_residue(owner, owner.product_of(view_of(x), view_of(y)))


def _load_residue(version: int, value: Integer, modulus: Modulus) -> Residue:
    if version != 1:
        raise ValueError(f"this Residue was pickled in format {version}: upgrade mparith")
    return Residue(value, modulus)


@cython.final
@cython.no_gc
@cython.freelist(32)
cdef class Residue:
    """Residue(value, modulus, /)
--

An integer modulo m, as Modulus(m)(value) gives it.

It has + - * / **, mixes with integers, and equals every integer congruent to it. It is immutable,
and hashes as its `value` does.

>>> x = Modulus(7)(3)
>>> x / 2 + 1, x ** -1 == 12
(Residue(6, 7), True)
"""

    def __cinit__(self, value: object, modulus: object, /) -> None:
        if modulus is not MADE_HERE:
            self.owner = modulus if type(modulus) is Modulus else Modulus(modulus)
            self.least = least_residue(self.owner, value)

    __array_priority__ = -1.0  # above NumPy's scalars, and below its arrays

    def _sympy_(self) -> NoReturn:
        # Otherwise SymPy would take the least residue, and drop the modulus.
        from sympy import SympifyError
        raise SympifyError(self)

    @property
    def value(self) -> Integer:
        """The least residue, from 0 to m - 1.

        >>> Modulus(7)(-1).value
        Integer(6)
        """
        return self.least

    @property
    def modulus(self) -> Integer:
        """m itself.

        >>> Modulus(7)(-1).modulus
        Integer(7)
        """
        return self.owner.m

    def __repr__(self) -> str:
        return f"Residue({self.least}, {self.owner.m})"

    def __str__(self) -> str:
        return str(self.least)

    def __format__(self, spec: str, /) -> str:
        return format(self.least, spec)

    def __reduce__(self) -> tuple[object, tuple[int, Integer, Modulus]]:
        return __import__("mparith")._load_residue, (1, self.least, self.owner)

    def __int__(self) -> int:
        return to_int(view_of(self.least))

    def __bool__(self) -> bool:
        return view_of(self.least).size != 0

    def __hash__(self) -> int:
        return hash(self.least)

    def __eq__(self, other: object) -> bool:
        if type(other) is Residue:
            return self.least == (<Residue>other).least and self.owner.m == (<Residue>other).owner.m
        if not is_scalar_integer(other):
            return NotImplemented
        return self.least == self.owner.residue_of(other)

    def __pos__(self) -> Residue:
        return self

    def __neg__(self) -> Residue:
        zero = from_word(integer_kind, 0, False)
        return new_residue(self.owner, combined(self.owner, zero, self.least, True))

    def __add__(self, other: object) -> Residue:
        return operate(self, other, c"+", False)

    def __radd__(self, other: object) -> Residue:
        return operate(self, other, c"+", True)

    def __sub__(self, other: object) -> Residue:
        return operate(self, other, c"-", False)

    def __rsub__(self, other: object) -> Residue:
        return operate(self, other, c"-", True)

    def __mul__(self, other: object) -> Residue:
        return operate(self, other, c"*", False)

    def __rmul__(self, other: object) -> Residue:
        return operate(self, other, c"*", True)

    def __truediv__(self, other: object) -> Residue:
        return operate(self, other, c"/", False)

    def __rtruediv__(self, other: object) -> Residue:
        return operate(self, other, c"/", True)

    def __pow__(self, exponent: object, modulus: None = None) -> Residue:
        cdef Operand e
        cdef View m = view_of(self.owner.m)
        if modulus is not None or not is_scalar_integer(exponent):
            return NotImplemented
        _keep_exponent = read_index(exponent, &e)
        try:
            z = power_mod(integer_kind, view_of(self.least), e.view, m, &self.owner.ring)
        except ValueError:
            raise not_a_unit(self.owner.m) from None
        return new_residue(self.owner, z)


publish(Residue, "mparith.Residue")
