"""The laws of laws.py in floats, with bounds on their errors. They decide nearly every attempt.

For a search, P(k + 1) / P(k) = start (1 - k fall1) (1 - k fall2) / ((k + 1) (1 + k rise)). There
are under 600 steps. The factors that fall lose under 2**-39 to cancellation over all of them, the
other roundings under 2**-40, and P(0) is within 2**-39: hence SEARCH_ERROR.

For a staircase, with z = k / width, ln(f) = slope z - decay |z| - curve z**2 less a term for each
cell. With y = x + 1/2, ln(x!) = y ln(y) - y + ln(2 pi) / 2 - 1 / (24y) + 7 / (2880 y**3), within
31 / (40320 y**5). When y grows by the factor 1 + t, what is linear in t goes into the slope, and
y ((1 + t) ln(1 + t) - t) is left. With v = t / (2 + t) that is a series without cancellation:
y t**2 / (2 + t) * (1 + (1 + v) v atanh_tail(v**2)). Every cell starts from 62 or more. So outside
-3/4 <= t <= 3, f is under 2**-35; and inside, y is over 15, where the series is within 2**-30. All
roundings together are far less than that, which gives STAIRS_ERROR.

The functions that plan from floats return False if they are in doubt, or do not take the
parameters. They need no more of a probability than that it is within 4 roundings.
"""
from libc.math cimport fabs, sqrt
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport unlikely
from _mparith.random cimport (
    BINOMIAL, DISCRETE_GAUSSIAN, GEOMETRIC, HYPERGEOMETRIC, POISSON, Family, bits_of,
)
from _mparith.random.series cimport LN_2, atanh_tail, exp_of, rough_log, scaled_log


cdef extern from *:
    const double SLACK "(1.0 / 1009)"
    const double CEILING "0.99900941068034947"  # c, within a rounding
    const double SEARCH_ERROR "0x1p-36"
    const double GREATEST_PARAMETER "0x1p52"
    const double LEAST_PARAMETER "0x1p-400"

cdef enum:
    LEAST_STAIRS = 64
    GEOMETRIC_SEARCH = 16  # the greatest 1 / p
    STAIRS_ERROR = 34  # in heights, whose unit is 2**-31

cdef enum Method:
    CONSTANT
    SEARCH
    STAIRS

cdef struct Cell:
    double reach, weight, inverse  # t / z, width**2 / y and 1 / y

cdef struct Plan:
    Method method
    int64_t base, flip  # A draw is base + (k ^ flip), where flip is 0 or -1.

    double first, start, fall1, fall2, rise  # `first` is c * P(0)

    int64_t width, error
    int two_sided, cell_count
    double unit, slope, decay, curve  # `unit` is 1 / width
    double bend, reach  # `curve` plus half of the cells' weights, and their greatest reach
    Cell cells[4]


cdef inline double next_ratio(const Plan *plan, double k) noexcept nogil:
    return (plan.start * (1 - k * plan.fall1) * (1 - k * plan.fall2)
            / ((k + 1) * (1 + k * plan.rise)))


cdef inline double stirling_tail(double inverse) noexcept nogil:
    return inverse * (1.0 / 24 - 7.0 / 2880 * inverse * inverse)


cdef inline int64_t height_at(const Plan *plan, int64_t k) noexcept nogil:
    # c * f(k) in units of 2**-31, within plan.error less 1.
    cdef double z = k * plan.unit, t, half, v
    cdef double total = z * (plan.slope - plan.curve * z) - plan.decay * fabs(z) - SLACK
    cdef Cell cell
    cdef int i
    for i in range(plan.cell_count):
        cell = plan.cells[i]
        t = z * cell.reach
        if unlikely(not -0.75 <= t <= 3):
            return 0
        half = 1 / (2 + t)
        v = t * half
        total -= z * z * cell.weight * half * (1 + (1 + v) * v * atanh_tail(v * v))
        total += stirling_tail(cell.inverse / (1 + t)) - stirling_tail(cell.inverse)
    return <int64_t>(exp_of(total) * 2147483648.0)


cdef inline double rough_gap(const Plan *plan, int64_t k, int64_t height) noexcept nogil:
    # ln(c * f(k)) less the logarithm of the height, or 0 unless its sign is sure at a glance.
    # For |t| <= 3/4 a cell's term is y t**2 / 2 within 0.6 |t| of its value, and Stirling's tail
    # moves by under 0.002. With the errors of the logarithm and the slope, all else is under 0.02.
    cdef double z = k * plan.unit, t = fabs(z) * plan.reach, drop = z * z * plan.bend
    cdef double gap = z * plan.slope - plan.decay * fabs(z) - drop - rough_log(height) + 31 * LN_2
    return gap if fabs(gap) > 0.6 * t * drop + 0.02 and t <= 0.75 and height >= 1024 else 0


cdef inline bint place(Plan *plan, Method method, double origin, int sign) noexcept nogil:
    plan.method, plan.base, plan.flip = method, <int64_t>origin + (sign < 0), -(sign < 0)
    return True


cdef inline void plan_search(Plan *plan, double start, double fall1, double fall2, double rise,
                             double log_first) noexcept nogil:
    # `log_first` is ln(P(0)), or 1 for P(0) to be found from the total.
    plan.start, plan.fall1, plan.fall2, plan.rise = start, fall1, fall2, rise
    if log_first <= 0:
        plan.first = exp_of(log_first - SLACK)
        return
    # A term this small is so far beyond the mode that the rest add up to under 2**-42.
    cdef double term = 1, total = 1, k = 0
    while term > total * 2.0**-46:
        term *= next_ratio(plan, k)
        total, k = total + term, k + 1
    plan.first = CEILING / total


cdef inline void plan_stairs(Plan *plan, int64_t width, int two_sided) noexcept nogil:
    plan.width, plan.unit, plan.two_sided, plan.error = width, 1.0 / width, two_sided, STAIRS_ERROR
    plan.slope = plan.decay = plan.curve = plan.bend = plan.reach = plan.cell_count = 0


cdef inline void add_cell(Plan *plan, Cell cell) noexcept nogil:
    plan.cells[plan.cell_count] = cell
    plan.cell_count += 1
    plan.bend, plan.reach = plan.bend + 0.5 * cell.weight, max(plan.reach, fabs(cell.reach))


cdef inline int64_t sure_floor(double x) noexcept nogil:
    # The floor of a positive number that is within 15 roundings of x, or -1 if that is in doubt.
    if x >= GREATEST_PARAMETER:
        return -1
    cdef int64_t floor = <int64_t>x
    cdef double error = x * 2.0**-48
    return floor if error < x - floor < 1 - error else -1


cdef inline bint plan_table(Plan *plan, double origin, int sign, double peak, double odds,
                            const double *rising, int rises, const double *falling,
                            int falls) noexcept nogil:
    cdef int64_t centre = sure_floor(peak + SLACK), width
    if centre < LEAST_STAIRS:
        return False
    cdef double sum_of_inverses = 0, top = odds, bottom = 1, y
    cdef double inverses[4]
    cdef int i
    for i in range(rises + falls):
        y = (rising[i] + centre if i < rises else falling[i - rises] - centre) + 0.5
        top, bottom = (top, bottom * y) if i < rises else (top * y, bottom)
        sum_of_inverses, inverses[i] = sum_of_inverses + 1 / (y + 1.5), 1 / y
    width = sure_floor(sqrt(355.0 / 256 / sum_of_inverses)) + 2
    if width < 2:
        return False
    plan_stairs(plan, width, True)
    for i in range(rises + falls):
        y = width * inverses[i]
        add_cell(plan, Cell(y if i < rises else -y, width * y, inverses[i]))
    # The ratio is within 2**-48, and f * |k| is under 2 * width.
    top /= bottom
    plan.slope, plan.error = scaled_log(width * (top - 1), top - 1), plan.error + (width >> 15)
    return place(plan, STAIRS, origin + sign * centre, sign)


cdef inline bint is_low(double peak) noexcept nogil:
    return peak < LEAST_STAIRS - 1.01 * SLACK


cdef inline bint plan_binomial(Plan *plan, double n, double p, double q) noexcept nogil:
    # Needs n > 0, and p and q = 1 - p that stand for positive numbers.
    cdef double origin = 0, zero = 0
    cdef int sign = 1
    if fabs(p - (0.5 + SLACK)) < 2.0**-48:
        return False
    if p > 0.5 + SLACK:
        p, q, origin, sign = q, p, n, -1
    if not is_low((n + 1) * p):
        return plan_table(plan, origin, sign, (n + 1) * p, p / q, &zero, 1, &n, 1)
    plan_search(plan, n * p / q, 1 / n, 0, 0, scaled_log(-n * p, -p))
    return place(plan, SEARCH, origin, sign)


cdef inline bint plan_hypergeometric(Plan *plan, double good, double bad, double n) noexcept nogil:
    cdef double total = good + bad, origin = 0
    cdef int sign = 1
    if good > bad:
        origin, sign, good = n, -1, bad
    if 2 * n > total:
        origin, sign, n = origin + sign * good, -sign, total - n
    if not (good and n):
        return place(plan, CONSTANT, origin, 1)
    cdef double peak = (n + 1) * (good + 1) / (total + 2)
    cdef double rising[2]
    cdef double falling[2]
    rising[0], rising[1], falling[0], falling[1] = 0, total - good - n, good, n
    if not is_low(peak):
        return plan_table(plan, origin, sign, peak, 1, rising, 2, falling, 2)
    plan_search(plan, good * n / (rising[1] + 1), 1 / good, 1 / n, 1 / (rising[1] + 1), 1)
    return place(plan, SEARCH, origin, sign)


cdef inline bint is_plain(double x) noexcept nogil:
    return LEAST_PARAMETER <= x < GREATEST_PARAMETER or not bits_of(x)


cdef inline bint is_count(double x) noexcept nogil:
    return is_plain(x) and x == <int64_t>x


cdef inline int least_words(Family family, const double *x) noexcept nogil:
    # 0 if the parameters allow one value, 1 if more, and -1 if they are not such as `plan_for`
    # takes. That includes all that are bad.
    if family == BINOMIAL:
        if not (is_count(x[0]) and is_plain(x[1]) and x[1] <= 1):
            return -1
        return x[0] != 0 and 0 < x[1] < 1
    if family == HYPERGEOMETRIC:
        if not (is_count(x[0]) and is_count(x[1]) and is_count(x[2])
                and x[2] <= x[0] + x[1] < GREATEST_PARAMETER):
            return -1
        return x[0] != 0 and x[1] != 0 and 0 < x[2] < x[0] + x[1]
    if family == GEOMETRIC:
        return x[0] < 1 if LEAST_PARAMETER <= x[0] <= 1 else -1
    return x[0] != 0 if is_plain(x[0]) else -1


cdef inline bint plan_for(Plan *plan, Family family, const double *x) noexcept nogil:
    cdef int words = least_words(family, x)
    cdef double value = x[0], zero = 0
    if words < 0:
        return False
    if family == HYPERGEOMETRIC:
        return plan_hypergeometric(plan, value, x[1], x[2])
    if not words:
        return place(plan, CONSTANT, value * x[1] if family == BINOMIAL else value, 1)
    if family == BINOMIAL:
        return plan_binomial(plan, value, x[1], 1 - x[1])
    if family == POISSON:
        if not is_low(value):
            return plan_table(plan, 0, 1, value, value, &zero, 1, NULL, 0)
        plan_search(plan, value, 0, 0, 0, -value)
        return place(plan, SEARCH, 0, 1)
    if family == GEOMETRIC and value >= 1.0 / GEOMETRIC_SEARCH:
        plan.start, plan.fall1, plan.fall2, plan.rise = 1 - value, -1, 0, 0
        plan.first = CEILING * value
        return place(plan, SEARCH, 1, 1)

    cdef int64_t width = 1 + sure_floor(
        355.0 / 512 / value if family == GEOMETRIC
        else (603.0 / 512 if family == DISCRETE_GAUSSIAN else 355.0 / 512) * value)
    if not width:
        return False
    plan_stairs(plan, width, family != GEOMETRIC)
    if family == GEOMETRIC:
        plan.slope = scaled_log(-width * value, -value)
    elif family == DISCRETE_GAUSSIAN:
        plan.curve = plan.bend = 0.5 * (width / value) * (width / value)
    else:
        plan.decay = width / value
    return place(plan, STAIRS, family == GEOMETRIC, 1)
