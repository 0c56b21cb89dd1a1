"""Type objects, and objects made without them. Checked on CPython 3.10 to 3.14.

Cython cannot declare a type of variable size, and its dispatch between __add__ and __radd__ costs
more than a small addition does. So our number types start as empty Cython classes, and their
sizes, slots and deallocators are then set directly.
"""
from cpython.object cimport PyObject


cdef extern from "objects.h":
    ctypedef struct PyNumberMethods:
        object (*nb_add)(object, object)
        object (*nb_subtract)(object, object)
        object (*nb_multiply)(object, object)
        object (*nb_remainder)(object, object)
        object (*nb_divmod)(object, object)
        object (*nb_floor_divide)(object, object)
        object (*nb_true_divide)(object, object)
        object (*nb_lshift)(object, object)
        object (*nb_rshift)(object, object)
        object (*nb_and)(object, object)
        object (*nb_or)(object, object)
        object (*nb_xor)(object, object)
        object (*nb_power)(object, object, object)
        object (*nb_negative)(object)
        object (*nb_positive)(object)
        object (*nb_absolute)(object)
        object (*nb_invert)(object)
        object (*nb_int)(object)
        object (*nb_index)(object)
        object (*nb_float)(object)
        int (*nb_bool)(object) noexcept

    ctypedef struct TypeObject "PyTypeObject":
        const char *tp_name
        Py_ssize_t tp_basicsize
        Py_ssize_t tp_itemsize
        unsigned long tp_flags
        TypeObject *tp_base
        PyObject *tp_bases
        PyObject *tp_mro
        PyObject *tp_dict
        PyNumberMethods *tp_as_number
        void *tp_as_sequence
        Py_hash_t (*tp_hash)(object) except -1
        object (*tp_richcompare)(object, object, int)
        object (*tp_new)(TypeObject *, object, PyObject *)
        object (*tp_vectorcall)(object, PyObject *const *, size_t, PyObject *)
        void (*tp_dealloc)(PyObject *) noexcept
        void (*tp_free)(void *) noexcept

    const unsigned long Py_TPFLAGS_HAVE_GC
    TypeObject *type_of "Py_TYPE"(object x)
    object steal "(PyObject *)"(void *reference)
    object PyType_GenericAlloc(TypeObject *cls, Py_ssize_t n)
    int PyType_Ready(TypeObject *cls) except -1
    PyObject *PyObject_Init(PyObject *memory, TypeObject *cls)
    void Py_SET_TYPE(PyObject *x, TypeObject *cls)
    Py_ssize_t Py_REFCNT(object x)

    # Whether no other reference, on any thread, can see x. It may say no when in doubt.
    bint is_unshared(PyObject *x)

    # Whether dead objects may be kept for reuse, and how one is brought back.
    const bint POOLING
    void revive(void *dead, TypeObject *cls)

    # Python makes __add__ and its like only as a type is readied, so they are copied from this one.
    TypeObject slot_model
    # A descriptor checks that an object is of the type that it was made for. These remake one for
    # another type; the second with the name and signature of `model`.
    object member_for(TypeObject *cls, object member)
    object wrapper_like(TypeObject *cls, object model, object of_slot)

    Py_ssize_t PyVectorcall_NARGS(size_t count_and_flags)
    object PyObject_Vectorcall(object function, PyObject *const *arguments, size_t count,
                               PyObject *names)
    object PyVectorcall_Call(object function, object arguments, PyObject *keywords)


cdef inline void publish(type cls, const char *name) noexcept:
    # Give an extension type its public dotted name, a literal, which pickles and messages then use.
    (<TypeObject *>cls).tp_name = name
