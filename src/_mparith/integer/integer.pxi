"""The Integer class: its methods and its pickles. `kinds` gives it the rest."""
from cpython.number cimport PyNumber_Index

import sys
from numbers import Integral

from _mparith.kernels cimport linear_kernels
from _mparith.limbs cimport bit_length, low_zero_bits
from _mparith.python cimport LIMBS_BETWEEN_PAUSES, next_piece

from _mparith.integer import hooks


cdef int PICKLE_FORMAT = 1


cdef bint is_big_endian(object byteorder) except -1:
    if not isinstance(byteorder, str):
        raise TypeError(f"byteorder must be str, not {type(byteorder).__name__}")
    if byteorder != "big" and byteorder != "little":
        raise ValueError("byteorder must be either 'little' or 'big'")
    return byteorder == "big"


cdef object exact(object x):
    return x if is_exact(x) else from_view(kind_of(x), view_of(x))


cdef class Integer:
    """Integer(x=0, base=10)
--

An immutable integer of any size, with the operators, methods, hash and text of int.

`x` is whatever int takes: a number, or text in `base`, which is 0 or 2 to 36.

>>> Integer("ff", 16) ** 10
Integer(1162523670191533212890625)
"""

    def __repr__(self) -> str:
        return f"{type(self).__name__}({to_text(view_of(self), 10)})"

    def __str__(self) -> str:
        return to_text(view_of(self), 10)

    def __format__(self, spec: str, /) -> str:
        if not isinstance(spec, str):
            raise TypeError(f"__format__() argument must be str, not {type(spec).__name__}")
        return format_number(view_of(self), str.__str__(spec)) if spec else str(self)

    def digits(self, base: int = 10) -> str:
        """Return the digits in a base from 2 to 36, in lower case, with a sign but no prefix.

        >>> Integer(-255).digits(16)
        '-ff'
        """
        base = PyNumber_Index(base)
        if not 2 <= base <= 36:
            raise ValueError("base must be from 2 to 36")
        return to_text(view_of(self), base)

    def bit_length(self) -> int:
        """Return the number of bits in the absolute value.

        >>> Integer(-37).bit_length()
        6
        """
        return bit_length(view_of(self).limbs, length(view_of(self)))

    def bit_count(self) -> int:
        """Return the number of ones in the absolute value.

        >>> Integer(-37).bit_count()
        3
        """
        cdef View x = view_of(self)
        cdef Py_ssize_t piece, left = length(x), count = 0
        while left:
            piece = next_piece(left, LIMBS_BETWEEN_PAUSES)
            left -= piece
            count += linear_kernels.popcount(x.limbs + left, piece)
        return count

    def trailing_zeros(self) -> int:
        """Return how many times 2 divides the value. For zero, raise ValueError.

        >>> Integer(-40).trailing_zeros()
        3
        """
        if view_of(self).size == 0:
            raise ValueError("zero has no lowest set bit")
        return low_zero_bits(view_of(self).limbs, length(view_of(self)))

    def to_bytes(self, length: int = 1, byteorder: str = "big", *, object signed=False) -> bytes:
        """Return the value in `length` bytes, in two's complement if `signed`.

        >>> Integer(-2).to_bytes(2, "little", signed=True).hex()
        'feff'
        """
        return to_bytes(view_of(self), PyNumber_Index(length), is_big_endian(byteorder), signed)

    @classmethod
    def from_bytes(cls, bytes: object, byteorder: str = "big", *, object signed=False) -> Integer:
        """Return the value of a buffer or an iterable of bytes, in two's complement if `signed`.

        >>> Integer.from_bytes([254, 255], "little", signed=True)
        Integer(-2)
        """
        cdef bint big_endian = is_big_endian(byteorder)
        value = from_bytes(integer_kind, bytes, big_endian, signed)
        return value if cls is Integer else cls(value)

    def __round__(self, ndigits: int | None = None, /) -> Integer:
        cdef Operand places
        if ndigits is not None:
            _keep_alive = read_index(ndigits, &places)
            if places.view.size < 0:
                return round_to_tens(kind_of(self), view_of(self), negated(places.view))
        return exact(self)

    def __trunc__(self) -> Integer:
        return exact(self)

    def __floor__(self) -> Integer:
        return exact(self)

    def __ceil__(self) -> Integer:
        return exact(self)

    def conjugate(self) -> Integer:
        """Return the value itself.

        >>> Integer(5).conjugate()
        Integer(5)
        """
        return exact(self)

    def is_integer(self) -> bool:
        """Return True.

        >>> Integer(5).is_integer()
        True
        """
        return True

    def as_integer_ratio(self) -> tuple[int, int]:
        """Return (numerator, denominator).

        >>> Integer(5).as_integer_ratio()
        (5, 1)
        """
        return to_int(view_of(self)), 1

    @property
    def real(self) -> Integer:
        """The value itself.

        >>> Integer(5).real
        Integer(5)
        """
        return exact(self)

    @property
    def imag(self) -> Integer:
        """Zero.

        >>> Integer(5).imag
        Integer(0)
        """
        return from_word(kind_of(self), 0, False)

    @property
    def numerator(self) -> int:
        """The value as a plain int, which Decimal insists on.

        >>> Integer(5).numerator
        5
        """
        return to_int(view_of(self))

    @property
    def denominator(self) -> int:
        """The int 1.

        >>> Integer(5).denominator
        1
        """
        return 1

    def __mpz__(self) -> object:
        # With this, gmpy2's functions take an Integer.
        from gmpy2 import mpz
        return mpz(to_int(view_of(self)))

    __array_priority__ = hooks.ARRAY_PRIORITY

    def __array__(self, dtype: object = None, copy: bool | None = None) -> object:
        return hooks.to_array(self, dtype, copy)

    def _sympy_(self) -> object:
        return hooks.to_sympy(self)

    def _mpmath_(self, precision: int, rounding: str, /) -> object:
        return hooks.to_mpmath(self, precision, rounding)

    @property
    def _mpf_(self) -> object:
        # mpmath 1.3 would round an operand that has only `_mpmath_`. A sibling is its own integer.
        if kind_of(self) != integer_kind or "mpmath" not in sys.modules:
            raise AttributeError("_mpf_")
        return sys.modules["mpmath"].convert(to_int(view_of(self)))._mpf_

    def __getnewargs__(self) -> tuple[Integer]:
        return (from_view(integer_kind, view_of(self)),)

    def __reduce_ex__(self, protocol: int, /) -> tuple[object, ...]:
        if type(self) is not Integer:
            # Through __getnewargs__, with any attributes. That form loads under every protocol.
            return object.__reduce_ex__(self, max(protocol, 2))
        cdef View x = view_of(self)
        if length(x) <= 1:  # Pickle keeps no record of an int, as it does of bytes.
            return Integer, (to_int(x),)
        return _load_integer, (PICKLE_FORMAT, to_bytes(x, bytes_needed(x, True), False, True))


def _load_integer(version: int, data: bytes, /) -> Integer:
    """Rebuild a pickled Integer. Format 1 is the value in two's complement, lowest byte first."""
    if version != PICKLE_FORMAT:
        raise ValueError(f"this mparith cannot read an Integer pickled in format {version!r}")
    if type(data) is not bytes:
        raise TypeError(f"a pickled Integer holds bytes, not {type(data).__name__}")
    return from_bytes(integer_kind, data, False, True)


_load_integer.__module__ = "mparith"
make_kind(Integer, "mparith.Integer")
Integral.register(Integer)
