"""Ordinary code on the stand-in. It must run, and pass strict mypy with these very types."""

from fractions import Fraction

import numpy as np
from typing_extensions import assert_type

from mparith.compat import gmpy2
from mparith.compat.gmpy2 import mpq, mpz, xmpz


class Seven:
    def __mpz__(self) -> mpz:
        return mpz(7)


n, q, x = mpz("101"), mpq(1, 3), xmpz(5)
n += 2 * n - n // 3 + (n % 7 << 2 | 1) + n * np.int64(2) + Seven()
n = pow(n, n, n + 1) + n**2 + abs(-n) + round(n, -1) + gmpy2.gcd(Seven(), x) + mpz(Seven())
assert_type((n + 1).digits(62), str)
assert_type(divmod(n, 3), tuple[mpz, mpz])
assert_type(n / 2 + n * 0.5, float)
assert_type(sum([n, n], mpz(0)), mpz)
assert_type(gmpy2.add(n, 1) + gmpy2.square(3) + gmpy2.fma(1, 2, 3), mpz)
assert_type(gmpy2.unpack(gmpy2.pack([1, n], 99), 99), list[mpz])

q += n * q + q / n - Fraction(1, 2) + q**-2 + gmpy2.mul(q, 2) + (n + q) % 1
assert_type((1 - q).numerator + q // 2 + round(q), mpz)
assert_type(round(-q, 2).limit_denominator(9), mpq)
assert_type(n < q or q <= x or x > 1.5, bool)

x <<= 3
x[0:4] = -1
assert_type(x + x[0:2] + (n - x), mpz)
assert_type([i + x[i] for i in x.iter_set()], list[int])

with gmpy2.context(round=gmpy2.RoundUp) as context:
    context.rational_division = True
n = gmpy2.from_binary(gmpy2.to_binary(n))
