"""What the generators of assembly share. Each writes the pieces that `assembly.pyx` declares."""

from collections.abc import Callable, Iterator

Code = Iterator[str]

STRIP = 8  # limbs: the most for which either processor has the registers
STRAIGHT_SQUARES = 16
DOUBT = 256  # bounds the error of a quotient digit's estimate, in units of 1 / B

SYMBOLS = """\
#ifdef __APPLE__
#define SYMBOL(name) _mparith_##name
#define PRIVATE .private_extern
#else
#define SYMBOL(name) mparith_##name
#define PRIVATE .hidden
.section .note.GNU-stack, "", @progbits
#endif"""


def symbol(name: str) -> Code:
    yield from (f".globl SYMBOL({name})", f"PRIVATE SYMBOL({name})", f"SYMBOL({name}):")


def constant(name: str, words: list[int]) -> Code:
    yield from (".data", ".p2align 3", *symbol(name), *(f".quad {word}" for word in words), ".text")


def table_of(function: Callable[[str, Code], Code], name: str, bodies: list[Code | None]) -> Code:
    """One function for each body, and an array of their addresses."""
    for index, body in enumerate(bodies):
        if body is not None:
            yield from function(f"{name}_{index}", body)
    yield from (".data", ".p2align 3", *symbol(name))
    for index, body in enumerate(bodies):
        yield ".quad 0" if body is None else f".quad SYMBOL({name}_{index})"
    yield ".text"
