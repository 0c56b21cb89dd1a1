"""The search for a divisor of a composite: which method comes next, and with what bounds.

Nothing here is random, so a number always gets the same search.
"""
cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport sqrt
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    Call, View, allocate, as_number, begin, end, finish, integer_kind, limbs_of, view_of,
)
from _mparith.limbs cimport LEAST_BOUND, bit_length, ecm, p_minus_1, rho


cdef enum:
    RHO_STEPS = 2048  # enough for most primes of five digits; curves are quicker beyond that
    CURVES_AT_ONCE = 8  # to share a plan
    FIRST_P_MINUS_1 = 32  # after this many curves, and again at each doubling
    LAST_P_MINUS_1 = 1024
    GREATEST_BOUND = 10_000_000  # its plan takes about 15 MB
    MOST_CURVES = 1 << 30  # millennia of work


cdef limb choose_B1(limb curves, int64_t bits) noexcept:
    # The best bounds for factors of 15, 20, 25, 30 and 35 digits are near 2e3, 1e4, 5e4, 2.5e5 and
    # 1e6, and this passes each when the curves run so far should have found such a factor.
    # It stops at the bound that suits a factor of half the bits.
    cdef limb growing = 100 + curves * <limb>sqrt(64.0 * curves)
    return min(growing, <limb>16 << min(3 * bits // 40, 20), <limb>GREATEST_BOUND)


@cython.final
cdef class Search:
    """Search(digits) gives up once it has probably found all factors that long; for None, never.

    It keeps count of the work done, which need not be repeated on a divisor of the same number.
    """
    cdef limb curves, most_curves, p_minus_1_at, rho_walks
    cdef int64_t rho_steps
    cdef bint rho_is_due

    def __init__(self, digits: int | None):
        self.rho_steps, self.rho_is_due = RHO_STEPS, digits != 0
        self.p_minus_1_at, self.most_curves = FIRST_P_MINUS_1, MOST_CURVES
        if digits is not None:
            self.most_curves = min(digits + min(digits, 1000) ** 5 // 8000, MOST_CURVES)

    @property
    def spent(self) -> bool:
        return not self.rho_is_due and self.curves >= self.most_curves

    def step(self, number: Integer) -> Integer | None:
        """Do a little more, and return a proper divisor if one turns up.

        Needs an Integer above 1 that is prime to 6.
        """
        cdef View m = view_of(number)
        if self.rho_is_due:
            divisor = self.run_rho(m)
            self.rho_is_due = divisor != 1
        elif self.p_minus_1_at <= min(self.curves, <limb>LAST_P_MINUS_1):
            # This bound gives it about a tenth of the time.
            divisor = separate_by_p_minus_1(
                number, self.curves * choose_B1(self.curves, bit_length(m.limbs, m.size)) // 4)
            if divisor == 1:
                self.p_minus_1_at *= 2
        else:
            divisor = self.run_curves(m)
            if divisor == number:
                # One curve caught every prime. If that keeps happening, they are all small.
                self.rho_is_due = True
                self.rho_steps *= 2
        return None if divisor == 1 or divisor == number else divisor

    cdef object run_rho(self, View m):
        cdef Call call
        divisor = allocate(integer_kind, m.size)
        self.rho_walks += 1
        end(&call, rho(begin(&call), limbs_of(divisor), m.limbs, m.size, self.rho_steps,
                       self.rho_walks))
        return finish(divisor, m.size, False)

    cdef object run_curves(self, View m):
        cdef int64_t bits = bit_length(m.limbs, m.size)
        cdef limb B1 = choose_B1(self.curves + CURVES_AT_ONCE // 2, bits)
        # Stage two then takes a little less time than stage one.
        return try_curves(m, B1, B1 * (100 if B1 > 1000 else 50), &self.curves,
                          min(self.curves + CURVES_AT_ONCE, self.most_curves))


cdef object try_curves(View m, limb B1, limb B2, limb *index, limb stop):
    cdef Call call
    divisor = allocate(integer_kind, m.size)
    end(&call, ecm(begin(&call), limbs_of(divisor), m.limbs, m.size, B1, B2, index, stop))
    return finish(divisor, m.size, False)


cdef object try_p_minus_1(View m, limb B1, limb B2):
    cdef Call call
    divisor = allocate(integer_kind, m.size)
    end(&call, p_minus_1(begin(&call), limbs_of(divisor), m.limbs, m.size, B1, B2))
    return finish(divisor, m.size, False)


def _try_once(n: SupportsIndex, limb B1, limb B2, curve: int | None) -> Integer:
    """For the test suite: the divisor that one curve gives, or for None the p - 1 method."""
    cdef limb index = curve or 0
    n = as_number(n)
    if n < 5 or n % 6 not in (1, 5) or not LEAST_BOUND <= B1 <= B2 < 2**30 or index >> 30:
        raise ValueError("an argument is out of range")
    if curve is None:
        return try_p_minus_1(view_of(n), B1, B2)
    return try_curves(view_of(n), B1, B2, &index, index + 1)


cdef object separate_by_p_minus_1(object number, limb bound):
    # A proper divisor, or 1. If the bound catches every prime, bisect for one that catches some.
    cdef limb low = LEAST_BOUND, high = bound, trying = bound
    while trying > low:
        divisor = try_p_minus_1(view_of(number), trying, 16 * trying)
        if divisor == number:
            high = trying
        elif divisor == 1:
            low = trying
        else:
            return divisor
        trying = (low + high) // 2
        PyErr_CheckSignals()
    return 1
