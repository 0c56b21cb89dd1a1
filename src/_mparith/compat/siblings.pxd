"""Turn a subclass of one of our types into a sibling: the same members, but no longer a subclass.

SymPy picks a printer by the names of an object's classes, and would take an mpz that derived from
our Integer for one of its own Integers. Only tp_base, by which our slots know a kind, stays.
"""
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF
from cpython.type cimport PyType_Modified


cdef extern from "cpython.h":
    """
    /* A descriptor checks that an object is of the type that it was made for. */
    static PyObject *member_for(PyTypeObject *type, PyObject *member) {
        if (Py_IS_TYPE(member, &PyWrapperDescr_Type)) return copy_wrapper(type, member);
        if (Py_IS_TYPE(member, &PyMethodDescr_Type))
            return PyDescr_NewMethod(type, ((PyMethodDescrObject *)member)->d_method);
        if (Py_IS_TYPE(member, &PyClassMethodDescr_Type))
            return PyDescr_NewClassMethod(type, ((PyMethodDescrObject *)member)->d_method);
        if (Py_IS_TYPE(member, &PyGetSetDescr_Type))
            return PyDescr_NewGetSet(type, ((PyGetSetDescrObject *)member)->d_getset);
        return Py_NewRef(member);
    }
    """
    ctypedef struct Lineage "PyTypeObject":
        PyObject *tp_dict
        PyObject *tp_bases
        PyObject *tp_mro
        unsigned long tp_flags
    const unsigned long Py_TPFLAGS_HAVE_GC
    object member_for(Lineage *cls, object member)


cdef inline object inherited(type cls, str name):
    # The base's member, for a sibling that overrides it.
    return member_for(<Lineage *>cls, vars(cls.__base__)[name])


cdef inline int make_sibling(type cls) except -1:
    cdef Lineage *lineage = <Lineage *>cls
    for name, member in vars(cls.__base__).items():
        (<dict>lineage.tp_dict).setdefault(name, member_for(lineage, member))
    bases, order = (object,), (cls, object)
    Py_INCREF(bases)
    Py_INCREF(order)
    lineage.tp_bases, lineage.tp_mro = <PyObject *>bases, <PyObject *>order
    # Cython assumes that an extern base has a header for the garbage collector. Ours have none.
    lineage.tp_flags &= ~Py_TPFLAGS_HAVE_GC
    PyType_Modified(cls)
    return 0
