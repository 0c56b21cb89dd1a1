"""Solving x**k = a for x or for k, among the integers and modulo m."""
from _mparith.integer cimport as_number
from _mparith.ntheory cimport as_power

include "logarithms.pxi"
include "modular_roots.pxi"


def perfect_power(n: SupportsIndex, /) -> tuple[Integer, int]:
    """Return (base, exponent) with base**exponent = n, and the exponent as large as it can be.

    That is (n, 1) if n is no power, and for 0, 1 and -1.

    >>> perfect_power(64), perfect_power(-64)
    ((Integer(2), 6), (Integer(-4), 3))
    """
    n = as_number(n)
    if view_of(n).size > 0 and n != ONE:
        return as_power(n)
    if n >= -1:
        return n, 1
    base, exponent = as_power(-n)
    twos = exponent & -exponent
    return -base**twos, exponent // twos
