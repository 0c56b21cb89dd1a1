"""The text that gmpy2 takes or gives and int does not: bases to 62, and loose spacing."""

import re
import string
from typing import Any

from _mparith.integer.integer import Integer

_ALPHABET = string.digits + string.ascii_uppercase + string.ascii_lowercase
_PREFIXES = {2: "0b", 8: "0o", 16: "0x"}


def _wide_digits(x: Any, base: int, count: int) -> str:
    if count == 1:
        return _ALPHABET[x]
    high, low = divmod(x, Integer(base) ** (count // 2))
    return _wide_digits(high, base, count - count // 2) + _wide_digits(low, base, count // 2)


def _wide_value(digits: str, base: int) -> Any:
    half = len(digits) // 2
    if not half:
        return Integer(_ALPHABET.index(digits))
    high, low = _wide_value(digits[:-half], base), _wide_value(digits[-half:], base)
    return high * Integer(base) ** half + low


def rare_digits(x: Any, base: int) -> str:
    if -36 <= base <= -2:
        return str(x.digits(-base).upper())
    if not 36 < base <= 62:
        raise ValueError("base must be from 2 to 62")
    digits = _wide_digits(abs(x), base, x.num_digits(base)).lstrip("0") or "0"
    return "-" + digits if x < 0 else digits


def rational_digits(top: Any, bottom: Any, base: int) -> str:
    parts = [abs(top)] if bottom == 1 else [abs(top), bottom]
    digits = "/".join(_PREFIXES.get(base, "") + part.digits(base) for part in parts)
    return "-" + digits if top < 0 else digits


def _squeezed(text: str | bytes) -> str:
    return re.sub(r"[\s_]", "", text if isinstance(text, str) else text.decode("latin-1"))


def parse_integer(text: str | bytes, base: int) -> Any:
    if base != 0 and not 2 <= base <= 62:
        raise ValueError("base must be 0 or from 2 to 62")
    digits = _squeezed(text)
    sign = -1 if digits.startswith("-") else 1
    digits = digits[digits.startswith(("+", "-")) :]
    for radix, prefix in _PREFIXES.items():
        if base in (0, radix) and digits[:2].lower() == prefix:
            base, digits = radix, digits[2:]
            break
    base = base or 10
    if not digits or not set(digits if base > 36 else digits.upper()) <= set(_ALPHABET[:base]):
        raise ValueError(f"invalid digits for base {base}: {text[:200]!r}")
    return sign * (_wide_value(digits, base) if base > 36 else Integer(digits, base))


def parse_rational(text: str | bytes, base: int) -> tuple[Any, Any]:
    from _mparith.ntheory.rational import Rational

    top, slash, bottom = _squeezed(text).partition("/")
    if base == 10 and not slash:
        return Rational(top).as_integer_ratio()
    return parse_integer(top, base), parse_integer(bottom, base) if slash else 1
