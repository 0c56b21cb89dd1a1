/* Two DType classes, through NumPy's public DType API. Checked on NumPy 2.2 to 2.5.
 * Cython cannot declare a type whose metaclass is another's. dtypes.pxd gives the contracts. */
#pragma once
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#include <numpy/arrayobject.h>
#include <numpy/ufuncobject.h>

typedef struct {
    PyArray_Descr base;
    const void *format;
    PyObject *owner;
} OwnDescr;

#define format_in(descr) (((const OwnDescr *)(descr))->format)
#define owner_of(descr) (((const OwnDescr *)(descr))->owner)
#define is_own_class(cls) ((void *)(cls) == &own_classes[0] || (void *)(cls) == &own_classes[1])
#define is_own(descr) is_own_class(Py_TYPE(descr))
#define import_numpy() (PyArray_ImportNumPyAPI() < 0 ? -1 : PyUFunc_ImportUFuncAPI())

/* NumPy would give -1, with which einsum reads before its tables. It refuses a number as high as
 * its own StringDType's, and treats one above that as it does -1 everywhere else. */
#define OWN_TYPE_NUMBER (NPY_VSTRING + 1000)

static PyArray_DTypeMeta own_classes[2];

static void free_own_descr(PyObject *self) {
    Py_CLEAR(((OwnDescr *)self)->owner);
    PyArrayDescr_Type.tp_dealloc(self);
}

static PyObject *refuse_new(PyTypeObject *cls, PyObject *arguments, PyObject *keywords) {
    return PyErr_Format(PyExc_TypeError, "use wide() or residues() to make a %s", cls->tp_name);
}

static PyObject *own_repr(PyObject *self) { return PyObject_Repr(owner_of(self)); }
static PyObject *own_str(PyObject *self) { return PyObject_Str(owner_of(self)); }

static PyObject *ready_own_class(int index, const char *name, PyObject *members) {
    PyTypeObject *cls = (PyTypeObject *)&own_classes[index];
    *cls = (PyTypeObject){
        PyVarObject_HEAD_INIT(&PyArrayDTypeMeta_Type, 0)
        .tp_name = name, .tp_basicsize = sizeof(OwnDescr), .tp_base = &PyArrayDescr_Type,
        .tp_flags = Py_TPFLAGS_DEFAULT, .tp_new = refuse_new, .tp_dealloc = free_own_descr,
        .tp_repr = own_repr, .tp_str = own_str, .tp_dict = PyDict_Copy(members),
    };
    return !cls->tp_dict || PyType_Ready(cls) < 0 ? NULL : Py_NewRef(cls);
}

static PyObject *new_own_descr(int index, PyObject *owner, const void *format, npy_intp size) {
    PyObject *self = PyArrayDescr_Type.tp_new((PyTypeObject *)&own_classes[index], NULL, NULL);
    if (!self) return NULL;
    OwnDescr *descr = (OwnDescr *)self;
    descr->format = format;
    descr->owner = Py_NewRef(owner);
    descr->base.elsize = size;
    descr->base.alignment = 8;
    descr->base.type_num = OWN_TYPE_NUMBER;
    descr->base.type = "WR"[index];
    /* Libraries pass this kind on as it is, and Dask sends such a dtype by its pickle. */
    descr->base.kind = 'V';
    if (index) descr->base.flags |= NPY_NEEDS_INIT;
    return self;
}

/* Set directly, as the numbers of these slots differ among versions, and two have none. */
static void set_own_function(PyObject *descr, const char *name, void *function) {
    PyArray_ArrFuncs *table = PyDataType_GetArrFuncs((PyArray_Descr *)descr);
#define FIELD(field) if (!strcmp(name, #field)) table->field = function;
    FIELD(compare) FIELD(argmax) FIELD(argmin) FIELD(nonzero) FIELD(fill) FIELD(copyswap)
    FIELD(copyswapn)
    for (int kind = 0; kind < NPY_NSORTS; kind++) {
        if (!strcmp(name, "sort")) table->sort[kind] = function;
        if (!strcmp(name, "argsort")) table->argsort[kind] = function;
    }
#undef FIELD
}

static PyObject *read_string(PyObject *descr, const char *item) {
    npy_string_allocator *allocator =
        NpyString_acquire_allocator((PyArray_StringDTypeObject *)descr);
    npy_static_string text = {0, NULL};
    int missing = NpyString_load(allocator, (const npy_packed_static_string *)item, &text);
    PyObject *result = PyUnicode_FromStringAndSize(text.buf, missing ? 0 : text.size);
    NpyString_release_allocator(allocator);
    return result;
}

#define read_builtin_item(descr, item) \
    (((PyArray_Descr *)(descr))->type_num == NPY_VSTRING ? read_string(descr, item) \
     : PyArray_Scalar((void *)(item), (PyArray_Descr *)(descr), NULL))
#define write_builtin_item(descr, item, value) PyArray_Pack((PyArray_Descr *)(descr), item, value)
#define dtype_of_array(array) ((PyObject *)PyArray_DESCR((PyArrayObject *)(array)))
#define new_ufunc(name, inputs) \
    PyUFunc_FromFuncAndData(NULL, NULL, NULL, 0, inputs, 1, PyUFunc_None, name, "", 0)
#define weak_dtypes() PyTuple_Pack(3, &PyArray_PyLongDType, &PyArray_PyFloatDType, \
                                   &PyArray_PyComplexDType)
