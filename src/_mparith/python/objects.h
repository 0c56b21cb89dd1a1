/* types.pxd gives the contracts. */
#pragma once
#include <Python.h>

/* These builds do bookkeeping for each new object that reuse would upset. */
#if defined(Py_GIL_DISABLED) || defined(Py_REF_DEBUG) || MPARITH_CHECKED
#define POOLING 0
#else
#define POOLING 1
#endif

/* As in CPython's own free lists, _Py_NewReference tells tracemalloc and PyRefTracer. Before 3.12
 * it has only the first to tell, whose flag is exported, and that spares the call. */
#if PY_VERSION_HEX < 0x030C0000
extern struct { int initialized, tracing; } _Py_tracemalloc_config;
#define MAYBE_TRACED __builtin_expect(_Py_tracemalloc_config.tracing, 0)
#else
#define MAYBE_TRACED 1
#endif
static inline void revive(void *dead, PyTypeObject *type) {
    Py_SET_TYPE((PyObject *)dead, type);
    if (MAYBE_TRACED) _Py_NewReference((PyObject *)dead);
    else Py_SET_REFCNT((PyObject *)dead, 1);
}

#if !defined(Py_GIL_DISABLED)
#define is_unshared(x) (Py_REFCNT(x) == 1)
#elif PY_VERSION_HEX >= 0x030E0000
#define is_unshared PyUnstable_Object_IsUniquelyReferenced
#else
#define is_unshared(x) 0
#endif

static PyTypeObject slot_model __attribute__((unused)) = {
    PyVarObject_HEAD_INIT(NULL, 0) "slots", sizeof(PyObject)};

static inline PyObject *wrapper_like(PyTypeObject *type, PyObject *model, PyObject *of_slot) {
    return PyDescr_NewWrapper(type, ((PyWrapperDescrObject *)model)->d_base,
                              ((PyWrapperDescrObject *)of_slot)->d_wrapped);
}

static inline PyObject *member_for(PyTypeObject *type, PyObject *member) {
    if (Py_IS_TYPE(member, &PyWrapperDescr_Type)) return wrapper_like(type, member, member);
    if (Py_IS_TYPE(member, &PyMethodDescr_Type))
        return PyDescr_NewMethod(type, ((PyMethodDescrObject *)member)->d_method);
    if (Py_IS_TYPE(member, &PyClassMethodDescr_Type))
        return PyDescr_NewClassMethod(type, ((PyMethodDescrObject *)member)->d_method);
    if (Py_IS_TYPE(member, &PyGetSetDescr_Type))
        return PyDescr_NewGetSet(type, ((PyGetSetDescrObject *)member)->d_getset);
    return Py_NewRef(member);
}
