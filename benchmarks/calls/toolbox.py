"""Long calls of sieves, logarithms and roots."""

from mparith import Integer, is_prime


def field_with_subgroup(order: Integer) -> Integer:
    p = (order << 80) + 1
    while not is_prime(p):
        p += 2 * order
    return p


TOOLS = {"field_with_subgroup": field_with_subgroup}
OPERANDS = {
    "subgroup": "next_prime(n * n << 20)",
    "field": "field_with_subgroup(subgroup)",
    "element": "powmod(3, field // subgroup, field)",
}
GROUPS = {
    (3000, 2**26): [
        *("continued_fraction(Rational(x, Z(1) << n))", "perfect_power(half**3)"),
        "rational_reconstruct(powmod(half >> 9 | 1, -1, twos * twos), twos * twos)",
    ],
    (3000, 2**30): [
        *("prime_count(n * 10**6)", "nth_prime(n * 10**4)", "prime_array(10**12, 10**12 + 4 * n)"),
        *("prime_array(2**63, 2**63 + n // 64)", "mobius(range(1, n // 4))"),
        *("totient(range(10**10, 10**10 + n // 16))", "divisor_sigma(range(1, n // 256), 7)"),
    ],
    (20, 2**17): [
        "discrete_log(powmod(element, subgroup // 3, field), element, field)",
        *("roots_mod(1, 2 * n, 65537 * 2**6)", "list(convergents(range(1, n // 8)))"),
    ],
}
