"""Turn a subclass of one of our types into a sibling: the same members, but no longer a subclass.

SymPy picks a printer by the names of an object's classes, and would take an mpz that derived from
our Integer for one of its own Integers. Only tp_base, by which our slots know a kind, stays.
"""
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF
from cpython.type cimport PyType_Modified

from _mparith.python.types cimport Py_TPFLAGS_HAVE_GC, TypeObject, member_for, wrapper_like


cdef inline int wrap_operators(type cls) except -1:
    # Cython's __add__ has no signature to inspect. Wrap the slot as Python did for __radd__.
    cdef dict members = <dict>(<TypeObject *>cls).tp_dict
    for name, model in vars(int).items():
        reflected = members.get("__r" + name[2:])
        if name in members and type(reflected) is type(model) is type(int.__add__):
            members[name] = wrapper_like(<TypeObject *>cls, model, reflected)
    PyType_Modified(cls)
    return 0


cdef inline object inherited(type cls, str name):
    # The base's member, for a sibling that overrides it.
    return member_for(<TypeObject *>cls, vars(cls.__base__)[name])


cdef inline int make_sibling(type cls) except -1:
    cdef TypeObject *lineage = <TypeObject *>cls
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
