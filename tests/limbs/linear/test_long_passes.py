"""From 2**21 limbs, a linear pass is cut into pieces, and carries must cross between them."""

import operator

import gmpy2
import pytest

import mparith
from mparith import Integer, gcd, jacobi
from tests.support import B

LONG_PASS = 2**21
OPERATIONS = [operator.add, operator.sub, operator.and_, operator.xor]
OPERATIONS += [lambda x, y: x << 77, lambda x, y: -x >> 13, lambda x, y: x // 10**19]


@pytest.mark.once
@pytest.mark.parametrize("n", [LONG_PASS - 1, LONG_PASS, 2 * LONG_PASS + 3])
def test_carries_cross_the_pieces(n):
    ones, noise = gmpy2.bit_mask(64 * n), gmpy2.mpz_urandomb(gmpy2.random_state(n), 64 * n) | 1
    for a, b in [(ones, gmpy2.mpz(1)), (ones + 1, ones >> 640), (noise, noise - ones)]:
        x, y = (Integer.from_bytes(v.to_bytes(8 * n + 8, signed=True), signed=True) for v in (a, b))
        for operation in OPERATIONS:
            ours, theirs = operation(x, y), operation(a, b)
            size = theirs.bit_length() // 8 + 1
            same = ours.to_bytes(size, "little", signed=True) == theirs.to_bytes(
                size, "little", signed=True
            )
            assert same
        same = mparith.sum([5, x, y, -x]) == y + 5
        assert same
        assert (gcd(x, B - 1), jacobi(x, 1001)) == (gmpy2.gcd(a, B - 1), gmpy2.jacobi(a, 1001))
