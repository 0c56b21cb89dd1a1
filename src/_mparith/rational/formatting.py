"""Fractions as text, in the format mini-language of the newest Fraction."""

import re
from typing import Any

from _mparith.integer import Integer, no_limit, require_characters

_SPEC = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ]?)(?P<z>z?)(?P<alternate>#?)"
    r"(?P<zeros>0(?=[0-9]))?(?P<width>[0-9]*)(?P<separator>[,_]?)"
    r"(?:(?:\.(?=[0-9,_])(?P<precision>[0-9]*)(?P<fraction_separator>[,_]?))?(?P<type>[eEfFgG%]))?",
    re.DOTALL,
)
_TEN = Integer(10)


def _scaled(top: Any, bottom: Any, places: Any) -> tuple[Any, Any]:
    return (top * _TEN**places, bottom) if places >= 0 else (top, bottom * _TEN**-places)


def _rounded(top: Any, bottom: Any, places: int) -> str:
    """The digits of top / bottom * 10**places, rounded to nearest, ties to even."""
    top, bottom = _scaled(top, bottom, places)
    whole, rest = divmod(top, bottom)
    return str(whole + (2 * rest + (whole & 1) > bottom))


def _significant(top: Any, bottom: Any, count: int) -> tuple[str, int]:
    """`count` rounded digits of top / bottom, and the power of ten of the first."""
    if not top:
        return _rounded(top, bottom, count).zfill(count), 0
    # log10(2) to 19 places, so this is at most 3 too low and never too high.
    exponent = (top.bit_length() - bottom.bit_length()) * 3010299956639811952 // 10**19 - 2
    while True:
        scaled_top, scaled_bottom = _scaled(top, bottom, -exponent - 1)
        if scaled_top < scaled_bottom:
            break
        exponent += 1
    digits = _rounded(top, bottom, count - 1 - exponent)
    return digits[:count], exponent + len(digits) - count


def _useful_precision(top: Any, bottom: Any, precision: int) -> int:
    """Cut to where a decimal expansion that ends has only zeros left."""
    enough: int = top.bit_length() + bottom.bit_length()
    return enough if precision > enough and not pow(_TEN, enough, bottom) else precision


def _in_decimal(
    top: Any, bottom: Any, precision: int, spec: dict[str, str]
) -> tuple[str, str, str]:
    """The digits before the point, those after it, and the suffix."""
    style = spec["type"].lower()
    suffix = "%" if style == "%" else ""
    if style in "f%":
        digits, places = _rounded(top, bottom, precision + 2 * len(suffix)), precision
    else:
        count = precision + 1 if style == "e" else max(precision, 1)
        digits, exponent = _significant(top, bottom, count)
        places = count - 1
        if style == "g" and -4 <= exponent < count:
            places -= exponent
        else:
            suffix = f"{'E' if spec['type'].isupper() else 'e'}{exponent:+03}"
    digits = digits.zfill(places + 1)
    whole, fraction = digits[: len(digits) - places], digits[len(digits) - places :]
    return (
        whole,
        fraction.rstrip("0") if style == "g" and not spec["alternate"] else fraction,
        suffix,
    )


def format_ratio(top: Any, bottom: Any, text: str) -> str:
    match = _SPEC.fullmatch(text)
    spec = match.groupdict("") if match else {}
    if not match or (not spec["type"] and (spec["z"] or spec["zeros"])):
        raise ValueError(f"invalid format specifier {text!r} for a rational number")
    negative, whole, separator = top < 0, abs(top), spec["separator"]
    width, precision = int(spec["width"] or 0), int(spec["precision"] or 6)
    if spec["type"] in ("g", "G") and not spec["alternate"]:
        precision = _useful_precision(whole, bottom, precision)
    require_characters(max(width, precision))
    if spec["type"]:
        with no_limit:
            digits, fraction, suffix = _in_decimal(whole, bottom, precision, spec)
            whole = Integer(digits)
        if spec["z"] and not whole and not fraction.strip("0"):
            negative = False
        if spec["fraction_separator"]:
            fraction = spec["fraction_separator"].join(
                fraction[i : i + 3] for i in range(0, len(fraction), 3)
            )
        tail = ("." if fraction or spec["alternate"] else "") + fraction + suffix
    else:
        tail = f"/{bottom:{separator}}" if bottom != 1 or spec["alternate"] else ""

    sign = "-" if negative else spec["sign"].strip("-")
    fill = spec["fill"] or ("0" if spec["zeros"] else " ")
    align = spec["align"] or ("=" if spec["zeros"] else ">")
    if align == "=":
        # Integer knows how zeros and separators mix, which only a decimal form wants.
        room = max(width - len(sign) - len(tail), 1)
        if spec["type"]:
            return f"{sign}{whole:{fill}={room}{separator}}{tail}"
        return f"{sign}{format(whole, separator):{fill}>{room}}{tail}"
    return format(f"{sign}{whole:{separator}}{tail}", f"{fill}{align}{max(width, 1)}")
