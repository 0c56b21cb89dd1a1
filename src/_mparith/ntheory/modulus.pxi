"""Modulus: a modulus together with what has been worked out about it."""
cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.long cimport PyLong_Check
from cpython.number cimport PyIndex_Check

from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    Call, Operand, View, allocate, as_number, begin, compare, end, finish, from_view, from_word,
    integer_kind, inverse, is_exact, length, limbs_of, magnitude, power_mod, read_index, view_of,
)
from _mparith.limbs cimport (
    BARRETT, FAILED, OK, Context, Divisor, Power, Ring, Span, Status, close_context, copy_padded,
    divide_by, hand_over_scratch, is_quicker_alone, make_divisor, multiply as multiply_limbs,
    open_ring, power_many, sub_n, take, trimmed, use_exact_blocks,
)
from _mparith.python cimport pace, pace_objects
from _mparith.python.types cimport publish, type_of


cdef enum:
    MANY = 1000  # uses that the precomputation is tuned for


cdef inline Status residue(Context *context, limb *z, const limb *x, Py_ssize_t xn, bint negative,
                           const Divisor *divisor) noexcept nogil:
    if xn < divisor.dn:
        copy_padded(z, divisor.dn, x, xn)
    elif divide_by(context, NULL, z, x, xn, divisor):
        return FAILED
    if negative and trimmed(z, divisor.dn):
        sub_n(z, divisor.d, z, divisor.dn)
    return OK


cdef inline Status product_residue(Context *context, limb *z, View x, View y,
                                   const Divisor *divisor) noexcept nogil:
    cdef limb *product = take(context, length(x) + length(y))
    if not product or multiply_limbs(context, product, x.limbs, length(x), y.limbs, length(y)):
        return FAILED
    return residue(context, z, product, length(x) + length(y), (x.size ^ y.size) < 0, divisor)


cdef Status precompute(Context *context, Context *keeper, Ring *ring, Divisor *divisor,
                       View m) noexcept nogil:
    use_exact_blocks(context)
    if open_ring(context, ring, m.limbs, m.size, MANY):
        return FAILED
    if ring.form == BARRETT:
        divisor[0] = ring.divisor
    elif make_divisor(context, divisor, m.limbs, m.size, m.size + 1, MANY):
        return FAILED
    hand_over_scratch(context, keeper)
    return OK


cdef inline Span span_of(object x) noexcept:
    return Span(view_of(x).limbs, length(view_of(x)))


cdef bint is_one_value(object x) except -1:
    # A NumPy array has __index__ as well, but only a zero-dimensional one is a single value.
    return (PyLong_Check(x) or is_exact(x) or type(x) is Residue
            or PyIndex_Check(x) and getattr(x, "ndim", 0) == 0)


cdef inline object as_argument(Modulus owner, object x):
    return least_residue(owner, x) if type(x) is Residue else x


cdef list list_arguments(Modulus owner, object xs):
    cdef Items items
    cdef list values = []
    cdef Modulus theirs = modulus_of_array(xs)
    if theirs is not None and theirs.m != owner.m:
        raise two_moduli(owner.m, theirs.m)
    _keep_source = open_items(xs, &items, True)
    while True:
        item = read_given(&items, as_argument(owner, next_item(&items)))
        if items.done:
            return values
        values.append(kept(item, items.operand.view))


cdef inline bint is_idempotent(View x) noexcept:
    return x.size == 0 or x.size == 1 == x.limbs[0]


cdef object not_invertible(str name):
    return ValueError(f"{name} is not invertible for the given modulus")


@cython.final
cdef class Modulus:
    """Modulus(m, /)
--

Arithmetic modulo a positive m, with the precomputation done once.

Arguments are any integers or its own Residues, and results are from 0 to m - 1. A Modulus is
immutable. Calling one gives a Residue.

>>> Modulus(1009).pow_many([2, 3, 5], 100)
[Integer(164), Integer(246), Integer(939)]
"""

    def __cinit__(self, m: SupportsIndex, /) -> None:
        cdef Call call
        self.m = as_number(m)
        cdef View value = view_of(self.m)
        if value.size <= 0:
            raise ValueError("the modulus must be positive")
        end(&call, precompute(begin(&call), &self.keeper, &self.ring, &self.divisor, value))

    def __dealloc__(self) -> None:
        close_context(&self.keeper)

    def __repr__(self) -> str:
        return f"Modulus({self.m})"

    def __eq__(self, other: object) -> bool:
        return self.m == (<Modulus>other).m if isinstance(other, Modulus) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.m)

    def __reduce__(self) -> tuple[type, tuple[Integer]]:
        return Modulus, (self.m,)

    def __call__(self, x: SupportsIndex | Residue, /) -> Residue:
        return new_residue(self, least_residue(self, x))

    cdef object residue_of(self, object x):
        cdef Operand a
        cdef Call call
        _keep_alive = read_index(x, &a)
        if a.view.size >= 0 and compare(a.view, view_of(self.m)) < 0:
            return x if type_of(x) == integer_kind else from_view(integer_kind, a.view)
        z = allocate(integer_kind, self.ring.n)
        end(&call, residue(begin(&call), limbs_of(z), a.view.limbs, length(a.view),
                           a.view.size < 0, &self.divisor))
        return finish(z, self.ring.n, False)

    cdef object product_of(self, View x, View y):
        cdef Call call
        z = allocate(integer_kind, self.ring.n)
        end(&call, product_residue(begin(&call), limbs_of(z), x, y, &self.divisor))
        return finish(z, self.ring.n, False)

    @property
    def modulus(self) -> Integer:
        """m itself.

        >>> Modulus(7).modulus
        Integer(7)
        """
        return self.m

    def reduce(self, x: SupportsIndex, /) -> Integer:
        """Return x % m.

        >>> Modulus(7).reduce(-1)
        Integer(6)
        """
        return least_residue(self, x)

    def mul(self, x: SupportsIndex, y: SupportsIndex, /) -> Integer:
        """Return x * y % m.

        >>> Modulus(7).mul(3, 5)
        Integer(1)
        """
        cdef Operand a, b
        x, y = as_argument(self, x), as_argument(self, y)
        _keep_x, _keep_y = read_index(x, &a), read_index(y, &b)
        return self.product_of(a.view, b.view)

    def pow(self, base: SupportsIndex, exponent: SupportsIndex, /) -> Integer:
        """Return pow(base, exponent, m). A negative exponent needs a base that has an inverse.

        >>> Modulus(7).pow(3, -2)
        Integer(4)
        """
        cdef Operand x, e
        base = as_argument(self, base)
        _keep_base, _keep_exponent = read_index(base, &x), read_index(exponent, &e)
        return power_mod(integer_kind, x.view, e.view, view_of(self.m), &self.ring)

    def invert(self, x: SupportsIndex, /) -> Integer:
        """Return pow(x, -1, m). If there is no such inverse, raise ValueError.

        >>> Modulus(7).invert(3)
        Integer(5)
        """
        cdef Operand a
        _keep_alive = read_index(as_argument(self, x), &a)
        return inverse(integer_kind, a.view, view_of(self.m))

    def invert_many(self, values: Iterable[SupportsIndex], /) -> list[Integer]:
        """Return the inverse of each value, for the price of one inversion and three products each.

        ValueError gives the position of the first value that has no inverse.

        >>> Modulus(7).invert_many([2, 3, 6])
        [Integer(4), Integer(5), Integer(6)]
        """
        cdef list residues = [], prefixes = []
        cdef Py_ssize_t i
        running = self.residue_of(1)
        for value in values:
            pace_objects(len(residues))
            residues.append(least_residue(self, value))
            prefixes.append(running)
            running = self.product_of(view_of(running), view_of(residues[len(residues) - 1]))
        try:
            running = inverse(integer_kind, view_of(running), view_of(self.m))
        except ValueError:
            raise not_invertible(f"values[{self.last_invertible(prefixes)}]") from None
        for i in range(len(residues) - 1, -1, -1):
            pace_objects(i)
            prefixes[i] = self.product_of(view_of(running), view_of(prefixes[i]))
            running = self.product_of(view_of(running), view_of(residues[i]))
        return prefixes

    cdef Py_ssize_t last_invertible(self, list prefixes) except -1:
        cdef Py_ssize_t low = 0, high = len(prefixes), middle
        while high - low > 1:
            middle = (low + high) // 2
            if gcd(prefixes[middle], self.m) == 1:
                low = middle
            else:
                high = middle
        return low

    def pow_many(self, bases: object, exponents: object, /) -> list[Integer]:
        """Return pow(base, exponent, m) for each pair, using vector lanes and threads.

        Each argument is an iterable of integers, or one integer to use for every power.

        >>> Modulus(1009).pow_many(2, [10, 20, -1])
        [Integer(15), Integer(225), Integer(505)]
        """
        cdef bint one_base = is_one_value(bases), one_exponent = is_one_value(exponents)
        cdef list xs = [least_residue(self, bases)] if one_base else list_arguments(self, bases)
        cdef list es = list_items((exponents,) if one_exponent else exponents), hard = []
        cdef Py_ssize_t i
        if one_base:
            xs *= len(es)
        elif one_exponent:
            es *= len(xs)
        if len(xs) != len(es):
            raise ValueError(f"there are {len(xs)} bases but {len(es)} exponents")
        cdef View m = view_of(self.m), base, exponent
        for i in range(len(xs)):
            if view_of(es[i]).size < 0:
                pace_objects(i)
                try:
                    xs[i] = inverse(integer_kind, view_of(xs[i]), m)
                except ValueError:
                    raise not_invertible("the base" if one_base else f"bases[{i}]") from None
        one = from_word(integer_kind, not is_idempotent(m), False)
        # Lanes move in step, so in a batch an easy power would take as long as any other.
        for i in range(len(xs)):
            exponent = magnitude(view_of(es[i]))
            pace(i)
            if not exponent.size:
                xs[i] = one
                continue
            x = xs[i]
            if type_of(x) != integer_kind or not 0 <= view_of(x).size < m.size:
                pace_objects(i)
                xs[i] = x = self.residue_of(x)
            base = view_of(x)
            if exponent.size == 1 == exponent.limbs[0] or is_idempotent(base):
                continue
            if is_quicker_alone(base.limbs, base.size, exponent.limbs, exponent.size, m.limbs,
                                m.size, one_base):
                pace_objects(i)
                xs[i] = power_mod(integer_kind, base, exponent, m, &self.ring)
            else:
                hard.append(i)
        if hard:
            for i, x in zip(hard, self.powers_of([xs[i] for i in hard], [es[i] for i in hard])):
                xs[i] = x
        return xs

    cdef list powers_of(self, list bases, list exponents):
        # The exponents' signs are ignored.
        cdef Py_ssize_t i, count = len(bases), n = self.ring.n
        cdef Call call
        memory = PyBytes_FromStringAndSize(NULL, count * (sizeof(Power) + n * sizeof(limb)))
        cdef Power *powers = <Power *>PyBytes_AS_STRING(memory)
        cdef limb *z = <limb *>(powers + count)
        for i in range(count):
            powers[i] = Power(span_of(bases[i]), span_of(exponents[i]))
        end(&call, power_many(begin(&call), z, powers, count, &self.ring))
        cdef list results = []
        for i in range(count):
            pace_objects(i)
            results.append(from_view(integer_kind, View(z + i * n, n)))
        return results


publish(Modulus, "mparith.Modulus")
