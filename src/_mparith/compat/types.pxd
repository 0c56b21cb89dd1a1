from cpython.object cimport PyObject

from _mparith.integer.layout cimport Kind, type_of, view_of
from _mparith.integer.pyint cimport Operand, read_index
from _mparith.integer.storage cimport from_view
from _mparith.ntheory.ratios cimport Family


cdef extern from "Python.h":
    Py_ssize_t Py_REFCNT(object x)
    void Py_SET_TYPE(PyObject *x, Kind *kind)

cdef Kind *mpz_kind
cdef Family *mpq_family


cdef inline object as_mpz(object x):
    # Anything with __index__.
    cdef Operand operand
    if type_of(x) == mpz_kind:
        return x
    _keep_alive = read_index(x, &operand)
    return from_view(mpz_kind, operand.view)


cdef inline object adopted(object result):
    # An Integer that a call has just returned, as an mpz. If no one else has it, it changes type.
    if Py_REFCNT(result) != 1:
        return from_view(mpz_kind, view_of(result))
    Py_SET_TYPE(<PyObject *>result, mpz_kind)
    return result
