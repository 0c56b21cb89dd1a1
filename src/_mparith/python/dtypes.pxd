"""NumPy's DType API. A module that cimports this calls `import_numpy` first, and needs NumPy 2.2.

A *descr* is what Python calls a dtype, and a *class* is its type. Arrays of either are declared as
pointers to PyObject; callbacks go into slots as `void *`.
"""
from cpython.object cimport PyObject


cdef extern from "dtypes.h" nogil:
    int import_numpy() except -1

    # Our classes are 0, for wide integers, and 1, for residues. They live in the one module that
    # calls `ready_own_class`, and only there do these four work. `owner` keeps `format` alive, and
    # gives the descr its repr and str.
    object ready_own_class(int index, const char *name, dict members)
    object new_own_descr(int index, object owner, const void *format, Py_ssize_t size)
    bint is_own(PyObject *descr)
    bint is_own_class(PyObject *cls)

    const void *format_in(PyObject *descr)
    PyObject *owner_of(PyObject *descr)
    # One of the functions that the whole class has in its PyArray_ArrFuncs.
    void set_own_function(object descr, const char *name, void *function)

    object read_builtin_item(PyObject *descr, const char *item)  # a missing string reads as ""
    int write_builtin_item(PyObject *descr, char *item, object value) except -1
    PyObject *dtype_of_array(void *array)
    object new_ufunc(const char *name, int inputs)  # with no loops; the name must stay alive
    tuple weak_dtypes()  # the classes of Python's int, float and complex

    # For a loop, which cannot know whether NumPy has kept the GIL.
    ctypedef enum PyGILState_STATE:
        PyGILState_LOCKED
    PyGILState_STATE PyGILState_Ensure()
    void PyGILState_Release(PyGILState_STATE state)

    ctypedef struct Descr "PyArray_Descr":
        char kind
        char type
        Py_ssize_t elsize

    ctypedef enum Casting "NPY_CASTING":
        NO_CAST "_NPY_ERROR_OCCURRED_IN_CAST"
        NPY_NO_CASTING
        NPY_SAFE_CASTING
        NPY_SAME_KIND_CASTING
        NPY_UNSAFE_CASTING

    ctypedef struct Slot "PyType_Slot":
        int slot
        void *pfunc

    ctypedef struct MethodSpec "PyArrayMethod_Spec":
        const char *name
        int nin
        int nout
        Casting casting
        int flags
        void *dtypes
        Slot *slots

    ctypedef struct ClassSpec "PyArrayDTypeMeta_Spec":
        void *typeobj
        int flags
        MethodSpec **casts
        Slot *slots
        void *baseclass

    ctypedef struct LoopContext "PyArrayMethod_Context":
        PyObject *caller
        const void *descriptors

    ctypedef struct AuxData "NpyAuxData":
        void (*free)(AuxData *data) noexcept
        AuxData *(*clone)(AuxData *data) noexcept

    enum:
        NPY_DT_PARAMETRIC, NPY_DT_NUMERIC
        NPY_DT_discover_descr_from_pyobject, NPY_DT_default_descr, NPY_DT_common_dtype
        NPY_DT_common_instance, NPY_DT_ensure_canonical, NPY_DT_setitem, NPY_DT_getitem
        NPY_DT_is_known_scalar_type "_NPY_DT_is_known_scalar_type"
        NPY_METH_resolve_descriptors, NPY_METH_get_loop, NPY_METH_get_reduction_initial
        NPY_METH_strided_loop, NPY_METH_contiguous_indexed_loop
        NPY_METH_REQUIRES_PYAPI, NPY_METH_NO_FLOATINGPOINT_ERRORS, NPY_METH_SUPPORTS_UNALIGNED
        NPY_METH_IS_REORDERABLE

    int define_class "PyArrayInitDTypeMeta_FromSpec"(void *cls, ClassSpec *spec) except -1
    int add_loop "PyUFunc_AddLoopFromSpec"(object ufunc, MethodSpec *spec) except -1
    int add_promoter "PyUFunc_AddPromoter"(object ufunc, tuple classes, object capsule) except -1


cdef inline PyObject *descr_at(const LoopContext *context, int i) noexcept nogil:
    return (<PyObject **>context.descriptors)[i]
