from cpython.number cimport PyNumber_Index

from _mparith.integer cimport check_limit
from _mparith.python.types cimport type_of
from _mparith.rational cimport construct, family_of

from _mparith.integer import SizeLimitError, config, info


cdef object call_hook(object x, str hook, str wanted):
    method = getattr(type(x), hook, None)
    if method is None:
        return None
    result = method(x)
    # By name, since the real gmpy2's types will do as well.
    if type(result).__name__ != wanted:
        raise TypeError(f"{type(x).__name__}.{hook}() gave {type(result).__name__}, not {wanted}")
    return result


cdef object mpz_from_hook(object x):
    if type_of(x) == xmpz_kind:
        return value_of_xmpz(x)
    result = None if kind_of(x) else call_hook(x, "__mpz__", "mpz")
    if result is None:
        return None
    return as_mpz(result if kind_of(result) else PyNumber_Index(result))


cdef object unwrapped_slowly(object x):
    if type_of(x) == xmpz_kind:
        return value_of_xmpz(x)
    if kind_of(x) or family_of(x) or PyLong_Check(x) or isinstance(x, float):
        return x
    result = call_hook(x, "__mpq__", "mpq")
    if result is not None:
        return construct(mpq_family, result, None)
    result = mpz_from_hook(x)
    return x if result is None else result


cdef object foreign_integer(object x):
    # __index__ goes before the hook, which may try to import a gmpy2 that is not there.
    if type_of(x) == xmpz_kind or not hasattr(type(x), "__index__"):
        value = unwrapped(x)
        if type_of(value) == mpz_kind:
            return value
    return PyNumber_Index(x)


def integer(x: SupportsIndex, /) -> mpz:
    """as_mpz, for the modules that are written in Python."""
    return as_mpz(x)


cdef object with_room(object function, tuple arguments):
    try:
        return function(*arguments)
    except SizeLimitError:
        pass
    with config(max_bits=6 * info()["max_bits"] + 64):
        result = function(*arguments)
    if kind_of(result) or family_of(result):
        check_limit(max(result.numerator.bit_length(), result.denominator.bit_length()))
    return result
