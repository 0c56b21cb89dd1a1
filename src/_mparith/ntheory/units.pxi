"""The group of units modulo a number: square roots, orders and generators."""
from cpython.exc cimport PyErr_CheckSignals

cimport _mparith.limbs as natural
from _mparith.integer cimport (
    Call, View, allocate, as_number, begin, end, finish, integer_kind, limbs_of, view_of,
)
from _mparith.limbs cimport copy_padded


# Testing a prime costs more than taking a root modulo it, and most programs keep to one prime.
cdef dict last = {"prime": 2}  # a dict, since that is safe without a GIL


cdef object square_root_modulo(object residue, object p):
    if residue <= 1:
        return residue
    cdef View x = view_of(residue), m = view_of(p)
    cdef Call call
    cdef bint found
    padded, root = allocate(integer_kind, m.size), allocate(integer_kind, m.size)
    copy_padded(limbs_of(padded), m.size, x.limbs, x.size)
    end(&call, natural.sqrtmod(begin(&call), limbs_of(root), &found, limbs_of(padded), m.limbs,
                               m.size))
    return finish(root, m.size, False) if found else None


def sqrtmod(a: SupportsIndex, p: SupportsIndex, /) -> Integer:
    """Return the least x >= 0 with x * x = a modulo the prime p, or raise ValueError.

    >>> sqrtmod(-1, 13)
    Integer(5)
    """
    a, p = as_number(a), as_number(p)
    if p != last["prime"] and not is_prime_view(view_of(p)):
        raise ValueError("the modulus must be a prime")
    last["prime"], root = p, square_root_modulo(a % p, p)
    if root is None:
        raise ValueError("a is not a square modulo p, so it has no square root")
    return root


cdef object as_modulus(object modulus):
    modulus = as_number(modulus)
    if modulus <= 0:
        raise ValueError("the modulus must be positive")
    return modulus


cdef object order_modulo_prime(object a, object p):
    order = p - 1
    for q, exponent in factors_of(order).items():
        order //= q**exponent
        power = pow(a, order, p)
        while power != 1:
            power, order = pow(power, q, p), order * q
            PyErr_CheckSignals()
        PyErr_CheckSignals()
    return order


cdef object order_modulo_power(object a, object p, object exponent):
    # Once a power of a is 1 modulo p (modulo 4, if p is 2), raising it to the p-th power makes it
    # 1 modulo exactly one more power of p.
    modulus = p**exponent
    order = p if p == 2 and exponent > 1 and a % 4 == 3 else order_modulo_prime(a, p)
    excess = pow(a, order, modulus) - 1
    return order * p ** (exponent - without(excess, p)[1]) if excess else order


def multiplicative_order(a: SupportsIndex, modulus: SupportsIndex, /) -> Integer:
    """Return the least k > 0 with a**k = 1 modulo `modulus`. If there is none, raise ValueError.

    >>> multiplicative_order(10, 7 * 13)
    Integer(6)
    """
    a, modulus = as_number(a), as_modulus(modulus)
    if gcd(a, modulus) != 1:
        raise ValueError("a has no order, because it shares a factor with the modulus")
    order = as_number(1)
    for p, exponent in factors_of(modulus).items():
        part = order_modulo_power(a, p, exponent)
        order *= part // gcd(order, part)
    return order


def primitive_root(modulus: SupportsIndex, /) -> Integer:
    """Return the least g >= 0 whose powers give every unit modulo `modulus`.

    Only 1, 2, 4, powers of an odd prime and their doubles have one. Others raise ValueError.

    >>> primitive_root(2**61 - 1)
    Integer(37)
    """
    modulus = as_modulus(modulus)
    if modulus <= 4:
        return modulus - 1
    p, exponent = as_power(modulus if modulus % 2 else modulus // 2)
    if p == 2 or not is_prime_view(view_of(p)):
        raise ValueError("there is no primitive root: the modulus is not 1, 2, 4, a power of an "
                         "odd prime or twice such a power")
    # A root modulo p serves for all its powers, unless its order is the same modulo p**2.
    checks = [((p - 1) // q, p) for q in factors_of(p - 1)]
    if exponent > 1:
        checks.append((p - 1, p * p))
    g = as_number(2)
    while gcd(g, modulus) != 1 or any_power_is_one(g, checks):
        g += 1
    return g


cdef bint any_power_is_one(object g, list checks) except -1:
    for exponent, modulus in checks:
        PyErr_CheckSignals()
        if pow(g, exponent, modulus) == 1:
            return True
    return False
