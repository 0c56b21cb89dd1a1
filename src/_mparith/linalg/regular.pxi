"""Determinants and solutions for a regular matrix, by many primes or by lifting.

Many primes always run to Hadamard's bound. Lifting may stop sooner, but only with a proof: if
A N = d B modulo M, and both sides are below M / 2, then they are equal.

A solution's denominator divides the determinant, and is usually nearly all of it. That leaves only
a few primes to find the rest: J. Abbott, M. Bronstein and T. Mulders, "Fast Deterministic
Computation of Determinants of Dense Matrices", ISSAC 1999.
"""
from libc.math cimport INFINITY

from _mparith.limbs cimport close_context, copy_padded
from _mparith.limbs.matrix cimport (
    Lifting, MinorBounds, Supply, bound_minors, cramer_cycles, cramer_images, find_fraction, lift,
    lifting_cycles, listed_primes, open_lifting, term_cycles, tuning, width_for_primes,
)


cdef enum:
    PROBES = 6  # entries of a solution that stand for all
    FEWEST_STEPS = 8  # before a solution is sought
    SMALL_GROUP = 64


cdef inline Py_ssize_t primes_for(int64_t bits) noexcept:
    # So many of the listed ones multiply to over 2**bits.
    return 100 * bits // 2349 + 1


cdef inline Py_ssize_t group_for(Py_ssize_t values) noexcept:
    # The table of a group grows as its square, and only many values repay that.
    return min(tuning.group, max(SMALL_GROUP, values))


cdef double joining_cycles(double values, double primes) noexcept:
    cdef double group = min(group_for(<Py_ssize_t>values), primes), half = primes * 0.18
    return (values * primes * (group * term_cycles + 8) + 6 * primes * group
            + values * (300 + (8 * product_cycles(half, half) if primes > group else 0)))


cdef double many_primes_cycles(Table a, Table b, int64_t bits) noexcept:
    cdef double primes = primes_for(bits + 2)
    return tuning.cramer * (primes * cramer_cycles(&a.entries, &b.entries) + 3000
                            + joining_cycles(a.grid.rows * b.grid.columns + 1, primes))


cdef double steps_cycles(Table a, Table b, Py_ssize_t steps, double values) except -1:
    if a.outliers or b.outliers:
        return INFINITY
    cdef double n = a.grid.rows, half = steps * 0.18
    return tuning.lifting * (steps * lifting_cycles(a.grid, b.grid) + n * (1200 + n * n / 4)
                             + 40_000
                             + joining_cycles(values, steps) + 300 * steps
                             + (4 * values + 50) * product_cycles(half, half))


cdef MinorBounds bounds_for(Table a, Table b) except *:
    cdef MinorBounds bounds
    cdef Call call
    end(&call, bound_minors(begin(&call), &bounds, &a.entries, &b.entries))
    return bounds


cdef inline object balanced(object x, object modulus, object half):
    x %= modulus
    return x - modulus if x > half else x


cdef tuple chinese_join(list values, object modulus, list others, object other_modulus):
    cdef Py_ssize_t i
    inverse, half = pow(modulus, -1, other_modulus), other_modulus >> 1
    for i in range(len(values)):
        pace_objects(i)
        values[i] += modulus * balanced((others[i] - values[i]) * inverse, other_modulus, half)
    return values, modulus * other_modulus


cdef list by_many_primes(Table a, Table b, int64_t bits, object divisor):
    # The entries of adj(A) B and then det(A), over the divisor, which leaves them at most 2**bits.
    cdef Py_ssize_t i, count, size = a.grid.rows * b.grid.columns + 1
    cdef int64_t wanted = bits + 2
    cdef Supply supply = Supply(0, 0)
    cdef list parts = []
    cdef Table images
    cdef Call call
    while wanted > 0:
        count = min(group_for(size), primes_for(wanted))
        images = new_table(1, size, width_for_primes(count), True)
        modulus = allocate(integer_kind, images.grid.width)
        end(&call, cramer_images(begin(&call), images.grid, limbs_of(modulus), &supply, count,
                                 &a.entries, &b.entries, limbs_of(divisor), view_of(divisor).size))
        modulus = finish(modulus, images.grid.width, False)
        wanted -= bits_in(modulus) - 1
        values = images.values()
        while parts and (wanted <= 0 or bits_in(parts[len(parts) - 1][1]) < 1.5 * bits_in(modulus)):
            earlier, earlier_modulus = parts.pop()
            values, modulus = chinese_join(earlier, earlier_modulus, values, modulus)
        parts.append((values, modulus))
    # Each is within about half the modulus of 0, and congruent to a number within a quarter.
    return values


@cython.final
cdef class Expansion:
    # The solution of A X = B in base p, as far as it has been lifted.
    cdef Context keeper
    cdef Lifting lifting
    cdef Py_ssize_t steps, most
    cdef list stretches  # each is (the transpose of some digits, p to the power of their number)
    cdef object p

    def __cinit__(self, Table a, Table b, Py_ssize_t prime, Py_ssize_t steps) -> None:
        cdef Call call
        self.most = min(steps, group_for(min(a.grid.rows * b.grid.columns, 2 * SMALL_GROUP)))
        self.stretches, self.p = [], as_number(int(listed_primes[prime].p))
        end(&call, open_lifting(begin(&call), &self.keeper, &self.lifting, a.grid, b.grid, prime,
                                self.most))

    def __dealloc__(self) -> None:
        close_context(&self.keeper)

    cdef int advance_to(self, Py_ssize_t steps) except -1:
        cdef Py_ssize_t count
        cdef Table digits
        cdef Call call
        while self.steps < steps:
            count = min(self.most, steps - self.steps)
            digits = new_table(self.lifting.columns, self.lifting.n, width_for_primes(count), True)
            end(&call, lift(begin(&call), &self.lifting, digits.grid, count))
            self.stretches.append((digits, self.p ** count))
            self.steps += count
        return 0

    cdef tuple gathered(self, object places, Py_ssize_t start, Py_ssize_t stop):
        # Those stretches of the entries at some places in X, by rows; and their modulus.
        cdef Py_ssize_t i, place, columns = self.lifting.columns
        cdef list low = [], high
        if stop - start == 1:
            digits, modulus = self.stretches[start]
            for place in places:
                pace_objects(place)
                low.append((<Table>digits).packed_value(place % columns, place // columns))
            return low, modulus
        low, modulus = self.gathered(places, start, (start + stop) // 2)
        high, high_modulus = self.gathered(places, (start + stop) // 2, stop)
        for i in range(len(low)):
            pace_objects(i)
            low[i] += high[i] * modulus
        return low, modulus * high_modulus

    cdef tuple fractions(self, object places, Py_ssize_t floor):
        # Tops and one bottom, or None. They are the true ones, and the bottom is the least, if the
        # tops are at most B**floor / 2 and the bottom is at most the modulus over 2 * B**floor.
        cdef list tops, bottoms = []
        cdef Py_ssize_t i
        tops, modulus = self.gathered(places, 0, len(self.stretches))
        bottom, half = ONE, modulus >> 1
        for i in range(len(tops)):
            pace_objects(i)
            tops[i] = balanced(tops[i] * bottom, modulus, half)
            if bits_in(tops[i]) > 64 * floor:
                tops[i], factor = fraction_of(tops[i] % modulus, modulus, floor)
                bottom *= factor
                if bits_in(bottom) + 64 * floor > bits_in(modulus):
                    return None
            bottoms.append(bottom)
        so_far = None
        for i in range(len(tops)):
            pace_objects(i)
            if bottoms[i] is bottom:
                break
            if bottoms[i] is not so_far:
                so_far, factor = bottoms[i], bottom // bottoms[i]
            tops[i] *= factor
        return tops, bottom

    cdef list probes(self):
        cdef Py_ssize_t i, size = self.lifting.n * self.lifting.columns, count = min(size, PROBES)
        return [i * (size - 1) // max(count - 1, 1) for i in range(count)]


cdef tuple fraction_of(object x, object modulus, Py_ssize_t floor):
    cdef Py_ssize_t n = view_of(modulus).size
    cdef bint negative
    cdef Call call
    top, bottom = allocate(integer_kind, n), allocate(integer_kind, n)
    copy_padded(limbs_of(top), n, limbs_of(x), view_of(x).size)
    end(&call, find_fraction(begin(&call), limbs_of(top), &negative, limbs_of(bottom),
                             limbs_of(top),
                             limbs_of(modulus), n, floor))
    return finish(top, n, negative), finish(bottom, n, False)


cdef inline Py_ssize_t full_floor(MinorBounds bounds) noexcept:
    return signed_width(bounds.numerator)


cdef inline Py_ssize_t full_steps(MinorBounds bounds) noexcept:
    # With these and that floor, `fractions` cannot miss.
    return primes_for(64 * full_floor(bounds) + bounds.determinant + 1)


cdef bint is_proved(tuple fractions, Table a, Table b, int64_t modulus_bits) except -1:
    cdef int64_t most = 0
    if fractions is None:
        return False
    for top in fractions[0]:
        most = max(most, bits_in(top))
    return max(most + a.grid.bits + word_bits(a.grid.rows),
               bits_in(fractions[1]) + b.grid.bits) < modulus_bits


cdef tuple by_lifting(Table a, Table b, Py_ssize_t prime, MinorBounds bounds,
                      Py_ssize_t most_steps):
    # Or None, if that many steps are too few.
    cdef Py_ssize_t floor, steps = min(most_steps, full_steps(bounds))
    cdef Expansion expansion = Expansion(a, b, prime, steps)
    cdef list tries = []
    cdef int64_t bits
    everywhere = range(a.grid.rows * b.grid.columns)
    while steps >= FEWEST_STEPS + a.grid.bits // 23 or not tries:
        tries.append(steps)
        steps = steps * 8 // 15
    for steps in reversed(tries):
        expansion.advance_to(steps)
        if steps == full_steps(bounds):
            return expansion.fractions(everywhere, full_floor(bounds))
        bits = 2349 * steps // 100
        floor = max(min((bits + bounds.numerator - bounds.determinant) // 2,
                        bits - a.grid.bits) // 64, 1)
        if is_proved(expansion.fractions(expansion.probes(), floor), a, b, bits):
            fractions = expansion.fractions(everywhere, floor)
            if is_proved(fractions, a, b, bits):
                return fractions
    return None


cdef tuple solve_regular(Table a, Table b, Py_ssize_t prime, int64_t limit):
    # Needs a listed prime that does not divide det(A).
    cdef Py_ssize_t n = a.grid.rows, c = b.grid.columns
    if not (n and c):
        return [], ONE
    cdef MinorBounds bounds = bounds_for(a, b)
    cdef int64_t bits = max(bounds.numerator, bounds.determinant)
    admit_under(limit, <double>n * c, bits, a.total_bits() + b.total_bits())
    cdef Py_ssize_t steps = full_steps(bounds)
    cdef double budget = many_primes_cycles(a, b, bits)
    if steps_cycles(a, b, steps, n * c) <= budget:
        return by_lifting(a, b, prime, bounds, steps)
    # A solution far below its bound still pays to lift, and the last column shows if it is.
    while steps >= FEWEST_STEPS and steps_cycles(a, b, steps, n * c) > budget / 2:
        steps = steps * 2 // 3
    if steps >= FEWEST_STEPS and (c == 1 or by_lifting(
            a, table_on(subgrid(b.grid, 0, n, c - 1, 1), b.owner), prime, bounds, steps)):
        fractions = by_lifting(a, b, prime, bounds, steps)
        if fractions:
            return fractions
    cdef list tops = by_many_primes(a, b, bits, ONE)
    determinant = tops.pop()
    return (tops, determinant) if determinant > 0 else ([-top for top in tops], -determinant)


cdef Table no_columns(Py_ssize_t rows):
    return table_on(dense_grid(NULL, rows, 0, 1, False), None).measured()


cdef Table scattered_column(Py_ssize_t n):
    # Short entries that follow no pattern of a matrix's.
    cdef Table column = new_table(n, 1, 1, False)
    cdef limb state = 1
    for i in range(n):
        state = state * 6364136223846793005ULL + 1442695040888963407ULL
        column.grid.items[i] = state >> 54
    return column.measured()


cdef object divisor_of_determinant(Table a, Table column, Py_ssize_t prime):
    cdef MinorBounds bounds = bounds_for(a, column)
    cdef Expansion expansion = Expansion(a, column, prime, full_steps(bounds))
    expansion.advance_to(full_steps(bounds))
    return expansion.fractions(expansion.probes(), full_floor(bounds))[1]
