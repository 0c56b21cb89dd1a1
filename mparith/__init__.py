"""Exact big integers and unbiased random sampling."""

from _mparith.integer.integer import Integer
from _mparith.integer.integer import _load_integer as _load_integer  # Pickles name it here.
from _mparith.integer.settings import SizeLimitError, config, info, set_defaults

__all__ = ["Integer", "SizeLimitError", "config", "info", "set_defaults"]
__version__ = info()["version"]
