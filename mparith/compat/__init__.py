"""Stand-ins for other libraries."""

import sys as _sys

__all__ = ["install"]


def install() -> None:
    """Make `import gmpy2` give the stand-in, and importlib.metadata see it, in this process.

    Call it before importing a library that looks for gmpy2, as each looks only once. If the real
    gmpy2 is already imported, raise RuntimeError: values of the two would be mixed.

    >>> import subprocess, sys
    >>> program = "import mparith; mparith.compat.install(); import gmpy2; print(gmpy2.fac(20))"
    >>> subprocess.check_output([sys.executable, "-c", program], text=True).strip()
    '2432902008176640000'
    """
    import mparith.compat.gmpy2 as stand_in
    from _mparith.compat.metadata import Finder

    if _sys.modules.get("gmpy2") not in (None, stand_in):
        raise RuntimeError("the real gmpy2 is already imported: call install() before that")
    # gmpy2's pickles name its inner module.
    _sys.modules["gmpy2"] = _sys.modules["gmpy2.gmpy2"] = stand_in
    if not any(isinstance(finder, Finder) for finder in _sys.meta_path):
        _sys.meta_path.insert(0, Finder(stand_in.version()))  # ahead of any real gmpy2
