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

    static PyObject *wrapper_like(PyTypeObject *type, PyObject *model, PyObject *of_slot) {
        return PyDescr_NewWrapper(type, ((PyWrapperDescrObject *)model)->d_base,
                                  ((PyWrapperDescrObject *)of_slot)->d_wrapped);
    }
    """
    ctypedef struct Lineage "PyTypeObject":
        PyObject *tp_dict
        PyObject *tp_bases
        PyObject *tp_mro
        unsigned long tp_flags
    const unsigned long Py_TPFLAGS_HAVE_GC
    object member_for(Lineage *cls, object member)
    object wrapper_like(Lineage *cls, object model, object of_slot)


cdef inline int wrap_operators(type cls) except -1:
    # Cython's __add__ has no signature to inspect. Wrap the slot as Python did for __radd__.
    cdef dict members = <dict>(<Lineage *>cls).tp_dict
    for name, model in vars(int).items():
        reflected = members.get("__r" + name[2:])
        if name in members and type(reflected) is type(model) is type(int.__add__):
            members[name] = wrapper_like(<Lineage *>cls, model, reflected)
    PyType_Modified(cls)
    return 0


cdef inline object inherited(type cls, str name):
    # The base's member, for a sibling that overrides it.
    return member_for(<Lineage *>cls, vars(cls.__base__)[name])


cdef inline int make_sibling(type cls) except -1:
    cdef Lineage *lineage = <Lineage *>cls
    wrap_operators(cls)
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
