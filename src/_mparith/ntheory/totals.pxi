"""Sums and products of many operands, with no Integer made for a partial result."""
cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.long cimport PyLong_CheckExact
from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint32_t

from _mparith.bits.contract cimport unlikely
from _mparith.bits.word cimport add64, funnel_left, limb, mul64, word_bits
from _mparith.integer cimport (
    Call, Number, Operand, View, add as add_views, allocate, begin, check_limit, end, finish,
    from_view, from_word, integer_kind, is_exact, is_within_limit, length, limbs_of,
    may_exceed_limit, multiply, read, read_index, require_bits, subtract, unlimited, view_of,
    within_limit,
)
from _mparith.kernels cimport kernels
from _mparith.limbs cimport (
    FAILED, LONG_PASS, Context, Factor, Packer, Status, add_n, bit_length, copy, copy_padded,
    multiply_factors, multiply_packed, pack, trimmed,
)
from _mparith.python.ints cimport int_digits, int_length, int_negative


cdef enum:
    SHORT = 24  # limbs; up to here a product is one kernel call
    COLUMNS = 51  # the digits of an int that fit in as many
    COLUMN_DEPTH = 1 << 16  # far fewer digits than could overflow a column, so tests get there
    FIRST_WORDS = 15  # that a product gathers without allocating
    SEARCH_FOR_ZERO = 65 << 20  # a million short items, or fewer long ones


@cython.final
@cython.no_gc
cdef class Total:
    # Terms of each sign are summed apart, so that no borrow ever runs along the total. Each sum
    # is a limb longer than any term, and so cannot overflow.
    cdef object storage, long_terms
    cdef list oversized  # pairs whose products pass the size limit, and may yet cancel
    cdef Modulus modulus  # of the residues among the terms, or None
    cdef limb *sums[2]
    cdef Py_ssize_t room

    cdef inline View long_sum(self) noexcept:
        return View(NULL, 0) if self.long_terms is None else view_of(self.long_terms)

    cdef int widen(self, Py_ssize_t room) except -1:
        storage = allocate(integer_kind, 2 * room)
        cdef int sign
        for sign in range(2):
            copy_padded(limbs_of(storage) + sign * room, room, self.sums[sign], self.room)
            self.sums[sign] = limbs_of(storage) + sign * room
        self.storage, self.room = storage, room
        return 0

    cdef inline int add_at(self, Py_ssize_t place, const limb *x, Py_ssize_t n,
                           bint negative) except -1:
        if unlikely(place + n >= self.room):
            self.widen(place + n + 4)
        cdef limb *z = self.sums[negative] + place
        cdef limb carry
        if n == 1:
            z[0], carry = add64(z[0], x[0], 0)
        else:
            carry = add_n(z, z, x, n)
        z[n], carry = add64(z[n], carry, 0)
        while unlikely(carry):
            n += 1
            z[n], carry = add64(z[n], 1, 0)
        return 0

    cdef inline int add(self, View x) except -1:
        if unlikely(length(x) >= LONG_PASS):  # Integer's own addition answers signals.
            with unlimited():
                self.long_terms = add_views(integer_kind, x, self.long_sum())
            return 0
        return self.add_at(0, x.limbs, length(x), x.size < 0)

    cdef inline int add_short_product(self, View x, View y) except -1:
        cdef limb product[2 * SHORT]
        if length(x) < length(y):
            x, y = y, x
        cdef Py_ssize_t xn = length(x), yn = length(y)
        if yn == 0:
            return 0
        if xn == 1:
            product[1], product[0] = mul64(x.limbs[0], y.limbs[0])
        else:
            kernels.mul(product, x.limbs, xn, y.limbs, yn)
        return self.add_at(0, product, xn + yn, (x.size ^ y.size) < 0)

    cdef inline int add_product(self, View x, View y) except -1:
        if length(x) <= SHORT and length(y) <= SHORT:
            return self.add_short_product(x, y)
        if may_exceed_limit(length(x) + length(y)) and x.size and y.size:
            return self.put_off(x, y)
        term = multiply(integer_kind, x, y)
        return self.add(view_of(term))

    cdef int put_off(self, View x, View y) except -1:
        if is_within_limit(64 * (length(x) + length(y))):
            term = multiply(integer_kind, x, y)
            return self.add(view_of(term))
        self.oversized = self.oversized or []
        with unlimited():
            self.oversized.append((from_view(integer_kind, x), from_view(integer_kind, y)))
        return 0

    cdef int work_modulo(self, Modulus modulus) except -1:
        if self.modulus is None:
            self.modulus = modulus
        elif modulus is not None and modulus is not self.modulus and modulus.m != self.modulus.m:
            raise two_moduli(self.modulus.m, modulus.m)
        return 0

    cdef inline object integer_of(self, object term):
        if type(term) is not Residue:
            return term
        self.work_modulo((<Residue>term).owner)
        return (<Residue>term).least

    cdef object result(self):
        return self.value() if self.modulus is None else self.modulus(self.value())

    cdef object value(self):
        cdef View plus = View(self.sums[0], trimmed(self.sums[0], self.room))
        cdef View minus = View(self.sums[1], trimmed(self.sums[1], self.room))
        if self.long_terms is None and self.oversized is None:
            return subtract(integer_kind, plus, minus)
        with unlimited():
            total = subtract(integer_kind, plus, minus) + (self.long_terms or 0)
        if self.oversized is not None:
            refuse_if_one_sided([*self.oversized, (total, 1)])
            with unlimited():
                for x, y in self.oversized:
                    total += x * y
                    PyErr_CheckSignals()
        return within_limit(total)


cdef int refuse_if_one_sided(list pairs) except -1:
    # A sum of products is about as long as its longest, if all of the other sign are far shorter.
    longest = [0, 0]
    for x, y in pairs:
        negative = (x < 0) != (y < 0)
        longest[negative] = max(longest[negative], x.bit_length() + y.bit_length())
    if max(longest) > min(longest) + word_bits(len(pairs)) + 2:
        check_limit(max(longest) - 2)
    return 0


cdef struct Columns:
    # Sums of the 30-bit digits of ints, which then need neither conversion nor carries.
    int64_t sums[COLUMNS]
    Py_ssize_t width
    Py_ssize_t depth


cdef inline void add_digits(Columns *columns, object x) noexcept:
    cdef const uint32_t *digits = int_digits(x)
    cdef Py_ssize_t i, n = int_length(x)
    cdef int64_t sign = -1 if int_negative(x) else 1
    while unlikely(columns.width < n):
        columns.sums[columns.width] = 0
        columns.width += 1
    for i in range(n):
        columns.sums[i] += sign * digits[i]


cdef int empty_columns(Columns *columns, Total total) except -1:
    cdef limb shifted[2]
    cdef limb size
    cdef Py_ssize_t i
    for i in range(columns.width):
        size = max(columns.sums[i], -columns.sums[i])
        shifted[0], shifted[1] = size << (30 * i & 63), funnel_left(0, size, 30 * i & 63)
        total.add_at(30 * i >> 6, shifted, 2, columns.sums[i] < 0)
    columns.width = columns.depth = 0
    return 0


cdef inline bint is_short_integer(object x) noexcept:
    return is_exact(x) and length(view_of(x)) <= SHORT


cdef inline bint is_short_int(object x) noexcept:
    return PyLong_CheckExact(x) and int_length(x) <= COLUMNS


cdef int add_short_items(Total total, Columns *columns, Items *items) except -1:
    # The common case, with no reference counts: a run of short ints and Integers in a sequence.
    cdef PyObject **run = NULL
    cdef PyObject *x
    cdef Py_ssize_t i = 0, count = upcoming(items, &run)
    while i < count:
        x = item_at(run, i)
        if is_short_int(<object>x):
            add_digits(columns, <object>x)
        elif is_short_integer(<object>x):
            total.add(view_of(<object>x))
        else:
            break
        i += 1
    columns.depth += i
    if columns.depth >= COLUMN_DEPTH:
        empty_columns(columns, total)
    return skip(items, i)


cdef inline bint read_short(object x, Operand *operand) except -1:
    # An int this short is converted inside the operand.
    if is_short_integer(x):
        operand.view = view_of(x)
    elif is_short_int(x):
        read(x, operand)
    else:
        return False
    return True


cdef int add_short_products(Total total, Items *left, Items *right) except -1:
    # As `add_short_items`.
    cdef PyObject **xs = NULL
    cdef PyObject **ys = NULL
    cdef Py_ssize_t i = 0, count = min(upcoming(left, &xs), upcoming(right, &ys))
    while (i < count and read_short(<object>item_at(xs, i), &left.operand)
           and read_short(<object>item_at(ys, i), &right.operand)):
        total.add_short_product(left.operand.view, right.operand.view)
        i += 1
    skip(left, i)
    return skip(right, i)


def sum(xs: Iterable[SupportsIndex], /, start: SupportsIndex = 0) -> Integer:
    """Return start plus the sum of some integers. The elements of a NumPy array do not wrap.

    `from mparith import *` leaves this name out, because the builtin also takes other numbers.

    >>> sum([2**64, 2**64, -1])
    Integer(36893488147419103231)
    """
    cdef Items items
    cdef Columns columns
    cdef Total total = Total.__new__(Total)
    if modulus_of_array(xs) is not None:
        return xs.sum(initial=start)
    columns.width = columns.depth = 0
    _keep_item = read_index(total.integer_of(start), &items.operand)
    total.add(items.operand.view)
    _keep_source = open_items(xs, &items)
    while True:
        if items.reading == SEQUENCE:
            add_short_items(total, &columns, &items)
        _keep_item = read_given(&items, total.integer_of(next_item(&items)))
        if items.done:
            empty_columns(&columns, total)
            return total.result()
        total.add(items.operand.view)


def sumprod(xs: Iterable[SupportsIndex], ys: Iterable[SupportsIndex], /) -> Integer:
    """Return the sum of the products x * y, for two iterables of integers of the same length.

    >>> sumprod([10**20, 3], [2, -1])
    Integer(199999999999999999997)
    """
    cdef Items left, right
    cdef Total total = Total.__new__(Total)
    total.work_modulo(modulus_of_array(xs))
    total.work_modulo(modulus_of_array(ys))
    _keep_xs, _keep_ys = open_items(xs, &left, True), open_items(ys, &right, True)
    while True:
        if left.reading == right.reading == SEQUENCE:
            add_short_products(total, &left, &right)
        _keep_x = read_given(&left, total.integer_of(next_item(&left)))
        _keep_y = read_given(&right, total.integer_of(next_item(&right)))
        if left.done or right.done:
            break
        total.add_product(left.operand.view, right.operand.view)
        spend(&left, min(length(left.operand.view), 64) * length(right.operand.view))
    if left.count != right.count:
        raise ValueError(f"the inputs are not the same length: the "
                         f"{'first' if left.done else 'second'} ends after "
                         f"{min(left.count, right.count)} items")
    return total.result()


cdef inline Status multiply_numbers(Context *context, limb *z, Py_ssize_t *zn, Number **numbers,
                                    Py_ssize_t count) noexcept nogil:
    cdef Factor *factors = magnitudes_of(context, numbers, count)
    return multiply_factors(context, z, zn, factors, count) if factors else FAILED


@cython.final
@cython.no_gc
cdef class Product:
    # Factors are only gathered at first, so that a result too large is refused before any work.
    cdef list long_factors  # or None
    cdef limb first_words[FIRST_WORDS]
    cdef object storage
    cdef Packer packer  # of the factors of one limb
    cdef Py_ssize_t room  # in the packer
    cdef Py_ssize_t long_limbs
    cdef int64_t least_bits
    cdef bint negative
    cdef bint zero

    def __cinit__(self) -> None:
        self.packer = Packer(&self.first_words[0], 0, 1)
        self.room, self.least_bits = FIRST_WORDS, 1

    cdef int widen(self) except -1:
        storage = allocate(integer_kind, 2 * self.room + 15)
        copy(limbs_of(storage), self.packer.words, self.packer.count)
        self.storage, self.packer.words, self.room = storage, limbs_of(storage), 2 * self.room + 15
        return 0

    cdef inline int gather(self, object item, View x) except -1:
        self.zero |= x.size == 0
        if self.zero:
            return 0
        self.negative ^= x.size < 0
        # The cap is above every limit.
        self.least_bits = min(self.least_bits + bit_length(x.limbs, length(x)) - 1,
                              <int64_t>1 << 62)
        if length(x) > 1:
            self.long_factors = self.long_factors or []
            self.long_factors.append(kept(item, x))
            self.long_limbs += length(x)
            return 0
        pack(&self.packer, x.limbs[0])
        return self.widen() if self.packer.count == self.room else 0

    cdef object value(self):
        if self.zero:
            return from_word(integer_kind, 0, False)
        require_bits(self.least_bits)
        cdef Py_ssize_t n = self.packer.count + 1
        cdef Call call
        z = allocate(integer_kind, n)
        end(&call, multiply_packed(begin(&call), limbs_of(z), &n, &self.packer))
        z = finish(z, n, self.negative)
        if not self.long_factors:
            return z
        if n > 1 or limbs_of(z)[0] > 1:
            self.long_factors.append(z)
        cdef Number **numbers = numbers_in(self.long_factors)
        cdef Py_ssize_t count = len(self.long_factors)
        z = allocate(integer_kind, n + self.long_limbs)
        end(&call, multiply_numbers(begin(&call), limbs_of(z), &n, numbers, count))
        return finish(z, n, self.negative)


cdef bint soon_gives_zero(Items *items) except -1:
    # Only a zero can bring a product back within the limit, but an iterator may never end.
    cdef int64_t work = 0
    while work < SEARCH_FOR_ZERO:
        _keep_item = read_item(items)
        if items.done or not items.operand.view.size:
            return not items.done
        work += 64 + length(items.operand.view)
    return False


cdef Residue times_the_rest(Residue product, Items *items):
    while True:
        item = read_given(items, as_argument(product.owner, next_item(items)))
        if items.done:
            return product
        product *= kept(item, items.operand.view)


def prod(xs: Iterable[SupportsIndex], /, start: SupportsIndex = 1) -> Integer:
    """Return start times the product of some integers. The elements of a NumPy array do not wrap.

    >>> prod(range(1, 30, 2))
    Integer(6190283353629375)
    """
    cdef Items items
    cdef Product product = Product.__new__(Product)
    if modulus_of_array(xs) is not None:
        return xs.prod(initial=start)
    if type(start) is Residue:
        _keep_source = open_items(xs, &items)
        return times_the_rest(start, &items)
    item = read_index(start, &items.operand)
    product.gather(item, items.operand.view)
    _keep_source = open_items(xs, &items)
    while True:
        item = next_item(&items)
        if type(item) is Residue:
            return times_the_rest(item * product.value(), &items)
        item = read_given(&items, item)
        if items.done:
            return product.value()
        product.gather(item, items.operand.view)
        if (items.reading == ITERATOR and not product.zero
                and not is_within_limit(product.least_bits)):
            product.zero = 0 in xs if type(xs) is range else soon_gives_zero(&items)
            if type(xs) is range or not product.zero:
                return product.value()
