"""Where Cython finds, at run time, the functions that capi.pxd declares. Nothing is for Python."""

from _mparith.capi import __pyx_capi__ as __pyx_capi__

__all__: list[str] = []
