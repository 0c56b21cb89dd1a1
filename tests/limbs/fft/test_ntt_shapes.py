"""Every kind of pass and layout that the NTT has, on operands short enough to try them all."""

import gmpy2
import pytest

from _mparith.limbs import ntt_in_shape
from tests.support import patterns

# Even and odd numbers of levels, in a tile and in a row; rows that fit the cache, and not.
SHAPES = [
    *((odd, rows, 64, 32) for odd in (1, 3, 5, 7) for rows in (1, 2, 4, 8, 16, 32, 64)),
    *((1, 1, 64 << e, 32 << e // 2) for e in range(1, 10)),
    (1, 512, 64, 32),
    (3, 4, 512, 256),
    (7, 2, 128, 128),
]


def check(shape, primes, cached, a, b):
    odd, rows, columns, tile_width = shape
    modulus = (gmpy2.mpz(1) << 128 * odd * rows * columns) - 1
    x, y = (n.to_bytes((n.bit_length() + 63) // 64 * 8, "little") for n in (a, b))
    fields = {"odd": odd, "rows": rows, "columns": columns, "tile_width": tile_width}
    product = ntt_in_shape(fields, primes, cached, x, x if a is b else y)
    assert (gmpy2.mpz(a) * b - int.from_bytes(product, "little")) % modulus == 0


@pytest.mark.parametrize("primes", [3, 4])
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_products_that_fill_a_shape_or_wrap_around_it(shape, primes):
    k = 2 * shape[0] * shape[1] * shape[2]
    for xn, yn in [(k, k), (k // 2, k // 2), (k // 2 + 3, k // 3)]:
        pairs = list(zip(patterns(xn), patterns(yn, seed=1), strict=True))
        for turn, (a, b) in enumerate(pairs if k < 10_000 else pairs[:3:2]):
            check(shape, primes, turn == 2, a, b)
        check(shape, primes, False, a, a)


@pytest.mark.parametrize("primes", [3, 4])
def test_an_operand_and_a_product_may_end_anywhere(primes):
    for n in range(1, 385):
        for a, b in zip(patterns(n)[:3], patterns(1 + n % 5), strict=False):
            check((3, 1, 64, 32), primes, n % 2, a, b)
            check((3, 1, 64, 32), primes, n % 2, b, a)
