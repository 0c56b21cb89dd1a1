"""Divide by f, f**2, f**4 and so on while that is exact, then by the same powers going down."""
from _mparith.bits.contract cimport is_positive, require


cdef struct Dividend:
    limb *limbs
    Py_ssize_t n
    limb *spare  # as long as `limbs` was at first, and so is `rest`
    limb *rest
    int64_t count


cdef inline Status try_division(Context *context, Dividend *x, const limb *f, Py_ssize_t fn,
                                int64_t weight) noexcept nogil:
    if fn > x.n:
        return OK
    if divide(context, x.spare, x.rest, x.limbs, x.n, f, fn):
        return FAILED
    if not trimmed(x.rest, fn):
        x.limbs, x.spare = x.spare, x.limbs
        x.n = trimmed(x.limbs, x.n - fn + 1)
        x.count += weight
    return OK


cdef Status remove_powers(Context *context, Dividend *x, const limb *f, Py_ssize_t fn,
                          int64_t weight) noexcept nogil:
    # Each division by this f counts `weight`.
    cdef int64_t before = x.count
    cdef limb *square
    if try_division(context, x, f, fn, weight):
        return FAILED
    if x.count == before:
        return OK
    if 2 * fn - 1 <= x.n:
        square = take(context, 2 * fn)
        if (not square or multiply(context, square, f, fn, f, fn)
                or remove_powers(context, x, square, trimmed(square, 2 * fn), 2 * weight)):
            return FAILED
    return try_division(context, x, f, fn, weight)


cdef Status remove_factor(Context *context, limb *x, Py_ssize_t *xn, int64_t *count,
                          const limb *f, Py_ssize_t fn) noexcept nogil:
    require(is_positive(x, xn[0]) and is_positive(f, fn) and (fn > 1 or f[0] > 1))
    cdef Py_ssize_t n = xn[0]
    if fn > n:
        count[0] = 0
        return OK
    cdef int64_t twos = low_zero_bits(f, fn), shift
    if twos + 1 == bit_length(f, fn):
        count[0] = low_zero_bits(x, n) // twos
        shift = count[0] * twos
        if polled_shift_right(context, x, x + (shift >> 6), n - (shift >> 6), shift & 63):
            return FAILED
        xn[0] = trimmed(x, n - (shift >> 6))
        return OK
    cdef Mark mark = context.scratch
    cdef limb *spare = take(context, 2 * n)
    cdef Dividend dividend = Dividend(x, n, spare, spare + n, 0)
    if not spare or remove_powers(context, &dividend, f, fn, 1):
        return FAILED
    if polled_copy(context, x, dividend.limbs, dividend.n):
        return FAILED
    xn[0], count[0] = dividend.n, dividend.count
    release(context, mark)
    return OK
