"""mpz and mpq: siblings of Integer and Rational, with gmpy2's constructors and methods."""
cimport cython
from cpython.long cimport PyLong_CheckExact
from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport likely
from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    Kind, View, compare as compare_views, from_int, from_text, from_word, integer_kind, length,
    limbs_of, magnitude, make_kind, modulo, to_text, view_of,
)
from _mparith.limbs cimport bit_length as count_bits
from _mparith.python.fast_slots cimport speed_up_mpq, speed_up_mpz
from _mparith.python.ints cimport int_length, int_negative
from _mparith.python.siblings cimport inherited, make_sibling
from _mparith.python.types cimport (
    PyNumberMethods, PyObject_Vectorcall, PyVectorcall_Call, PyVectorcall_NARGS, TypeObject,
    type_of,
)
from _mparith.rational cimport (
    bottom_of, call_slot as call_rational, construct, is_one, make_family, ratio_of, top_of,
)

import numbers

from _mparith.ntheory import is_prime as passes_as_prime
from _mparith.ntheory import is_power as has_base, is_square as has_root


cdef extern from "number.h":
    """
    typedef struct { PyObject header; void *fields[3]; } RationalFields;
    """
    ctypedef class _mparith.integer.Integer [object Number, check_size ignore]:
        pass
    ctypedef class _mparith.rational.Rational [object RationalFields]:
        pass

# The slots of Integer and of Rational, which do the work.
cdef TypeObject *whole = <TypeObject *>Integer
cdef TypeObject *ratio = <TypeObject *>Rational
cdef PyNumberMethods of_whole = whole.tp_as_number[0], of_ratio = ratio.tp_as_number[0]


cdef inline bint is_short_natural(object n) noexcept:
    return PyLong_CheckExact(n) and int_length(n) <= 1 and not int_negative(n)


cdef bint low_bits_differ(View x, View y, View m) noexcept:
    # Whether x - y is seen at a glance not to have m's low zeros. Needs m != 0.
    cdef limb a = x.limbs[0] if x.size >= 0 else -x.limbs[0]
    cdef limb b = y.limbs[0] if y.size >= 0 else -y.limbs[0]
    return (a - b) & (m.limbs[0] - 1) & ~m.limbs[0] != 0


cdef bint is_multiple(View x, View d) except -1:
    # For natural numbers. The low zeros of d need only be matched.
    if x.size < d.size or d.size == 0:
        return x.size == 0
    cdef Py_ssize_t zeros = 0 if d.limbs[0] else skip(x.limbs, 0, d.size - 1, 0)
    zeros = skip(d.limbs, 0, zeros, 0)
    if not d.limbs[zeros]:
        return False
    x, d = View(x.limbs + zeros, x.size - zeros), View(d.limbs + zeros, d.size - zeros)
    if x.limbs[0] & (d.limbs[0] - 1) & ~d.limbs[0] or compare_views(x, d) < 0:
        return False
    return d.size == 1 and d.limbs[0] & (d.limbs[0] - 1) == 0 or not modulo(mpz_kind, x, d)


cdef inline int64_t bits_in(object x) noexcept:
    return count_bits(view_of(x).limbs, length(view_of(x)))


@cython.final
cdef class mpz(Integer):
    """mpz(n=0, /, base=0)
--

Like an Integer, with mpz results and gmpy2's methods. Text may be in a base up to 62.

>>> mpz("0xff") + 1
mpz(256)
"""

    def __repr__(self) -> str:
        return f"mpz({to_text(view_of(self), 10)})"

    def __len__(self):
        return max(bits_in(self), 1)

    def __getitem__(self, index):
        return subscript(view_of(self), index)

    def __add__(a, b):
        return operate(of_whole.nb_add, "add", a, b)

    def __sub__(a, b):
        return operate(of_whole.nb_subtract, "sub", a, b)

    def __mul__(a, b):
        return operate(of_whole.nb_multiply, "mul", a, b)

    def __floordiv__(a, b):
        return operate(of_whole.nb_floor_divide, "floordiv", a, b)

    def __mod__(a, b):
        return operate(of_whole.nb_remainder, "mod", a, b)

    def __divmod__(a, b):
        return operate(of_whole.nb_divmod, "divmod", a, b)

    def __and__(a, b):
        return operate(of_whole.nb_and, "and_", a, b)

    def __or__(a, b):
        return operate(of_whole.nb_or, "or_", a, b)

    def __xor__(a, b):
        return operate(of_whole.nb_xor, "xor", a, b)

    def __rshift__(a, b):
        return operate(of_whole.nb_rshift, "rshift", a, b)

    def __lshift__(a, b):
        if likely(is_short_natural(b)):
            return of_whole.nb_lshift(a, b)
        return shift_left(of_whole.nb_lshift, a, b)

    def __truediv__(a, b):
        return divide_integers(of_whole.nb_true_divide, a, b)

    def __pow__(a, b, modulus):
        if likely(modulus is None and is_short_natural(b)):
            return of_whole.nb_power(a, b, None)
        return raise_to(of_whole.nb_power, a, b, modulus)

    def __richcmp__(self, other, int relation):
        return compare_by_slot(whole.tp_richcompare, self, other, relation)

    def __hash__(self):
        return whole.tp_hash(self)

    def __round__(self, ndigits: SupportsIndex | None = None, /) -> mpz:
        places = None if ndigits is None else integer_of(ndigits)
        return rounded_in_context(self, round_whole(self, places), places)

    def digits(self, base: SupportsIndex = 10, /) -> str:
        """Return the digits in a base from 2 to 62. A base from -2 to -36 gives upper case.

        >>> mpz(255).digits(16), mpz(255).digits(-16), mpz(255).digits(62)
        ('ff', 'FF', '47')
        """
        return digits_of(view_of(self), read_base(base, True), False)

    def num_digits(self, base: SupportsIndex = 10, /) -> int:
        """Return the number of digits. Unless the base is a power of 2, it may be 1 too many.

        >>> mpz(12345).num_digits()
        5
        """
        return count_digits(view_of(self), base)

    def bit_test(self, n: SupportsIndex, /) -> bool:
        """Return whether bit n is set.

        >>> mpz(-2).bit_test(100)
        True
        """
        return bit_at(view_of(self), as_count(n))

    def bit_set(self, n: SupportsIndex, /) -> mpz:
        """Return the value with bit n set.

        >>> mpz(1).bit_set(4)
        mpz(17)
        """
        return change_bit(view_of(self), as_count(n), SET)

    def bit_clear(self, n: SupportsIndex, /) -> mpz:
        """Return the value with bit n cleared.

        >>> mpz(17).bit_clear(4)
        mpz(1)
        """
        return change_bit(view_of(self), as_count(n), CLEAR)

    def bit_flip(self, n: SupportsIndex, /) -> mpz:
        """Return the value with bit n inverted.

        >>> mpz(17).bit_flip(0)
        mpz(16)
        """
        return change_bit(view_of(self), as_count(n), FLIP)

    def bit_scan0(self, n: SupportsIndex = 0, /) -> int | None:
        """Return the position of the first 0 from bit n up, or None.

        >>> mpz(7).bit_scan0()
        3
        """
        return scan(view_of(self), n, False)

    def bit_scan1(self, n: SupportsIndex = 0, /) -> int | None:
        """Return the position of the first 1 from bit n up, or None.

        >>> mpz(40).bit_scan1()
        3
        """
        return scan(view_of(self), n, True)

    def is_even(self) -> bool:
        """Return whether 2 divides the value.

        >>> mpz(6).is_even()
        True
        """
        return not limbs_of(self)[0] & 1

    def is_odd(self) -> bool:
        """Return whether 2 does not divide the value.

        >>> mpz(6).is_odd()
        False
        """
        return limbs_of(self)[0] & 1 != 0

    def is_divisible(self, d: SupportsIndex, /) -> bool:
        """Return whether the value is a multiple of d, which may be 0.

        >>> mpz(12).is_divisible(4)
        True
        """
        d = as_mpz(d)
        return is_multiple(magnitude(view_of(self)), magnitude(view_of(d)))

    def is_congruent(self, y: SupportsIndex, m: SupportsIndex, /) -> bool:
        """Return whether the value and y differ by a multiple of m.

        >>> mpz(12).is_congruent(2, 5)
        True
        """
        y, m = as_mpz(y), as_mpz(m)
        if not m:
            return self == y
        if low_bits_differ(view_of(self), view_of(y), view_of(m)):
            return False
        return with_room(_is_congruent, (self, y, m))

    def is_square(self) -> bool:
        """Return whether the value is a square.

        >>> mpz(49).is_square()
        True
        """
        return has_root(self)

    def is_power(self) -> bool:
        """Return whether the value is a square or a higher power.

        >>> mpz(-27).is_power()
        True
        """
        return has_base(self)

    def is_prime(self, n: SupportsIndex = 25, /) -> bool:
        """Return what mparith.is_prime does. Each of n beyond 25 adds a Miller-Rabin test.

        >>> mpz(2**61 - 1).is_prime()
        True
        """
        return passes_as_prime(self, max(as_count(n), <size_t>25) - 25)

    def is_probab_prime(self, n: SupportsIndex = 25, /) -> int:
        """Return 2 for a proved prime, 1 for a probable one, and otherwise 0.

        >>> mpz(7).is_probab_prime(), mpz(2**89 - 1).is_probab_prime()
        (2, 1)
        """
        return 0 if not self.is_prime(n) else 2 if view_of(self).size == 1 else 1

    def as_integer_ratio(self) -> tuple[mpz, mpz]:
        """Return (numerator, denominator).

        >>> mpz(5).as_integer_ratio()
        (mpz(5), mpz(1))
        """
        return self, from_word(mpz_kind, 1, False)

    @property
    def numerator(self) -> mpz:
        """The value itself.

        >>> mpz(5).numerator
        mpz(5)
        """
        return self

    @property
    def denominator(self) -> mpz:
        """One.

        >>> mpz(5).denominator
        mpz(1)
        """
        return from_word(mpz_kind, 1, False)


@cython.final
cdef class mpq(Rational):
    """mpq(n=0, m=1, /, base=10)
--

Like a Rational, with mpq results and mpz parts. Text may be followed by its base.

>>> mpq(1, 6) + mpq("1/2")
mpq(2,3)
"""

    def __repr__(self) -> str:
        return f"mpq({top_of(self)},{bottom_of(self)})"

    def __add__(a, b):
        return operate(of_ratio.nb_add, "add", a, b)

    def __sub__(a, b):
        return operate(of_ratio.nb_subtract, "sub", a, b)

    def __mul__(a, b):
        return operate(of_ratio.nb_multiply, "mul", a, b)

    def __floordiv__(a, b):
        return operate(of_ratio.nb_floor_divide, "floordiv", a, b)

    def __mod__(a, b):
        return operate(of_ratio.nb_remainder, "mod", a, b)

    def __divmod__(a, b):
        return operate(of_ratio.nb_divmod, "divmod", a, b)

    def __truediv__(a, b):
        return operate(of_ratio.nb_true_divide, "truediv", a, b)

    def __pow__(a, b, modulus):
        if likely(modulus is None and is_short_natural(b)):
            return of_ratio.nb_power(a, b, None)
        return raise_to(of_ratio.nb_power, a, b, modulus)

    def __richcmp__(self, other, int relation):
        return compare_by_slot(ratio.tp_richcompare, self, other, relation)

    def __hash__(self):
        return ratio.tp_hash(self)

    def __round__(self, ndigits: SupportsIndex | None = None, /) -> mpz | mpq:
        places = None if ndigits is None else integer_of(ndigits)
        return rounded_in_context(self, round_ratio(self, places), places)

    def digits(self, base: SupportsIndex = 10, /) -> str:
        """Return the fraction in a base from 2 to 62, with a prefix for 2, 8 and 16.

        >>> mpq(1, 255).digits(16)
        '0x1/0xff'
        """
        cdef int radix = read_base(base, True)
        top = digits_of(ratio_of(self).top, radix, True)
        if is_one(ratio_of(self).bottom):
            return top
        return f"{top}/{digits_of(ratio_of(self).bottom, radix, True)}"

    def as_integer_ratio(self) -> tuple[mpz, mpz]:
        """Return (numerator, denominator).

        >>> mpq(6, -4).as_integer_ratio()
        (mpz(-3), mpz(2))
        """
        return top_of(self), bottom_of(self)

    @property
    def numerator(self) -> mpz:
        """The numerator in lowest terms.

        >>> mpq(6, -4).numerator
        mpz(-3)
        """
        return top_of(self)

    @property
    def denominator(self) -> mpz:
        """The denominator in lowest terms, which is positive.

        >>> mpq(6, -4).denominator
        mpz(2)
        """
        return bottom_of(self)


def _is_congruent(x: mpz, y: mpz, m: mpz) -> bool:
    return (x - y).is_divisible(m)


def _mpz(n: object = 0, /, base: object = None) -> mpz:
    if not isinstance(n, (str, bytes, bytearray)):
        if base is not None:
            raise TypeError("mpz() takes a base only with text")
        if hasattr(type(n), "__index__") and type_of(n) != xmpz_kind:
            value = None
        else:
            value = mpz_from_hook(n)
        return as_mpz((<object>integer_kind)(n) if value is None else value)
    base = 0 if base is None else integer_of(base)
    # Without a base, int takes no leading zero, and would read the whole text to find that out.
    if base == 0 and not (type(n) is str and (<str>n).startswith("00")) or 2 <= base <= 36:
        try:
            return from_text(mpz_kind, n, base)
        except ValueError:
            pass  # gmpy2's grammar is wider than int's.
    return parse_integer(n, base)


cdef object call_mpz(object cls, PyObject *const *arguments, size_t count_and_flags,
                     PyObject *names):
    cdef Py_ssize_t count = PyVectorcall_NARGS(count_and_flags)
    if likely(count == 1 and not names):
        if likely(PyLong_CheckExact(<object>arguments[0])):
            return from_int(mpz_kind, <object>arguments[0])
        if type_of(<object>arguments[0]) == mpz_kind:
            return <object>arguments[0]
    return PyObject_Vectorcall(_mpz, arguments, count, names)


def _mpq_from_text(n: object, /, base: SupportsIndex = 10) -> mpq:
    if type(n) is str and type(base) is int and base == 10:
        try:
            return construct(mpq_family, n, None)
        except ValueError:
            pass
    return parse_rational(n, integer_of(base))


cdef object call_mpq(object cls, PyObject *const *arguments, size_t count_and_flags,
                     PyObject *names):
    cdef Py_ssize_t count = PyVectorcall_NARGS(count_and_flags)
    if count and isinstance(<object>arguments[0], (str, bytes)):
        return PyObject_Vectorcall(_mpq_from_text, arguments, count, names)
    if likely(count == 2 and not names):
        top, bottom = unwrapped(<object>arguments[0]), unwrapped(<object>arguments[1])
        return construct(mpq_family, top, bottom)
    if count == 1 and not names:
        return construct(mpq_family, unwrapped(<object>arguments[0]), None)
    return call_rational(cls, arguments, count, names)


cdef object new_by_calling(TypeObject *cls, object arguments, PyObject *keywords):
    return PyVectorcall_Call(<object>cls, arguments, keywords)


make_kind(mpz, "mparith.compat.gmpy2.mpz")
mpz_kind = <Kind *>mpz
(<TypeObject *>mpz).tp_new, (<TypeObject *>mpz).tp_vectorcall = new_by_calling, call_mpz
# Its bits can be indexed, but it is no sequence: iterating over them would never end.
(<TypeObject *>mpz).tp_as_sequence = NULL

mpq_family = make_family(mpq, "mparith.compat.gmpy2.mpq", mpz_kind)
(<TypeObject *>mpq).tp_new, (<TypeObject *>mpq).tp_vectorcall = new_by_calling, call_mpq

cdef object round_whole = inherited(mpz, "__round__"), round_ratio = inherited(mpq, "__round__")
make_sibling(mpz)
make_sibling(mpq)
speed_up_mpz(<TypeObject *>mpz)
speed_up_mpq(<TypeObject *>mpq)
numbers.Integral.register(mpz)
numbers.Rational.register(mpq)
