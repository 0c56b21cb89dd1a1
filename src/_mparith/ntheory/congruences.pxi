"""From a number to its residues by many moduli, and back."""
from cpython.exc cimport PyErr_CheckSignals

cimport _mparith.limbs as natural
from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    Call, Number, Operand, View, allocate, begin, end, finish, from_view, from_word, integer_kind,
    length, limbs_of, modulo, read_index, view_of,
)
from _mparith.limbs cimport FAILED, Context, Factor, Status, copy, reduce_by_each, sub_n, trimmed


cdef inline Status reduce_by_numbers(Context *context, limb *r, View x, Number **numbers,
                                     Py_ssize_t count) noexcept nogil:
    cdef Factor *moduli = magnitudes_of(context, numbers, count)
    return reduce_by_each(context, r, x.limbs, length(x), moduli, count) if moduli else FAILED


cdef object signed_residue(const limb *r, bint negative, View modulus):
    # x % modulus, from x's sign and the remainder of their magnitudes.
    cdef Py_ssize_t n = length(modulus)
    z = allocate(integer_kind, n)
    if negative != (modulus.size < 0) and trimmed(r, n):
        sub_n(limbs_of(z), modulus.limbs, r, n)
    else:
        copy(limbs_of(z), r, n)
    return finish(z, n, modulus.size < 0)


def remainders(x: SupportsIndex, moduli: Iterable[SupportsIndex], /) -> list[Integer]:
    """Return [x % m for m in moduli], far sooner than that does when x is long.

    >>> remainders(10**30, [7, 11, 2**64])
    [Integer(1), Integer(1), Integer(5076944270305263616)]
    """
    cdef Operand operand
    _keep_alive = read_index(x, &operand)
    cdef list values = list_items(moduli)
    cdef Number **numbers = numbers_in(values)
    cdef Py_ssize_t i, n = 0, count = len(values)
    cdef Call call
    for i in range(count):
        if numbers[i].size == 0:
            raise ValueError(f"moduli[{i}] is 0")
        n += length(view_of(values[i]))
    storage = allocate(integer_kind, n)
    cdef limb *r = limbs_of(storage)
    if count:
        end(&call, reduce_by_numbers(begin(&call), r, operand.view, numbers, count))
    for i in range(count):
        PyErr_CheckSignals()
        n = length(view_of(values[i]))
        values[i] = signed_residue(r, operand.view.size < 0, view_of(values[i]))
        r += n
    return values


cdef tuple merge(object a, object m, object b, object n):
    # The one congruence that says x = a (mod m) and x = b (mod n), or None. Needs 0 <= a < m and
    # 0 <= b < n. With n the smaller, no number here is longer than the result.
    if m < n:
        a, m, b, n = b, n, a, m
    cdef View larger = view_of(m), smaller = view_of(n)
    cdef bint negative
    cdef Call call
    g, s = allocate(integer_kind, smaller.size), allocate(integer_kind, smaller.size)
    end(&call, natural.gcd(begin(&call), limbs_of(g), limbs_of(s), &negative, larger.limbs,
                           larger.size, smaller.limbs, smaller.size))
    g, s = finish(g, smaller.size, False), finish(s, smaller.size, negative)
    gap = (b - a) % n
    if g != 1:
        gap, rest = divmod(gap, g)
        if rest:
            return None
        n //= g
    return a + m * (gap * s % n), m * n


cdef Py_ssize_t first_conflict(object x, object modulus, list residues, list moduli) except -1:
    # Among congruences that agree with each other but, taken together, not with x (mod modulus).
    # There is one, because congruences that agree in pairs have a common solution.
    cdef list xs = remainders(x, moduli), reduced = remainders(modulus, moduli)
    cdef Py_ssize_t i = 0
    while (xs[i] - residues[i]) % gcd(reduced[i], moduli[i]) == 0:
        PyErr_CheckSignals()
        i += 1
    return i


cdef tuple solve(list residues, list moduli, Py_ssize_t start, Py_ssize_t stop):
    if stop - start == 1:
        return residues[start], moduli[start]
    PyErr_CheckSignals()
    cdef Py_ssize_t i, j, middle = (start + stop) // 2
    a, m = solve(residues, moduli, start, middle)
    b, n = solve(residues, moduli, middle, stop)
    solution = merge(a, m, b, n)
    if solution is not None:
        return solution
    j = middle + first_conflict(a, m, residues[middle:stop], moduli[middle:stop])
    i = start + first_conflict(residues[j], moduli[j], residues[start:middle], moduli[start:middle])
    raise ValueError(f"the congruences are inconsistent: residues[{i}] and residues[{j}] differ "
                     "modulo a factor that their moduli share")


def crt(residues: Iterable[SupportsIndex], moduli: Iterable[SupportsIndex],
        /) -> tuple[Integer, Integer]:
    """Return (x, lcm): the least x >= 0 with the given residues, and the lcm of the moduli.

    The moduli must be positive, and may share factors. If there is no such x, raise ValueError.

    >>> crt([2, 3, 2], [3, 5, 7])
    (Integer(23), Integer(105))
    """
    cdef list rs = list_items(residues), ms = list_items(moduli)
    cdef Py_ssize_t i
    if len(rs) != len(ms):
        raise ValueError(f"there are {len(rs)} residues but {len(ms)} moduli")
    if not ms:
        return from_word(integer_kind, 0, False), from_word(integer_kind, 1, False)
    for i in range(len(ms)):
        PyErr_CheckSignals()
        if view_of(ms[i]).size <= 0:
            raise ValueError(f"moduli[{i}] is {'negative' if view_of(ms[i]).size else 0}, "
                             "but must be positive")
        # As plain Integers, whatever their type was: a subclass may redefine the operators.
        ms[i] = from_view(integer_kind, view_of(ms[i]))
        rs[i] = modulo(integer_kind, view_of(rs[i]), view_of(ms[i]))
    return solve(rs, ms, 0, len(ms))
