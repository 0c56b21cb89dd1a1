"""Fermat's method: try each a from the square root of m upward, until a**2 - m is a square."""
from _mparith.bits.contract cimport is_positive, require


cdef Status fermat(Context *context, limb *divisor, const limb *m, Py_ssize_t n,
                   int64_t steps) noexcept nogil:
    require(is_positive(m, n) and m[0] & 1)
    cdef Mark mark = context.scratch
    cdef Py_ssize_t half = (n + 1) // 2, size = half + 2, length
    cdef limb *stride = take(context, 3 * size)  # 2a + 1, which takes a**2 to the next square
    cdef bint square
    if not stride:
        return FAILED
    cdef limb *excess = stride + size
    cdef limb *root = excess + size
    clear(stride, 3 * size)
    if square_root(context, stride, excess, m, n):
        return FAILED
    square = not trimmed(excess, size)
    negate(excess, excess, size)
    shift_left(stride, stride, size, 1)
    stride[0] |= 1
    while steps and not square:
        add_n(excess, excess, stride, size)
        add_1(stride, stride, size, 2)
        steps, length = steps - 1, trimmed(excess, size)
        if (charge(context, 50 + 4 * size) or is_square(context, &square, excess, length)
                or square and square_root(context, root, NULL, excess, length)):
            return FAILED
    set_one(divisor, n)
    if square:
        shift_right(stride, stride, size, 1)
        sub_n(divisor, stride, root, half)
    release(context, mark)
    return OK
