"""The constructor, and the surgery that gives a Cython class our layout and slots."""
cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_CheckBuffer, PyObject_GetBuffer
from cpython.float cimport PyFloat_Check
from cpython.long cimport PyLong_Check, PyLong_CheckExact
from cpython.number cimport PyIndex_Check, PyNumber_Long
from cpython.object cimport PyObject
from cpython.type cimport PyType_Modified

import sys

from _mparith.bits.contract cimport likely
from _mparith.bits.word cimport limb
from _mparith.python cimport copy_bytes
from _mparith.python.builtins cimport PyNumber_AsSsize_t
from _mparith.python.types cimport (
    PyNumberMethods, PyObject_Vectorcall, PyType_GenericAlloc, PyType_Ready, PyVectorcall_NARGS,
    TypeObject, member_for, publish, slot_model, type_of,
)


cdef object MISSING = object()


cdef bint converts_itself(object x) except -1:
    cdef PyNumberMethods *methods = (<TypeObject *>type_of(x)).tp_as_number
    return methods and (methods.nb_int or methods.nb_index)


cdef bint has_plain_buffer(object x) except -1:
    cdef Py_buffer buffer
    if not PyObject_CheckBuffer(x) or hasattr(type(x), "__trunc__"):
        return False
    try:
        PyObject_GetBuffer(x, &buffer, PyBUF_SIMPLE)
    except BufferError:
        return False
    PyBuffer_Release(&buffer)
    return True


cdef bint converts_as(object x, str module, str name, str method) except -1:
    # Whether x is of that class, or of a subclass that leaves its conversion alone.
    if not is_instance(x, module, name):
        return False
    cls = getattr(sys.modules[module], name)
    return (getattr(type(x), method) is getattr(cls, method)
            and getattr(type(x), "__int__", None) is getattr(cls, "__int__", None))


cdef object from_decimal(Kind *kind, object x):
    cdef Numeral numeral
    _keep_digits = read_decimal(&numeral, x)
    return integer_part(kind, numeral)


cdef object from_fraction(Kind *kind, object x):
    cdef Operand top, bottom
    _keep_top, _keep_bottom = read_index(x.numerator, &top), read_index(x.denominator, &bottom)
    require_bits(64 * (length(top.view) - length(bottom.view) - 1))
    z = floor_divide(kind, magnitude(top.view), bottom.view)
    return -z if top.view.size < 0 else z


cdef object convert(Kind *kind, object x):
    if is_exact(x):
        return x if type_of(x) == kind else from_view(kind, view_of(x))
    if type(x) is str or not converts_itself(x) and (isinstance(x, str) or has_plain_buffer(x)):
        return from_text(kind, x, 10)
    if not (PyLong_Check(x) or PyFloat_Check(x) or PyIndex_Check(x)):
        # These would take quadratic time, and only then meet the size limit.
        if converts_as(x, "decimal", "Decimal", "__int__") and x.is_finite():
            return from_decimal(kind, x)
        if converts_as(x, "fractions", "Fraction", "__trunc__"):
            return from_fraction(kind, x)
    return from_int(kind, PyNumber_Long(x))


cdef object parse(Kind *kind, object text, object base):
    cdef Py_ssize_t radix = PyNumber_AsSsize_t(base, NULL)
    if radix != 0 and not 2 <= radix <= 36:
        raise ValueError("Integer() base must be >= 2 and <= 36, or 0")
    if not isinstance(text, (str, bytes, bytearray)):
        raise TypeError("Integer() can't convert non-string with explicit base")
    return from_text(kind, text, radix)


@cython.internal
cdef class Arguments:
    # The function is named so that Cython's complaints about arguments name the type.
    @staticmethod
    def Integer(x: object = MISSING, base: object = MISSING) -> tuple[object, object]:
        if x is MISSING and base is not MISSING:
            raise TypeError("Integer() missing string argument")
        return 0 if x is MISSING else x, base


cdef object sort_arguments = Arguments.Integer


cdef object construct(Kind *kind, object x, object base):
    return convert(kind, x) if base is MISSING else parse(kind, x, base)


cdef object call_slot(object cls, PyObject *const *arguments, size_t count_and_flags,
                      PyObject *names):
    # Python calls this for a kind, and new_slot for a subclass.
    cdef Py_ssize_t count = PyVectorcall_NARGS(count_and_flags)
    if likely(count == 1 and not names):
        if likely(PyLong_CheckExact(<object>arguments[0])):
            return from_int(<Kind *>cls, <object>arguments[0])
        return convert(<Kind *>cls, <object>arguments[0])
    if count == 2 and not names:
        return parse(<Kind *>cls, <object>arguments[0], <object>arguments[1])
    x, base = PyObject_Vectorcall(sort_arguments, arguments, count, names)
    return construct(<Kind *>cls, x, base)


cdef object new_slot(TypeObject *cls, object arguments, PyObject *keywords):
    x, base = sort_arguments(*arguments, **(<dict>keywords if keywords else {}))
    if (<Kind *>cls).tp_dealloc == deallocate:
        return construct(<Kind *>cls, x, base)
    value = construct(integer_kind, x, base)
    cdef Py_ssize_t n = max(length(view_of(value)), 2)
    instance = PyType_GenericAlloc(cls, n)
    # If the copy is interrupted, a subclass's __del__ sees the zero that this starts as.
    copy_bytes(limbs_of(instance) + 2, limbs_of(value) + 2, (n - 2) * sizeof(limb))
    limbs_of(instance)[0], limbs_of(instance)[1] = limbs_of(value)[0], limbs_of(value)[1]
    number_of(instance).size, number_of(instance).hash = number_of(value).size, -1
    return instance


cdef int make_kind(type cls, const char *name) except -1:
    global integer_kind
    cdef Kind *kind = <Kind *>cls
    publish(cls, name)
    kind.tp_basicsize, kind.tp_itemsize, kind.tp_dealloc = NUMBER_HEADER, sizeof(limb), deallocate
    (<TypeObject *>cls).tp_new, (<TypeObject *>cls).tp_vectorcall = new_slot, call_slot
    if not integer_kind:
        integer_kind = kind
        # Python makes __add__ and its like only as a type is readied, so take them from a model.
        set_operators(<TypeObject *>cls)
        set_operators(&slot_model)
        PyType_Ready(&slot_model)
        for attribute, member in (<dict>(<Kind *>&slot_model).tp_dict).items():
            if type(member) is type(object.__eq__):
                (<dict>kind.tp_dict)[attribute] = member_for(kind, member)
    PyType_Modified(cls)
    return 0
