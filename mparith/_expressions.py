"""The command's expressions. Python parses them, but never runs them: this walks the tree."""

import ast
import operator
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import mparith
from mparith import Integer

LONGEST = 20_000  # characters, besides the digits; Python's parser recurses on each operator
LITERAL = re.compile(r"\b\d\w*", re.ASCII)
STRANGER = re.compile(r"[^\w\s+\-*/%^()\[\],<>&|~=]", re.ASCII)
TYPESET = str.maketrans({"\N{MINUS SIGN}": "-", "\N{MULTIPLICATION SIGN}": "*"})
SPACES = re.compile(r"\s+", re.ASCII)
PLAIN_NUMBERS = re.compile(r"[+-]?\d+(?:\s+[+-]?\d+)*", re.ASCII)
SIGN_OR_OPERATOR = re.compile(r"[\w)]\s+[+-][\w(]", re.ASCII)

BUILTINS: dict[str, Any] = {each.__name__: each for each in (abs, divmod, range)}
SETTINGS = ("config", "info", "set_defaults")


def _quotient(x: Any, y: Any) -> Any:
    if not y:
        raise ZeroDivisionError("division by zero")
    return mparith.Rational(x) / y


def _power(x: Any, y: Any) -> Any:
    if not isinstance(y, Integer):
        raise ValueError("an exponent must be an integer")
    return x**y if y >= 0 else _quotient(1, x**-y)


OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: _quotient,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
}


def function_names() -> list[str]:
    ours = [name for name in mparith.__all__ if name.islower() and name not in SETTINGS]
    return sorted([*ours, *BUILTINS, "pow", "sum"])


def _function(name: str) -> Any:
    if name not in function_names():
        raise ValueError(f"there is no function {name}; 'mparith eval --help' lists them")
    if name == "pow":
        return lambda *operands: (_power if len(operands) == 2 else mparith.powmod)(*operands)
    return BUILTINS.get(name) or getattr(mparith, name)


def _literal(text: str) -> Integer:
    if scaled := re.fullmatch(r"(\d+)[eE](\d+)", text):
        return Integer(scaled[1]) * Integer(10) ** Integer(scaled[2])
    try:
        return Integer(text, 0 if text[1:2].isalpha() else 10)
    except ValueError:
        raise ValueError("not a valid integer") from None


def _parse(text: str) -> tuple[ast.expr, list[str]]:
    """In the tree, each number is its index in the list. Python would refuse long ones, and 012."""
    text = SPACES.sub(" ", text.translate(TYPESET)).strip(" ")
    if stranger := STRANGER.search(text):
        raise ValueError(f"{stranger[0]!r} has no place in an integer expression")
    literals = LITERAL.findall(text)
    indices = map(str, range(len(literals)))
    outline = LITERAL.sub(lambda _: next(indices), text).replace("^", "**")
    try:
        if len(outline) <= LONGEST:
            return ast.parse(outline, mode="eval").body, literals
    except SyntaxError as error:
        raise ValueError(f"not an integer expression ({error.msg})") from None
    except (RecursionError, MemoryError):
        pass
    raise ValueError("the expression is too long or too deeply nested")


def _simplest(value: Any) -> Any:
    whole = not isinstance(value, bool) and getattr(value, "denominator", None) == 1
    return Integer(value.numerator) if whole else value


def _operand(node: ast.expr, literals: list[str]) -> Any:
    value = _value(node, literals)
    if not hasattr(value, "denominator"):
        raise TypeError(f"operators take integers and fractions, not a {type(value).__name__}")
    return Integer(value) if isinstance(value, bool) else value


def _value(node: ast.expr, literals: list[str]) -> Any:
    match node:
        case ast.Constant(value=int(index)) if not isinstance(index, bool):
            return _literal(literals[index])
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in OPERATORS:
            return OPERATORS[type(sign)](_operand(operand, literals))
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in OPERATORS:
            operands = _operand(left, literals), _operand(right, literals)
            return _simplest(OPERATORS[type(sign)](*operands))
        case ast.List(elts=items):
            return [_value(item, literals) for item in items]
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=keywords):
            function = _function(name)
            named = {str(keyword.arg): _value(keyword.value, literals) for keyword in keywords}
            return _simplest(function(*(_value(each, literals) for each in arguments), **named))
        case ast.Tuple():
            raise ValueError("a comma may only part the arguments of a function, or a [list]")
    raise ValueError("not an integer expression")


def evaluate(text: str) -> Any:
    if text.isascii() and text.isdigit():
        return Integer(text)
    try:
        return _value(*_parse(text))
    except RecursionError:
        raise ValueError("the expression is too deeply nested") from None


def evaluate_integer(text: str) -> Integer:
    if not isinstance(value := evaluate(text), Integer):
        raise ValueError("the value is not an integer")
    return value


def split_line(line: str) -> list[str]:
    """The expressions on a line: one, if it reads as one, and otherwise one to a word."""
    if line.isdigit():
        return [line]
    if not PLAIN_NUMBERS.fullmatch(line):
        try:
            _parse(line)
        except ValueError:
            pass
        else:
            if SIGN_OR_OPERATOR.search(line):
                raise ValueError("one number or two? Put a space after the sign, or a line break")
            return [line]
    return SPACES.split(line)


def powers_of(factors: dict[Integer, int]) -> list[str]:
    return [f"{p}^{exponent}" if exponent > 1 else str(p) for p, exponent in factors.items()]


def pieces_of(value: Any) -> Iterator[str]:
    """A result as text, a piece at a time, since it may be an iterator of any length."""
    if isinstance(value, dict):
        yield " * ".join(powers_of(value)) or "1"
    elif isinstance(value, Iterable):
        for index, item in enumerate(value):
            if index:
                yield ", " if isinstance(value, tuple) else " "
            yield from pieces_of(item)
    else:
        yield str(_simplest(value))
