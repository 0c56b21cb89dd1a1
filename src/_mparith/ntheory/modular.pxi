from _mparith.integer cimport Operand, integer_kind, inverse, power_mod, read_index


def powmod(base: SupportsIndex, exponent: SupportsIndex, modulus: SupportsIndex, /) -> Integer:
    """Return pow(base, exponent, modulus), for integers of any type.

    >>> powmod(2, 10**30, 10**9 + 7)
    Integer(312267046)
    """
    cdef Operand x, e, m
    _keep_base, _keep_exponent = read_index(base, &x), read_index(exponent, &e)
    _keep_modulus = read_index(modulus, &m)
    if m.view.size == 0:
        raise ValueError("the modulus cannot be 0")
    return power_mod(integer_kind, x.view, e.view, m.view, NULL)


def invert(a: SupportsIndex, modulus: SupportsIndex, /) -> Integer:
    """Return pow(a, -1, modulus). If there is no such inverse, raise ValueError.

    >>> invert(3, 2**64)
    Integer(12297829382473034411)
    """
    cdef Operand x, m
    _keep_a, _keep_modulus = read_index(a, &x), read_index(modulus, &m)
    if m.view.size == 0:
        raise ValueError("the modulus cannot be 0")
    return inverse(integer_kind, x.view, m.view)
