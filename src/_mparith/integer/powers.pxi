from cpython.number cimport PyNumber_Power
from libc.stdint cimport int64_t

cimport _mparith.limbs as natural
from _mparith.bits.pair cimport scale_pair
from _mparith.bits.word cimport limb, word_bits
from _mparith.kernels cimport kernels
from _mparith.limbs cimport (
    FAILED, OK, STACKED_POWER, Context, Status, bit_length, gcd, powmod, sub_n, take, trimmed,
)


cdef inline bint is_unit(View x) noexcept nogil:
    return length(x) == 1 and x.limbs[0] == 1


cdef inline object power_on_stack(Kind *kind, View x, limb exponent):
    # Products alternate between the result and the stack, so that the last lands in the result.
    cdef limb spare[STACKED_POWER]
    cdef Py_ssize_t n = length(x), size = 2 * n
    z = allocate(kind, n * exponent)
    cdef limb *value = &spare[0] if exponent & 1 else limbs_of(z)
    cdef limb *target = limbs_of(z) if exponent & 1 else &spare[0]
    kernels.sqr(value, x.limbs, n)
    for _ in range(exponent - 2):
        kernels.mul(target, value, size, x.limbs, n)
        value, target, size = target, value, size + n
    return finish(z, size, x.size < 0 and exponent & 1 != 0)


cdef object short_power(Kind *kind, View x, limb exponent):
    # A few products cost less than estimating the result's size does. Needs exponent >= 2.
    cdef View partial = x
    cdef limb hi = 0, lo = x.limbs[0]
    cdef int bit
    if bit_length(x.limbs, length(x)) * exponent <= 128:
        for _ in range(exponent - 1):
            hi, lo = scale_pair(hi, lo, x.limbs[0])
        return from_limbs(kind, 0, hi, lo, x.size < 0 and exponent & 1 != 0)
    if exponent <= 5 and length(x) * exponent <= STACKED_POWER:
        return power_on_stack(kind, x, exponent)
    for bit in range(word_bits(exponent) - 2, -1, -1):
        z = multiply(kind, partial, partial)
        if exponent >> bit & 1:
            z = multiply(kind, view_of(z), x)
        partial = view_of(z)
    return z


cdef object power(Kind *kind, View x, View exponent):
    if exponent.size < 0:
        return PyNumber_Power(to_double(x), to_double(exponent), None)
    if exponent.size == 0:
        return from_word(kind, 1, False)
    cdef bint negative = x.size < 0 and exponent.limbs[0] & 1
    if x.size == 0 or is_unit(x):
        return from_word(kind, x.size != 0, negative)

    if is_unit(exponent):
        return from_view(kind, x)
    cdef Py_ssize_t n = length(x)
    if exponent.size == 1 and 2 <= exponent.limbs[0] <= 8 and n <= 16:
        return short_power(kind, x, exponent.limbs[0])
    cdef double least_bits = natural.log2_of(x.limbs, n) * exponent.limbs[0] * (1 - 2.0 ** -46)
    if exponent.size > 1 or least_bits > 2.0 ** 61:
        check_limit(max(to_int(exponent), int(least_bits)))
    require_bits(<int64_t>least_bits + 1)
    cdef Py_ssize_t zn = natural.power_room(x.limbs, n, exponent.limbs[0])
    cdef Call call
    z = allocate(kind, zn)
    end(&call, natural.power(begin(&call), limbs_of(z), zn, x.limbs, n, exponent.limbs[0]))
    return finish(z, zn, negative)


cdef inline void apply_signs(limb *z, bint negative, View modulus) noexcept nogil:
    # From the magnitude of a residue to that of the representative with the modulus's sign.
    if negative != (modulus.size < 0) and trimmed(z, length(modulus)):
        sub_n(z, modulus.limbs, z, length(modulus))


cdef inline Status invert_magnitude(Context *context, limb *z, bint *negative, bint *invertible,
                                    View x, View modulus) noexcept nogil:
    cdef limb *g = take(context, length(modulus))
    if not g or gcd(context, g, z, negative, x.limbs, length(x), modulus.limbs, length(modulus)):
        return FAILED
    invertible[0] = g[0] == 1 and trimmed(g, length(modulus)) == 1
    return OK


cdef object inverse(Kind *kind, View x, View modulus):
    cdef bint negative, invertible = False
    if is_unit(x):
        return modulo(kind, x, modulus)
    cdef Call call
    z = allocate(kind, length(modulus))
    end(&call, invert_magnitude(begin(&call), limbs_of(z), &negative, &invertible, x, modulus))
    if not invertible:
        raise ValueError("base is not invertible for the given modulus")
    apply_signs(limbs_of(z), negative != (x.size < 0), modulus)
    return finish(z, length(modulus), modulus.size < 0)


cdef inline bint is_short_power(View x, View exponent, View modulus) noexcept:
    # Whether the power is shorter than the modulus even before it is reduced.
    return (length(exponent) == 1 and not may_exceed_limit(length(modulus))
            and <double>exponent.limbs[0] * bit_length(x.limbs, length(x))
            < 64 * (length(modulus) - 1))


cdef object power_mod(Kind *kind, View x, View exponent, View modulus, const Ring *ring):
    cdef limb one = 1
    if modulus.size == 0:
        raise ValueError("pow() 3rd argument cannot be 0")
    if exponent.size == 0 and modulus.size > 0:
        return from_word(kind, not is_unit(modulus), False)
    if exponent.size == 0 or is_unit(modulus):
        return modulo(kind, View(&one, 1), modulus)
    if exponent.size < 0:
        inverted = inverse(kind, x, modulus)
        x = view_of(inverted)
    if x.size == 0 or is_unit(x) or is_unit(exponent):
        return modulo(kind, x if exponent.limbs[0] & 1 else magnitude(x), modulus)
    if is_short_power(x, exponent, modulus):
        z = power(kind, x, magnitude(exponent))
        return modulo(kind, view_of(z), modulus)
    cdef Call call
    z = allocate(kind, length(modulus))
    end(&call, powmod(begin(&call), limbs_of(z), x.limbs, length(x), exponent.limbs,
                      length(exponent), modulus.limbs, length(modulus), ring))
    apply_signs(limbs_of(z), x.size < 0 and exponent.limbs[0] & 1 != 0, modulus)
    return finish(z, length(modulus), modulus.size < 0)


cdef object round_to_tens(Kind *kind, View x, View places):
    # log2(10) > 3.32, so beyond this the unit is over twice x, and is never worth computing.
    if places.size > 1 or places.limbs[0] * 3.32 > bit_length(x.limbs, length(x)) + 1:
        return from_word(kind, 0, False)
    if not may_exceed_limit(length(x) + 1):
        return nearest_multiple(kind, x, places)
    with unlimited():
        z = nearest_multiple(kind, x, places)
    return within_limit(z)


cdef object nearest_multiple(Kind *kind, View x, View places):
    cdef limb ten = 10
    unit = power(kind, View(&ten, 1), places)
    count, below = divide_with_remainder(kind, x, view_of(unit))
    above = subtract(kind, view_of(unit), view_of(below))
    cdef int order = compare(view_of(below), view_of(above))
    if order > 0 or order == 0 and limbs_of(count)[0] & 1:
        return add(kind, x, view_of(above))
    return subtract(kind, x, view_of(below))
