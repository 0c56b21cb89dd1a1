"""Which loop serves which classes of dtype. NumPy asks once for each case, and keeps the answer."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy import dtypes

Class = Any  # the type of a dtype

# The compiled module fills these in: the classes of Python's int, float and complex; and the
# classes of the operands of each loop.
WEAK: list[Class] = []
LOOPS: dict[np.ufunc, list[tuple[Class, ...]]] = {}


def classes_of(codes: str) -> list[Class]:
    return list(dict.fromkeys(type(np.dtype(code)) for code in codes))


INTEGERS = classes_of("?bBhHiIlLqQ")
FLOATS = classes_of("efd")
# The class in which an integer meets each of the others.
WIDENED = dict.fromkeys(FLOATS, dtypes.Float64DType) | dict(
    zip(classes_of("gFDG"), [type(np.dtype(code)) for code in "gDDG"], strict=True)
)


def casts(own: Class, earlier: list[Class]) -> list[tuple[Class, Class]]:
    """The pairs to define. NumPy has its own cast to objects."""
    both_ways = [*earlier, *INTEGERS, *classes_of("efdgSUT")]
    sources, targets = [own, *both_ways, dtypes.ObjectDType], [*both_ways, *classes_of("FDG")]
    return [(source, own) for source in sources] + [(own, target) for target in targets]


def common_class(own: Class, other: Class, classes: list[Class]) -> Class:
    wide, residue = classes
    if other in (wide, WEAK[0], *INTEGERS):
        return own
    if other is residue:
        return residue
    other = {WEAK[1]: dtypes.Float64DType, WEAK[2]: dtypes.Complex128DType}.get(other, other)
    return WIDENED.get(other, NotImplemented) if own is wide else NotImplemented


def float_functions() -> Iterator[np.ufunc]:
    """Those such as sqrt, which take integers as floats."""
    for ufunc in vars(np).values():
        if isinstance(ufunc, np.ufunc) and not ufunc.signature and "logical" not in ufunc.__name__:
            doubles = "d" * ufunc.nin + "->"
            if any(types.startswith(doubles) for types in ufunc.types):
                yield ufunc


def patterns(ufunc: np.ufunc, classes: list[Class]) -> list[tuple[Class, ...]]:
    """Operands that need `promote`, where None is any class. NumPy fails on a tie between two
    unless a better match has come first."""
    inputs = itertools.product([*classes, None], repeat=ufunc.nin)
    ordered = sorted(inputs, key=lambda pattern: pattern.count(None))
    # A ufunc of our own has no other loops, so it takes NumPy's integers alone too.
    return [(*x, *[None] * ufunc.nout) for x in (ordered[:-1] if ufunc.types else ordered)]


def promote(
    ufunc: np.ufunc, given: Sequence[Class], fixed: Sequence[Class], classes: list[Class]
) -> Sequence[Class]:
    """The classes to look up next; or those given, if there is no loop.

    `fixed` has those that the caller named, and None for the rest.
    """
    wide, residue = classes
    inputs = [given[1] if cls is None else cls for cls in given[: ufunc.nin]]  # as in `reduce`
    outputs, asked = list(fixed[ufunc.nin :]), fixed[ufunc.nin]

    def alike(cls: Class) -> list[Class]:
        return [named or cls for named in fixed[: ufunc.nin]] + outputs

    # A Python int travels as an object, as an Integer does, and so may have any size.
    ours = {WEAK[0]: dtypes.ObjectDType} | dict.fromkeys(INTEGERS, wide)
    doubles = dict.fromkeys([WEAK[1], *FLOATS], dtypes.Float64DType)
    taken = [ours.get(cls) or doubles.get(cls, cls) for cls in inputs]
    if ufunc.signature and {*taken} == {wide, residue}:
        taken = [residue] * ufunc.nin
    for loop in LOOPS.get(ufunc, []):
        if list(loop[: ufunc.nin]) == taken and all(
            named in (None, cls) for named, cls in zip(fixed, loop, strict=True)
        ):
            return loop
    if asked not in (None, dtypes.BoolDType, *classes) and ufunc.types:
        return alike(asked)
    if ufunc.signature and dtypes.ObjectDType in taken:
        return alike(dtypes.ObjectDType)
    if residue in inputs or not ufunc.types:
        return given
    inexact = {common_class(wide, cls, classes) for cls in inputs} - {wide}
    if NotImplemented in inexact:
        return given
    if not inexact:
        return given if ufunc in LOOPS else alike(dtypes.Float64DType)
    common = type(np.result_type(*(cls() for cls in inexact)))
    if "dd->?" in ufunc.types:  # Only Python compares exactly.
        return dtypes.ObjectDType, dtypes.ObjectDType, dtypes.BoolDType
    return alike(common)
