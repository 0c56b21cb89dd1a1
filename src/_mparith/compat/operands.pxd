"""What the stand-in takes as a number: also an xmpz, and objects with __mpz__ or __mpq__."""
from cpython.long cimport PyLong_Check, PyLong_CheckExact
from cpython.object cimport PyObject

from _mparith.bits.contract cimport likely
from _mparith.bits.word cimport limb
from _mparith.integer cimport Kind, Operand, from_view, kind_of, read, view_of
from _mparith.python.ints cimport int_digits, int_length, int_negative
from _mparith.python.types cimport Py_REFCNT, Py_SET_TYPE, type_of
from _mparith.rational cimport Family


# The modules that define these types set these.
cdef Kind *mpz_kind
cdef Family *mpq_family
cdef Kind *xmpz_kind
cdef object (*value_of_xmpz)(object x)  # an mpz, which stays as it is while it is held

# What x.__mpz__() gives, or None if x has no such hook.
cdef object mpz_from_hook(object x)
# The mpq or mpz that an xmpz or an object with a hook stands for. Anything else is unchanged.
cdef object unwrapped_slowly(object x)
cdef object foreign_integer(object x)

# function(*arguments), whose intermediate values may be some times longer than the size limit,
# though its result may not. The caller first refuses a result that is sure to be too long.
cdef object with_room(object function, tuple arguments)


cdef inline bint is_common(object x) noexcept:
    return PyLong_CheckExact(x) or type_of(x) == mpz_kind or type_of(x) == mpq_family.rational


cdef inline object unwrapped(object x):
    return x if likely(is_common(x)) else unwrapped_slowly(x)


cdef inline object integer_of(object x):
    # x as an int or one of our integers.
    return x if likely(PyLong_Check(x) or kind_of(x)) else foreign_integer(x)


cdef inline object read_integer(object x, Operand *operand):
    return read(integer_of(x), operand)


cdef inline object as_mpz(object x):
    cdef Operand operand
    x = integer_of(x)
    if type_of(x) == mpz_kind:
        return x
    _keep_alive = read(x, &operand)
    return from_view(mpz_kind, operand.view)


cdef inline limb as_count(object n) except? 12345:
    # gmpy2 takes counts as C's unsigned long, and so raises OverflowError for a negative one.
    cdef Operand operand
    if PyLong_CheckExact(n) and int_length(n) == 1 and not int_negative(n):
        return int_digits(n)[0]
    _keep_alive = read_integer(n, &operand)
    if not 0 <= operand.view.size <= 1:
        raise OverflowError("a count or a bit's position must be from 0 to 2**64 - 1")
    return operand.view.limbs[0] if operand.view.size else 0


cdef inline object adopted(object result):
    # An Integer that a call has just returned, as an mpz. If no one else has it, it changes type.
    if Py_REFCNT(result) != 1:
        return from_view(mpz_kind, view_of(result))
    Py_SET_TYPE(<PyObject *>result, mpz_kind)
    return result
