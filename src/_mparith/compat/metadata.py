"""Makes importlib.metadata see the stand-in as an installed gmpy2."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any


class Finder:
    """An entry for sys.meta_path that finds one distribution, and no module."""

    def __init__(self, version: str) -> None:
        self.version = version

    def find_spec(self, *arguments: object, **keywords: object) -> None:
        return None

    def find_distributions(self, context: Any = None) -> Iterator[Any]:
        from importlib.metadata import Distribution  # slow to import, and seldom wanted

        summary = "mparith's stand-in for gmpy2"
        files = {
            "METADATA": f"Metadata-Version: 2.1\nName: gmpy2\nVersion: {self.version}\n"
            f"Summary: {summary}\n",
            "top_level.txt": "gmpy2\n",
        }

        class StandIn(Distribution):
            def read_text(self, filename: str) -> str | None:
                return files.get(filename)

            def locate_file(self, path: Any) -> Any:
                return Path(__file__).parent / path

        name, path = getattr(context, "name", None), getattr(context, "path", sys.path)
        if (name or "gmpy2").lower() == "gmpy2" and list(path) == sys.path:
            yield StandIn()
