"""xmpz, the mutable integer: a cell that holds an mpz.

A reader takes a reference to that mpz and works on it alone. A writer edits it in place only if
the cell has the sole reference and the edit is too short to pause. Otherwise it makes a new mpz,
and stores that unless the cell has changed meanwhile. So no call sees its operand change, and a
failed change leaves the old value. After one collision writers take turns, lest a long one starve.
"""
cimport cython
from cpython.object cimport PyObject, PyObject_RichCompare
from libc.stdint cimport int64_t

cimport _mparith.limbs as natural
from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    Kind, Number, Operand, View, check_limit, from_view, integer_operand, length, limbs_of,
    may_exceed_limit, number_of, set_size, view_of,
)
from _mparith.python cimport LIMBS_BETWEEN_PAUSES
from _mparith.python.siblings cimport wrap_operators
from _mparith.python.types cimport TypeObject, is_unshared, publish, type_of

import builtins
import operator
import threading

from _mparith.compat.conventions import ArgumentRangeError, Constant
from _mparith.integer import hooks


cdef enum Shortcut:
    NONE
    ADD
    SUBTRACT
    NEGATE
    ABSOLUTE
    OR
    XOR
    BITS

cdef struct Edit:
    Shortcut shortcut
    Source source
    Span span  # for BITS


cdef inline bint write_bit_of_negative(Number *x, int64_t position, bint bit) noexcept:
    cdef Py_ssize_t i = position >> 6, n = -x.size
    if not i < n < min(x.capacity, LIMBS_BETWEEN_PAUSES) or may_exceed_limit(n + 1):
        return False
    cdef limb mask = <limb>1 << (position & 63)
    cdef limb word = ~x.limbs[i] if natural.trimmed(x.limbs, i) else -x.limbs[i]
    if (word & mask != 0) != bit:
        x.limbs[n] = step_magnitude(x.limbs + i, n - i, mask, not bit)
        set_size(x, n + 1, True)
    return True


cdef inline bint write_bits(Number *x, Edit *edit) noexcept:
    if x.size < 0 and edit.span.count == 1:
        return write_bit_of_negative(x, edit.span.start, edit.source.x.limbs[0] & 1)
    cdef Py_ssize_t n = max(x.size, (top_of_span(edit.span) >> 6) + 1)
    if x.size < 0 or edit.span.count > LIMBS_BETWEEN_PAUSES or n > x.capacity:
        return False
    if may_exceed_limit(n) or n - x.size > LIMBS_BETWEEN_PAUSES:
        return False
    natural.clear(x.limbs + x.size, n - x.size)
    scatter(x.limbs, edit.span, &edit.source, 0, edit.span.count)
    set_size(x, n, False)
    return True


cdef bint edit_in_place(Number *x, Edit *edit) except -1:
    # Returns whether it did. Nothing here may let other code run.
    cdef View y = edit.source.x
    cdef Py_ssize_t i, n = abs(x.size)
    cdef bint negative = x.size < 0
    x.hash = -1
    if edit.shortcut == BITS:
        return write_bits(x, edit)
    if edit.shortcut == NEGATE or edit.shortcut == ABSOLUTE:
        x.size = -x.size if edit.shortcut == NEGATE else n
        return True
    if not length(y) <= n < min(x.capacity, LIMBS_BETWEEN_PAUSES) or may_exceed_limit(n + 1):
        return False
    if edit.shortcut == OR or edit.shortcut == XOR:
        if negative or y.size < 0:
            return False
        for i in range(y.size):
            x.limbs[i] ^= y.limbs[i] & ~(x.limbs[i] if edit.shortcut == OR else 0)
    elif (negative != (y.size < 0)) == (edit.shortcut == SUBTRACT):
        x.limbs[n] = natural.add(x.limbs, x.limbs, n, y.limbs, length(y))
        n += 1
    elif natural.compare(x.limbs, n, y.limbs, length(y)) >= 0:
        natural.sub(x.limbs, x.limbs, n, y.limbs, length(y))
    else:
        return False
    set_size(x, n, negative)
    return True


cdef object value_of(object x):
    with cython.critical_section(x):
        return (<xmpz>x).value


cdef inline object plain(object x):
    return value_of(x) if type_of(x) == <Kind *>xmpz else x


cdef inline int64_t width_of(object value) noexcept:
    return max(natural.bit_length(view_of(value).limbs, length(view_of(value))), 1)


cdef xmpz holding(object value):
    return xmpz.__new__(xmpz, value)


cdef object attempt(xmpz x, Edit *edit, object function, object operand):
    # Returns the value replaced, True if it was edited in place, or None after a collision.
    with cython.critical_section(x):
        if (edit.shortcut != NONE and is_unshared(<PyObject *>x.value)
                and edit_in_place(<Number *><PyObject *>x.value, edit)):
            return True
        old = x.value
    if edit.shortcut == BITS:
        new = with_bits(view_of(old), edit.span, edit.source.x)
    else:
        new = function(old) if operand is None else function(old, operand)
    with cython.critical_section(x):
        if x.value is not old:
            return None
        x.value = new
    return old


cdef object change(xmpz x, Edit *edit, object function, object operand):
    with cython.critical_section(x):
        turns = x.turns
    if turns is None:
        outcome = attempt(x, edit, function, operand)
        if outcome is not None:
            return outcome
        turns = threading.RLock()
        with cython.critical_section(x):
            turns = x.turns = x.turns or turns
    with turns:
        while True:
            outcome = attempt(x, edit, function, operand)
            if outcome is not None:
                return outcome


cdef object replace(xmpz x, Shortcut shortcut, object function):
    cdef Edit edit
    edit.shortcut, edit.source.x = shortcut, view_of(ZERO)
    return change(x, &edit, function, None)


cdef object update(xmpz x, object y, Shortcut shortcut, object function):
    y = integer_operand(unwrapped(y))
    if y is None:
        return NotImplemented
    cdef Operand operand
    cdef Edit edit
    _keep_alive = read_integer(y, &operand)
    edit.shortcut, edit.source.x = shortcut, operand.view
    change(x, &edit, function, y)
    return x


cdef object update_by_count(xmpz x, object count, object function):
    count = integer_operand(unwrapped(count))
    if count is None:
        return NotImplemented
    count = as_mpz(count)
    if count < 0:
        raise ArgumentRangeError("an xmpz takes no negative count or exponent in place")
    return update(x, count, NONE, function)


cdef object ADD_ = operator.add, SUB = operator.sub, OR_ = operator.or_, XOR_ = operator.xor
cdef object NEG = operator.neg, ABS = operator.abs


@cython.final
cdef class Positions:
    # The bits of an xmpz, or the positions of those that are `wanted`. It sees later changes.
    cdef xmpz x
    cdef limb position
    cdef object stop, wanted

    def __cinit__(self, xmpz x not None, start: int, stop: int, wanted: bool | None) -> None:
        start, stop = integer_of(start), integer_of(stop)
        self.x, self.wanted = x, wanted
        self.position = <limb>-1 if start < 0 else as_count(start)
        self.stop = None if stop == -1 else as_count(stop)

    def __iter__(self):
        return self

    def __next__(self):
        value = value_of(self.x)
        cdef limb position = self.position, stop = len(value) if self.stop is None else self.stop
        if position >= stop or self.wanted is not None and not (
                find_bit(view_of(value), &position, self.wanted) and position < stop):
            raise StopIteration
        self.position = position + 1
        if self.wanted is None:
            return bit_at(view_of(value), position)
        return position


@cython.final
@cython.no_gc
cdef class xmpz:
    """xmpz(n=0, /, base=0)
--

A mutable integer. `+=` and its like, `-x`, `~x`, `abs(x)` and assignment to bits change it.

Other operators give an mpz.

>>> x = xmpz(8)
>>> x[0:2] = -1
>>> x += 1
>>> x, x + 1
(xmpz(12), mpz(13))
"""
    cdef object value, turns
    cdef object draft  # an unfinished mpz, whose `size` limbs the user is writing

    limb_size = Constant(8, "xmpz.limb_size", "The number of bytes in a limb.")

    def __cinit__(self, *arguments: object, **keywords: object) -> None:
        self.value = mpz(*arguments, **keywords)

    def __repr__(self) -> str:
        return f"xmpz({value_of(self)})"

    def __str__(self) -> str:
        return str(value_of(self))

    def __format__(self, spec: str, /) -> str:
        return format(value_of(self), spec)

    def __reduce__(self) -> tuple[object, ...]:
        return xmpz, (value_of(self),)

    def __sizeof__(self) -> int:
        return object.__sizeof__(self) + value_of(self).__sizeof__()

    def __richcmp__(self, other, int relation):
        return PyObject_RichCompare(value_of(self), plain(other), relation)

    def __bool__(self):
        return bool(value_of(self))

    def __int__(self):
        return int(value_of(self))

    __array_priority__ = hooks.ARRAY_PRIORITY

    def __array__(self, dtype: object = None, copy: bool | None = None) -> object:
        return hooks.to_array(self, dtype, copy)

    def _sympy_(self) -> object:
        return hooks.to_sympy(value_of(self))

    def _mpmath_(self, precision: int, rounding: str, /) -> object:
        return int(self)

    def __index__(self):
        return int(value_of(self))

    def __float__(self):
        return float(value_of(self))

    def __len__(self):
        return len(value_of(self))

    def __getitem__(self, index):
        value = value_of(self)
        return subscript(view_of(value), index)

    def __setitem__(self, index, bits):
        cdef Operand operand
        cdef Edit edit
        cdef int64_t size = width_of(value_of(self))
        source = integer_operand(unwrapped(bits))
        if source is None:
            raise ValueError(f"bits are set from an integer, not {type(bits).__name__}")
        _keep_alive = read_integer(source, &operand)
        if isinstance(index, slice):
            if index.stop is not None:
                size = max(position_of(index.stop, 0), size)
            edit.span = span_of(index, size)
        else:
            edit.span = Span(position_of(index, size), 1, 1)
            if edit.span.start < 0:
                raise IndexError("this position is below bit 0")
            if operand.view.size and (operand.view.size != 1 or operand.view.limbs[0] != 1):
                raise ValueError("a bit is 0 or 1")
        edit.shortcut, edit.source = BITS, Source(operand.view, lowest_limb(operand.view), 0)
        if edit.span.count:
            change(self, &edit, None, None)

    def __neg__(self):
        replace(self, NEGATE, NEG)

    def __abs__(self):
        replace(self, ABSOLUTE, ABS)

    def __invert__(self):
        replace(self, NONE, operator.invert)

    def __pos__(self):
        return None

    def __add__(a, b):
        return plain(a) + plain(b)

    def __sub__(a, b):
        return plain(a) - plain(b)

    def __mul__(a, b):
        return plain(a) * plain(b)

    def __truediv__(a, b):
        return plain(a) / plain(b)

    def __floordiv__(a, b):
        return plain(a) // plain(b)

    def __mod__(a, b):
        return plain(a) % plain(b)

    def __lshift__(a, b):
        return plain(a) << plain(b)

    def __rshift__(a, b):
        return plain(a) >> plain(b)

    def __and__(a, b):
        return plain(a) & plain(b)

    def __or__(a, b):
        return plain(a) | plain(b)

    def __xor__(a, b):
        return plain(a) ^ plain(b)

    def __divmod__(a, b):
        return builtins.divmod(plain(a), plain(b))

    def __pow__(a, b, modulus):
        return builtins.pow(plain(a), plain(b), plain(modulus))

    def __iadd__(self, other):
        return update(self, other, ADD, ADD_)

    def __isub__(self, other):
        return update(self, other, SUBTRACT, SUB)

    def __imul__(self, other):
        return update(self, other, NONE, operator.mul)

    def __ifloordiv__(self, other):
        return update(self, other, NONE, operator.floordiv)

    def __imod__(self, other):
        return update(self, other, NONE, operator.mod)

    def __iand__(self, other):
        return update(self, other, NONE, operator.and_)

    def __ior__(self, other):
        return update(self, other, OR, OR_)

    def __ixor__(self, other):
        return update(self, other, XOR, XOR_)

    def __ilshift__(self, other):
        return update_by_count(self, other, operator.lshift)

    def __irshift__(self, other):
        return update_by_count(self, other, operator.rshift)

    def __ipow__(self, other):
        return update_by_count(self, other, operator.pow)

    def copy(self) -> xmpz:
        """Return another xmpz of this value.

        >>> xmpz(5).copy()
        xmpz(5)
        """
        return holding(value_of(self))

    def make_mpz(self) -> mpz:
        """Return the value as an mpz, and set this to 0.

        >>> x = xmpz(5)
        >>> x.make_mpz(), x
        (mpz(5), xmpz(0))
        """
        return replace(self, NONE, lambda old: ZERO)

    def digits(self, base: SupportsIndex = 10, /) -> str:
        """Return the digits in a base from 2 to 62, with a prefix for 2, 8 and 16.

        >>> xmpz(255).digits(16)
        '0xff'
        """
        value = value_of(self)
        return digits_of(view_of(value), read_base(base, True), True)

    def num_digits(self, base: SupportsIndex = 10, /) -> int:
        """Return what mpz.num_digits does.

        >>> xmpz(5).num_digits()
        1
        """
        return value_of(self).num_digits(base)

    def bit_length(self) -> int:
        """Return what mpz.bit_length does.

        >>> xmpz(5).bit_length()
        3
        """
        return value_of(self).bit_length()

    def bit_count(self) -> int:
        """Return what mpz.bit_count does.

        >>> xmpz(5).bit_count()
        2
        """
        return value_of(self).bit_count()

    def bit_test(self, n: SupportsIndex, /) -> bool:
        """Return what mpz.bit_test does.

        >>> xmpz(5).bit_test(2)
        True
        """
        return value_of(self).bit_test(n)

    def bit_set(self, n: SupportsIndex, /) -> mpz:
        """Return what mpz.bit_set does.

        >>> xmpz(5).bit_set(1)
        mpz(7)
        """
        return value_of(self).bit_set(n)

    def bit_clear(self, n: SupportsIndex, /) -> mpz:
        """Return what mpz.bit_clear does.

        >>> xmpz(5).bit_clear(0)
        mpz(4)
        """
        return value_of(self).bit_clear(n)

    def bit_flip(self, n: SupportsIndex, /) -> mpz:
        """Return what mpz.bit_flip does.

        >>> xmpz(5).bit_flip(0)
        mpz(4)
        """
        return value_of(self).bit_flip(n)

    def bit_scan0(self, n: SupportsIndex = 0, /) -> int | None:
        """Return what mpz.bit_scan0 does.

        >>> xmpz(5).bit_scan0()
        1
        """
        return value_of(self).bit_scan0(n)

    def bit_scan1(self, n: SupportsIndex = 0, /) -> int | None:
        """Return what mpz.bit_scan1 does.

        >>> xmpz(5).bit_scan1(1)
        2
        """
        return value_of(self).bit_scan1(n)

    def conjugate(self) -> xmpz:
        """Return this xmpz.

        >>> xmpz(5).conjugate()
        xmpz(5)
        """
        return self

    def iter_bits(self, start: int = 0, stop: int = -1) -> Iterator[bool]:
        """Iterate over the bits from `start` and below `stop`, where -1 means len(self).

        >>> list(xmpz(6).iter_bits())
        [False, True, True]
        """
        return Positions(self, start, stop, None)

    def iter_set(self, start: int = 0, stop: int = -1) -> Iterator[int]:
        """Iterate over the positions of the ones among those bits.

        >>> list(xmpz(6).iter_set())
        [1, 2]
        """
        return Positions(self, start, stop, True)

    def iter_clear(self, start: int = 0, stop: int = -1) -> Iterator[int]:
        """Iterate over the positions of the zeros among those bits.

        >>> list(xmpz(6).iter_clear(0, 5))
        [0, 3, 4]
        """
        return Positions(self, start, stop, False)

    def num_limbs(self) -> int:
        """Return the number of limbs in the absolute value.

        >>> xmpz(2**64).num_limbs()
        2
        """
        value = value_of(self)
        return length(view_of(value))

    def limbs_read(self) -> int:
        """Return the address of the limbs, lowest first. They may be read until the next change.

        >>> import ctypes
        >>> x = xmpz(5)
        >>> ctypes.c_uint64.from_address(x.limbs_read()).value
        5
        """
        value = value_of(self)
        return <size_t>view_of(value).limbs

    def limbs_write(self, n: SupportsIndex, /) -> int:
        """Return the address of n limbs to fill in before limbs_finish. It lasts until the next.

        >>> import ctypes
        >>> x = xmpz()
        >>> ctypes.c_uint64.from_address(x.limbs_write(1)).value = 5
        >>> x.limbs_finish(1)
        >>> x
        xmpz(5)
        """
        return start_draft(self, ZERO, n)

    def limbs_modify(self, n: SupportsIndex, /) -> int:
        """The same as limbs_write, but the limbs start as those of the absolute value.

        >>> x = xmpz(5)
        >>> address = x.limbs_modify(2)
        >>> x.limbs_finish(2)
        >>> x
        xmpz(5)
        """
        return start_draft(self, value_of(self), n)

    def limbs_finish(self, n: SupportsIndex, /) -> None:
        """Take the value of the first abs(n) limbs that were written, with the sign of n.

        >>> x = xmpz(5)
        >>> address = x.limbs_modify(1)
        >>> x.limbs_finish(-1)
        >>> x
        xmpz(-5)
        """
        n = as_mpz(n)
        with cython.critical_section(self):
            draft = self.draft
        if draft is None or abs(n) > view_of(draft).size:
            raise ValueError("limbs_write or limbs_modify must first give that many limbs")
        value = from_view(mpz_kind, View(limbs_of(draft), n))
        replace(self, NONE, lambda old: value)

    @property
    def numerator(self) -> xmpz:
        """This xmpz.

        >>> xmpz(5).numerator
        xmpz(5)
        """
        return self

    @property
    def denominator(self) -> xmpz:
        """One.

        >>> xmpz(5).denominator
        xmpz(1)
        """
        return xmpz(1)

    @property
    def real(self) -> xmpz:
        """This xmpz.

        >>> xmpz(5).real
        xmpz(5)
        """
        return self

    @property
    def imag(self) -> xmpz:
        """Zero.

        >>> xmpz(5).imag
        xmpz(0)
        """
        return xmpz(0)


cdef object start_draft(xmpz x, object value, object n):
    limbs = max(<object>as_count(n), length(view_of(value)))
    check_limit(64 * limbs - 63)
    draft = widened(view_of(value), limbs, limbs)
    number_of(draft).size = limbs
    with cython.critical_section(x):
        x.draft = draft
    return <size_t>limbs_of(draft)


def xbit_mask(n: SupportsIndex, /) -> xmpz:
    """Return 2**n - 1.

    >>> xbit_mask(8)
    xmpz(255)
    """
    n = integer_of(n)
    if n < 0:
        raise ArgumentRangeError("a mask's length must not be negative")
    return holding(ones(as_count(n)))


wrap_operators(xmpz)
publish(xmpz, "mparith.compat.gmpy2.xmpz")
(<TypeObject *>xmpz).tp_as_sequence = NULL  # as for mpz
xmpz_kind, value_of_xmpz = <Kind *>xmpz, value_of
