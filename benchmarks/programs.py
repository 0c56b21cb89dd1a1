"""Whole programs, each one source that runs on any library's integer type Z."""

import runpy
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

from .libraries import integer_library
from .workload import Names, Workload

FIELD = 2**256 - 2**32 - 977  # of secp256k1, which is y**2 = x**3 + 7


def spigot(digits: int, Z: Any, gcd: Any) -> list[int]:
    """Digits of pi, from the product of the matrices of its series."""
    scale, offset, divisor, k = Z(1), Z(0), Z(1), 0
    found: list[int] = []
    while len(found) < digits:
        k += 1
        offset = (offset + 2 * scale) * (2 * k + 1)
        scale, divisor = scale * k, divisor * (2 * k + 1)
        digit = (3 * scale + offset) // divisor
        if scale <= offset and digit == (4 * scale + offset) // divisor:
            found.append(int(digit))
            scale, offset = 10 * scale, 10 * (offset - digit * divisor)
    return found


def lucas_lehmer(p: int, Z: Any, gcd: Any) -> bool:
    mersenne, s = (Z(1) << p) - 1, Z(4)
    for _ in range(p - 2):
        s = s * s - 2
        s = (s & mersenne) + (s >> p)
        if s >= mersenne:
            s -= mersenne
    return bool(s == 0)


def curve_multiple(bits: int, Z: Any, gcd: Any) -> int:
    """The x of a multiple of a point, by doubling and adding in Jacobian coordinates."""
    p = Z(FIELD)
    px, py = Z(1), pow(Z(8), (p + 1) // 4, p)
    x, y, z = px, py, Z(1)
    for bit in f"{Random(1).getrandbits(bits - 1):b}":
        yy = y * y % p
        s, m = 4 * x * yy % p, 3 * x * x % p
        x, z = (m * m - 2 * s) % p, 2 * y * z % p
        y = (m * (s - x) - 8 * yy * yy) % p
        if bit == "1":
            zz = z * z % p
            h, r = (px * zz - x) % p, (py * zz * z - y) % p
            hh = h * h % p
            v, hhh = x * hh % p, hh * h % p
            x, z = (r * r - hhh - 2 * v) % p, z * h % p
            y = (r * (v - x) - y * hhh) % p
    return int(x * pow(z * z, -1, p) % p)


def rho(bits: int, Z: Any, gcd: Any) -> int:
    """The prime 2**31 - 1, from its product with a number of the given length."""
    n = (Z(2) ** 31 - 1) * (Z(2) ** bits - 1)
    slow = fast = Z(2)
    while True:
        product = Z(1)
        for _ in range(100):
            slow, fast = (slow * slow + 1) % n, (fast * fast + 1) % n
            fast = (fast * fast + 1) % n
            product = product * (slow - fast) % n
        if (common := gcd(product, n)) > 1:
            return int(common)


def determinant(order: int, Z: Any, gcd: Any) -> int:
    """Of a matrix of 64-bit entries, by Bareiss's fraction-free elimination."""
    source = Random(order)
    rows, last = [[Z(source.getrandbits(64)) for _ in range(order)] for _ in range(order)], Z(1)
    while len(rows) > 1:
        (pivot, *top), *rows = rows
        rows = [
            [(pivot * x - first * y) // last for x, y in zip(rest, top, strict=True)]
            for first, *rest in rows
        ]
        last = pivot
    return int(rows[0][0])


def harmonic(terms: int, Z: Any, gcd: Any) -> tuple[int, int]:
    top, bottom = Z(0), Z(1)
    for k in range(1, terms + 1):
        top, bottom = top * k + bottom, bottom * k
        common = gcd(top, bottom)
        top, bottom = top // common, bottom // common
    return int(top), int(bottom)


PROGRAMS = {
    spigot: ("digits", 2000),
    lucas_lehmer: ("exponent", 9689),
    curve_multiple: ("bits", 256),
    rho: ("bits", 127),
    determinant: ("order", 40),
    harmonic: ("terms", 3000),
}


def workload(program: Callable[[int, Any, Any], object], unit: str, size: int) -> Workload:
    def prepare(library: str, size: int, source: Random) -> Names:
        functions = integer_library(library)
        return {"run": program, "n": size, "Z": functions["Z"], "gcd": functions["gcd"]}

    options: Names = {"rivals": ("gmpy2", "flint", "int"), "onlookers": {}, "most_copies": 1}
    name = f"{program.__name__} ({unit})"
    return Workload("programs", name, "run(n, Z, gcd)", prepare, (size, size), **options)


def chudnovsky(library: str, size: int, source: Random) -> Names:
    example = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "pi.py"))
    return {"pi": example["pi"], "n": size, "library": library}


WORKLOADS = [
    Workload("pi", "pi (digits)", "pi(n, library)", chudnovsky, (10**7, 10**7)),
    *(workload(program, *scale) for program, scale in PROGRAMS.items()),
]
