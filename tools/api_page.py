"""A MkDocs hook that fills the API page from the installed package's docstrings."""

import importlib
import inspect
import re
from collections.abc import Iterator
from typing import Any


def entry(name: str, member: Any, depth: int) -> Iterator[str]:
    if type(member).__module__ == "mparith.arrays":
        yield f"{'#' * depth} `{name}`\n\nThe dtype `wide({member.bits}, signed={member.signed})`."
        return
    is_error = isinstance(member, type) and issubclass(member, Exception)
    signature = inspect.signature(member) if callable(member) and not is_error else ""
    yield f"{'#' * depth} `{name}{re.sub(r'^[(]self(, /)?(, )?', '(', str(signature))}`"
    prose, marker, example = (inspect.getdoc(member) or "").partition(">>> ")
    yield prose.replace("*", r"\*")
    yield f"```python\n{marker}{example}\n```"
    if isinstance(member, type) and not is_error:
        for inner in dir(member):
            inherited = getattr(getattr(member, inner), "__module__", "") == "random"
            if not inner.startswith("_") and not inherited:
                yield from entry(f"{name}.{inner}", getattr(member, inner), depth + 1)


def section(match: re.Match[str]) -> str:
    module = importlib.import_module(match[1])
    names = sorted({*module.__all__, *["sum"] * hasattr(module, "sum")})
    members = {name: getattr(module, name) for name in names}
    # The functions of mparith.random are methods of one Generator, and are listed as such.
    return "\n\n".join(
        text
        for name, member in members.items()
        if not hasattr(getattr(member, "__self__", None), "spawn")
        for text in entry(name, member, 3)
    )


def on_page_markdown(markdown: str, **context: object) -> str:
    return re.sub(r"<!-- every name in ([\w.]+) -->", section, markdown)
