"""Process-wide defaults, and overrides of them that are local to a thread or task."""
cimport cython
from cpython.contextvars cimport PyContextVar_New, get_value
from cpython.number cimport PyNumber_Index

import os

from _mparith.python.types cimport publish
from _mparith.kernels import chosen


cdef extern from *:
    "static _Thread_local int limit_lifted;"
    int limit_lifted
    const char *MPARITH_VERSION

# Higher settings act as these. No machine reaches them, and sizes below them cannot overflow.
cdef int64_t MOST_BITS = <int64_t>1 << 60
cdef int MOST_THREADS = 1024


class SizeLimitError(OverflowError):
    """A result would have more than `max_bits` bits.

    >>> Integer(1) << 2**54  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    mparith.SizeLimitError: the result needs at least 18,014,398,509,481,985 bits, ...
    """

    __module__ = "mparith"


@cython.final
@cython.trashcan(True)
cdef class Override:
    # One entry into a `config` block. A setting is None where the default shows through.
    cdef object block
    cdef tuple own  # the block's settings, without those that it inherits
    cdef object max_bits, threads
    cdef Override outer

    def __cinit__(self) -> None:
        global live_overrides
        with cython.critical_section(defaults):
            live_overrides += 1

    def __dealloc__(self) -> None:
        global live_overrides, unchecked_limbs
        with cython.critical_section(defaults):
            live_overrides -= 1
            if live_overrides == 0:
                unchecked_limbs = default_limbs


# Without a GIL, a critical section on `defaults` guards the two counts and `unchecked_limbs`.
cdef dict defaults = {}
cdef Py_ssize_t live_overrides = 0, default_limbs = 0
cdef object innermost = PyContextVar_New("mparith.config", NULL)


cdef Override stacked(Override outer, object block, tuple own):
    global unchecked_limbs
    cdef Override override = Override()
    override.block, override.own, override.outer = block, own, outer
    override.max_bits, override.threads = own
    if outer is not None:
        override.max_bits = override.max_bits or outer.max_bits
        override.threads = override.threads or outer.threads
    cdef Py_ssize_t limbs = whole_limbs(override.max_bits or MOST_BITS)
    with cython.critical_section(defaults):
        unchecked_limbs = min(unchecked_limbs, limbs)
    return override


cdef object positive(object value, str name):
    if value is not None:
        value = PyNumber_Index(value)
        if value < 1:
            raise ValueError(f"{name} must be at least 1, not {value}")
    return value


cdef object max_bits_setting():
    cdef Override override = get_value(innermost)
    return override is not None and override.max_bits or defaults["max_bits"]


cdef object threads_setting():
    cdef Override override = get_value(innermost)
    return override is not None and override.threads or defaults["threads"]


cdef int current_threads() except -1:
    return min(threads_setting(), <object>MOST_THREADS)


cdef int64_t current_limit() except -1:
    return MOST_BITS if limit_lifted else min(max_bits_setting(), <object>MOST_BITS)


cdef int check_limit(object bits) except -1:
    limit = <object>current_limit()
    if bits <= limit:
        return 0
    size = f"{bits:,}" if bits < 10**30 else f"2**{bits.bit_length() - 1}"
    raise SizeLimitError(
        f"the result needs at least {size} bits, more than max_bits = {limit:,}; "
        "raise the limit with mparith.config(max_bits=...) or mparith.set_defaults(max_bits=...)"
    )


cdef Py_ssize_t whole_limbs(object max_bits) except -1:
    return min(max_bits, <object>MOST_BITS) // 64


@cython.final
cdef class config:
    """config(*, max_bits=None, threads=None)
--

Change settings inside a `with` block, for this thread or task alone.

`max_bits` is the size above which a result is refused with SizeLimitError, and `threads` is the
most that one call may use. A setting left as None keeps its value.

>>> with config(max_bits=1000):
...     info()["max_bits"]
1000
"""
    cdef object max_bits, threads

    def __init__(self, *, max_bits: int | None = None, threads: int | None = None) -> None:
        max_bits, threads = positive(max_bits, "max_bits"), positive(threads, "threads")
        with cython.critical_section(self):
            self.max_bits, self.threads = max_bits, threads

    def __enter__(self) -> None:
        with cython.critical_section(self):
            own = self.max_bits, self.threads
        innermost.set(stacked(get_value(innermost), self, own))

    def __exit__(self, *exception: object) -> None:
        # Generators may leave blocks in any order, or in a context that never entered them.
        cdef Override inner, override = get_value(innermost)
        cdef list still_open = []
        while override is not None and override.block is not self:
            still_open.append(override)
            override = override.outer
        if override is not None:
            override = override.outer
            for inner in reversed(still_open):
                override = stacked(override, inner.block, inner.own)
            innermost.set(override)


@cython.final
cdef class Unlimited:
    # Not a `config` block, which could fail to close for want of memory.
    def __enter__(self) -> None:
        global limit_lifted
        limit_lifted += 1

    def __exit__(self, cls: object, error: object, traceback: object, /) -> None:
        global limit_lifted
        limit_lifted -= 1


no_limit = Unlimited()


cdef object unlimited():
    return no_limit


def require_characters(count: int) -> None:
    """Raise SizeLimitError if this much padding is too much."""
    check_limit(8 * count if count > 1 else 0)


def set_defaults(*, max_bits: int | None = None, threads: int | None = None) -> None:
    """Change settings for the whole process, wherever no `config` block overrides them.

    >>> set_defaults(max_bits=2**35)
    """
    global default_limbs, unchecked_limbs
    max_bits, threads = positive(max_bits, "max_bits"), positive(threads, "threads")
    with cython.critical_section(defaults):
        defaults["max_bits"] = max_bits or defaults["max_bits"]
        defaults["threads"] = threads or defaults["threads"]
        default_limbs = whole_limbs(defaults["max_bits"])
        unchecked_limbs = min(unchecked_limbs, default_limbs) if live_overrides else default_limbs


def info() -> dict[str, object]:
    """Return the version, the kernel set in use, and the settings in force here.

    >>> list(info())
    ['version', 'kernels', 'threads', 'max_bits']
    """
    return {
        "version": MPARITH_VERSION.decode(),
        "kernels": chosen,
        "threads": threads_setting(),
        "max_bits": max_bits_setting(),
    }


cdef object initial_threads():
    setting = os.environ.get("MPARITH_THREADS", "").strip()
    if setting:
        if not setting.isdecimal() or int(setting) < 1:
            raise ValueError(f"MPARITH_THREADS is {setting!r}; use a positive integer")
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


publish(config, "mparith.config")
set_defaults(max_bits=1 << 35, threads=initial_threads())
