from libc.stdint cimport int64_t

cimport _mparith.limbs.jacobi as natural
from _mparith.bits.word cimport limb, trailing_zeros
from _mparith.integer.call cimport Call, begin, end
from _mparith.integer.layout cimport View, length
from _mparith.integer.pyint cimport Operand, read_index
from _mparith.limbs.context cimport FAILED, OK, Context, Status, take
from _mparith.limbs.jacobi cimport flip_for_twos
from _mparith.limbs.linear cimport low_zero_bits, shift_right, trimmed


cdef inline Status signed_symbol(Context *context, int *symbol, View a, View b) noexcept nogil:
    # Needs b != 0, and a odd if b is even.
    cdef int64_t twos = low_zero_bits(b.limbs)
    cdef const limb *odd = b.limbs
    cdef Py_ssize_t n = length(b) - (twos >> 6)
    cdef limb *shifted
    cdef limb flips = a.size < 0 and b.size < 0
    if twos:
        odd = shifted = take(context, n)
        if not shifted:
            return FAILED
        shift_right(shifted, b.limbs + (twos >> 6), n, twos & 63)
        flips ^= flip_for_twos(twos, a.limbs[0])
    if a.size < 0:
        flips ^= odd[0] >> 1 & 1
    if natural.jacobi(context, symbol, a.limbs, length(a), odd, trimmed(odd, n)):
        return FAILED
    symbol[0] *= 1 - 2 * <int>flips
    return OK


cdef inline bint is_odd(View x) noexcept:
    return x.size != 0 and x.limbs[0] & 1


cdef int symbol_of(View a, View b) except -2:
    cdef Call call
    cdef int symbol, twos
    if b.size == 0:
        return length(a) == 1 and a.limbs[0] == 1
    if not is_odd(b) and not is_odd(a):
        return 0
    if a.size == 1 and b.size == 1:
        twos = trailing_zeros(b.limbs[0])
        symbol = natural.jacobi_of_words(a.limbs[0], b.limbs[0] >> twos)
        return symbol * (1 - 2 * <int>flip_for_twos(twos, a.limbs[0]))
    end(&call, signed_symbol(begin(&call), &symbol, a, b))
    return symbol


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
