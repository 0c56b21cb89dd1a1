"""Long calls of factoring."""

TOOLS = {}
OPERANDS = {
    "semiprime": "next_prime(Z(3) ** (n // 3)) * next_prime(Z(5) ** (n // 5))",
    "sievable": "next_prime(Z(3) ** (20 + n // 32)) * next_prime(Z(5) ** (14 + n // 48))",
}
GROUPS = {
    (100, 4096): ["factor(sievable, method='qs')"],
    (36, 2048): ["factor(semiprime, method='rho')", "factor(semiprime, method='ecm')"],
}
