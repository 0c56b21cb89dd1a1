"""Every operation, crossed with operands of special shape, beside gmpy2."""

import itertools
import re
from collections.abc import Callable, Iterator
from random import Random

from .arithmetic import exactly
from .libraries import integer_library
from .workload import Names, Workload

SIZES = (10**4, 10**6)
POWER_SIZES = (10**3, 10**4)  # where the exponent is as long as the modulus

SHAPES: dict[str, Callable[[int, Random], int]] = {
    "0": lambda n, source: 0,
    "1": lambda n, source: 1,
    "-1": lambda n, source: -1,
    "2": lambda n, source: 2,
    "word": lambda n, source: exactly(61, source) | 1,
    "2**n": lambda n, source: 1 << n,
    "-2**n": lambda n, source: -1 << n,
    "2**n-1": lambda n, source: (1 << n) - 1,
    "2**n+1": lambda n, source: (1 << n) + 1,
    "low zeros": lambda n, source: (exactly(n // 8, source) | 1) << n - n // 8,
    "odd": lambda n, source: exactly(n, source) | 1,
}
ANY = list(SHAPES)
NONZERO = [name for name in ANY if name != "0"]
NATURAL = [name for name in ANY if not name.startswith("-")]
ABOVE_ONE = [name for name in NATURAL if name not in ("0", "1")]
ODD = ["1", "word", "2**n-1", "2**n+1", "odd"]
SHORT = ["0", "1", "2"]
FEW = ["1", "word", "2**n", "2**n-1", "low zeros", "odd"]


def crossed(
    statement: str,
    theirs: str = "",
    setup: str = "",
    sizes: tuple[int, int] = SIZES,
    **choices: list[str],
) -> Iterator[Workload]:
    """A workload for each choice of shapes. d has half the size, and the others all of it.

    `setup` may make more names from them, outside the timing.
    """
    theirs = theirs or statement
    for names in itertools.product(*choices.values()):
        shapes = dict(zip(choices, names, strict=True))

        def prepare(library: str, size: int, source: Random, shapes: Names = shapes) -> Names:
            functions = dict(integer_library(library))
            functions["Q"] = functions.get("Rational") or functions["mpq"]
            for operand, shape in shapes.items():
                bits = size // 2 if operand == "d" else size
                functions[operand] = functions["Z"](SHAPES[shape](bits, source))
            exec(setup, functions)
            used = re.findall(r"(?<![.\w])\w+", statement if library == "mparith" else theirs)
            return {name: functions[name] for name in used if name in functions}

        note = ", ".join(f"{operand}: {shape}" for operand, shape in shapes.items())
        options = {"rivals": ("gmpy2",), "onlookers": {}, "statements": {"gmpy2": theirs}}
        name = f"{statement} ({note})"
        yield Workload(
            "shapes", name, statement, prepare, sizes, most_copies=2, pooled=True, **options
        )


def integers() -> Iterator[Workload]:
    for symbol in ("+", "-", "*", "&", "|", "^", "<", "=="):
        yield from crossed(f"a {symbol} b", a=ANY, b=ANY)
    for statement in ("a // d", "a % d", "divmod(a, d)"):
        yield from crossed(statement, a=ANY, d=NONZERO)
    for statement in ("-a", "~a", "a * a", "a ** 3", "a << 77", "a >> 77", "a < 1.5", "a == 1.5"):
        yield from crossed(statement, a=ANY)
    for statement in ("int(a)", "str(a)", "a.digits(16)", "a.bit_count()", "round(a, -2)"):
        yield from crossed(statement, a=ANY)
    yield from crossed("Z(text)", setup="text = str(a)", a=ANY)
    yield from crossed("Z(i)", setup="i = int(a)", a=ANY)
    yield from crossed("a ** e", a=["0", "1", "-1"], e=["2", "word"])


def functions() -> Iterator[Workload]:
    for statement in ("gcd(a, b)", "lcm(a, b)", "gcdext(a, b)", "kronecker(a, b)"):
        yield from crossed(statement, a=ANY, b=ANY)
    yield from crossed("jacobi(a, m)", a=ANY, m=ODD)
    coprime = "while gcd(a, m) != 1: a += 1"
    yield from crossed("invert(a, m)", setup=coprime, a=NONZERO, m=ABOVE_ONE)
    yield from crossed("divexact(x, d)", setup="x = a * d", a=FEW, d=NONZERO)
    yield from crossed("remove(a, d)", a=NONZERO, d=ABOVE_ONE)
    for statement in ("isqrt(a)", "isqrt_rem(a)", "iroot(a, 3)", "iroot(a, 100)"):
        yield from crossed(statement, a=NATURAL)
    for statement in ("is_square(a)", "is_power(a)"):
        yield from crossed(statement, a=ANY)
    yield from crossed("is_prime(a)", a=[name for name in NATURAL if name not in ODD[2:]])
    yield from crossed("comb(a, k)", setup="k = int(k)", a=ABOVE_ONE, k=SHORT)


def powers() -> Iterator[Workload]:
    moduli = ["1", *ABOVE_ONE]
    yield from crossed("powmod(a, e, m)", a=ANY, e=SHORT, m=moduli)
    yield from crossed(
        "powmod(a, e, m)",
        sizes=POWER_SIZES,
        a=["0", "1", "-1", "2", "2**n", "odd"],
        e=["word", "2**n", "odd"],
        m=moduli,
    )
    ring = "ring = Modulus(m) if 'Modulus' in globals() else m"
    yield from crossed(
        "ring.pow_many(xs, e)",
        "powmod_base_list(xs, e, ring)",
        f"{ring}; xs = [a + 2 * i * (a > 1) for i in range(8)]",
        POWER_SIZES,
        a=["0", "1", "2", "odd"],
        e=["0", "1", "2", "word", "odd"],
        m=ABOVE_ONE,
    )
    yield from crossed("ring.mul(a, b)", "a * b % ring", ring, a=FEW, b=["odd"], m=ABOVE_ONE)


def rationals() -> Iterator[Workload]:
    yield from crossed("Q(a, b)", a=ANY, b=NONZERO)
    # x and y have the same shapes, in other lengths.
    setup = "x, y = Q(a, b), Q(a >> 9 | 1, d)"
    for symbol in ("+", "*", "/", "//", "%", "<"):
        yield from crossed(f"x {symbol} y", setup=setup, a=["1", "odd"], b=FEW, d=FEW)
    for statement in ("x < 1.5", "x + 1", "x * 2", "x * x", "round(x)", "int(x)"):
        yield from crossed(statement, setup="x = Q(a, b)", a=FEW, b=FEW)


WORKLOADS = [*integers(), *functions(), *powers(), *rationals()]
