"""Long calls of factoring."""

TOOLS = {}
OPERANDS = {
    "semiprime": "next_prime(Z(3) ** (n // 3)) * next_prime(Z(5) ** (n // 5))",
    # It grows slowly, to stay within the sieve's limit.
    "sievable": "next_prime(3 ** (8 + isqrt(2 * n))) * next_prime(5 ** (6 + isqrt(n)))",
}
GROUPS = {
    (100, 4096): ["factor(sievable, method='qs')"],
    (36, 2048): ["factor(semiprime, method='rho')", "factor(semiprime, method='ecm')"],
}
