from libc.stdint cimport int64_t

cimport _mparith.limbs as natural
from _mparith.bits.word cimport limb, trailing_zeros
from _mparith.integer cimport Call, Operand, View, begin, end, length, read_index
from _mparith.limbs cimport (
    FAILED, HENSEL_LIMBS, OK, Context, Status, bits_at, flip_for_swap, flip_for_twos, low_zero_bits,
    shift_down, take, trimmed,
)


cdef inline Status signed_symbol(Context *context, int *symbol, View a, View b) noexcept nogil:
    # Needs b != 0, and a odd if b is even.
    cdef int64_t twos = low_zero_bits(b.limbs, length(b))
    cdef const limb *odd = b.limbs
    cdef Py_ssize_t n = length(b) - (twos >> 6)
    cdef limb *shifted
    cdef limb flips = a.size < 0 and b.size < 0
    if twos:
        odd = shifted = take(context, n)
        if not shifted:
            return FAILED
        shift_down(shifted, b.limbs + (twos >> 6), n, twos & 63)
        flips ^= flip_for_twos(twos, a.limbs[0])
    if a.size < 0:
        flips ^= odd[0] >> 1 & 1
    if natural.jacobi(context, symbol, a.limbs, length(a), odd, trimmed(odd, n)):
        return FAILED
    symbol[0] *= 1 - 2 * <int>flips
    return OK


cdef inline bint is_odd(View x) noexcept:
    return x.size != 0 and x.limbs[0] & 1


cdef inline bint is_short_power_of_two(View x) noexcept:
    return length(x) == 1 and not x.limbs[0] & (x.limbs[0] - 1)


cdef int symbol_by_euclid(View a, View b) except -2:
    cdef Call call
    cdef int symbol
    end(&call, signed_symbol(begin(&call), &symbol, a, b))
    return symbol


cdef inline int symbol_of(View a, View b) except -2:
    if a.size == 0 or b.size == 0:
        return length(a) + length(b) == 1 and (a if a.size else b).limbs[0] == 1
    cdef limb x = a.limbs[0], y = b.limbs[0], flips = a.size < 0 and b.size < 0
    cdef int twos, symbol = 1
    if not (x | y) & 1:
        return 0
    if y & 1 and length(a) == 1 < length(b) <= HENSEL_LIMBS and x & (x - 1):
        twos = trailing_zeros(x)
        x >>= twos
        flips ^= y >> 1 & (a.size < 0) ^ flip_for_twos(twos, y) ^ flip_for_swap(x, y)
        symbol = natural.jacobi_of_words(natural.scaled_remainder(b.limbs, length(b), x), x)
        return -symbol if flips else symbol
    if y & 1 and max(length(a), length(b)) == 2:
        symbol = natural.jacobi_of_pairs(a.limbs[1] if length(a) == 2 else 0, x,
                                         b.limbs[1] if length(b) == 2 else 0, y)
        return -symbol if flips ^ y >> 1 & (a.size < 0) else symbol
    if not y or not (is_short_power_of_two(a) or is_short_power_of_two(b)
                     or length(a) == length(b) == 1):
        return symbol_by_euclid(a, b)
    twos = trailing_zeros(y)
    flips ^= flip_for_twos(twos, x) ^ bits_at(b.limbs, length(b), twos + 1) & (a.size < 0)
    if is_short_power_of_two(a):
        flips ^= flip_for_twos(trailing_zeros(x), y)
    elif y >> twos != 1:
        symbol = natural.jacobi_of_words(x, y >> twos)
    return -symbol if flips else symbol


def jacobi(a: SupportsIndex, n: SupportsIndex, /) -> int:
    """Return the Jacobi symbol (a | n), for an odd, positive n.

    For a prime n it is 0 if n divides a, 1 if a is another square modulo n, and otherwise -1.

    >>> jacobi(1001, 9907)
    -1
    """
    cdef Operand top, bottom
    _keep_a, _keep_n = read_index(a, &top), read_index(n, &bottom)
    if bottom.view.size < 0 or not is_odd(bottom.view):
        raise ValueError("the Jacobi symbol needs an odd, positive n; kronecker takes any")
    return symbol_of(top.view, bottom.view)


def kronecker(a: SupportsIndex, n: SupportsIndex, /) -> int:
    """Return the Kronecker symbol (a | n), which extends Jacobi's to every n.

    >>> kronecker(5, -8)
    -1
    """
    cdef Operand top, bottom
    _keep_a, _keep_n = read_index(a, &top), read_index(n, &bottom)
    return symbol_of(top.view, bottom.view)
