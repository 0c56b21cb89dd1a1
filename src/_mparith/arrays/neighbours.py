"""What NumPy would get wrong about our dtypes. Checked on NumPy 2.2 to 2.5."""

import numpy as np
from numpy.lib import _iotools


def teach_genfromtxt(item_type: type) -> None:
    """It reads a type of integer that it does not know by way of a float.

    When it guesses types, this entry is reached only by text that is no float, and so never fits.
    Its default is no number either, so that a bad field raises.
    """
    table = _iotools.StringConverter._mapper  # type: ignore[attr-defined]
    place = [entry[0] for entry in table].index(np.integer)
    table.insert(place, (item_type, lambda text: int(text), "a field that genfromtxt cannot read"))


def steady_reductions() -> None:
    """Given one of our dtypes, `cumsum`, `cumprod` and `trace` look up a ufunc's method with an
    error pending. Before NumPy 2.4.6 they may crash, unless it is in the ufunc's own dict.
    """
    if np.lib.NumpyVersion(np.__version__) < "2.4.6":
        for ufunc in np.add, np.multiply:
            vars(ufunc).update(reduce=ufunc.reduce, accumulate=ufunc.accumulate)
