"""The determinant of a square A, and its adjugate times B, modulo a product of primes."""


# Take up to `count` <= LISTED_PRIMES more primes, and set modulus[:width_for_primes(count)] to the
# product of those that serve. Modulo that, fill the row z with the entries of adj(A) B and then
# det(A), all over the divisor. They are balanced, if they are below a quarter of the modulus.
# A prime does not serve if it divides the divisor, or if it divides det(A) and B has columns.
cdef Status cramer_images(Context *context, const Grid *z, limb *modulus, Supply *supply,
                          Py_ssize_t count, const Entries *a, const Entries *b, const limb *divisor,
                          Py_ssize_t divisor_length) noexcept nogil

# For one prime.
cdef double cramer_cycles(const Entries *a, const Entries *b) noexcept nogil
