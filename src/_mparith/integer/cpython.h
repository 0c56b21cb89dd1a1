/* What Cython cannot say: the layout of an Integer, and the parts of CPython that differ between
 * versions. layout.pxd gives the contracts. */
#pragma once
#include <Python.h>
#include <stddef.h>
#include <stdint.h>
#if PY_VERSION_HEX < 0x030B0000
#include <longintrepr.h>
#endif

#if PyLong_SHIFT != 30
#error "mparith needs a CPython whose int has 30-bit digits"
#endif

typedef struct {
    PyObject_VAR_HEAD /* ob_size is the capacity in limbs, as object.__sizeof__ expects */
    Py_ssize_t size;
    Py_hash_t hash;
    uint64_t limbs[];
} Number;

#define NUMBER_HEADER offsetof(Number, limbs)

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
static inline void revive(Number *number, PyTypeObject *type) {
    Py_SET_TYPE(number, type);
    if (MAYBE_TRACED) _Py_NewReference((PyObject *)number);
    else ((PyObject *)number)->ob_refcnt = 1;
}

#if PY_VERSION_HEX >= 0x030C0000
#define INT_TAG(x) (((PyLongObject *)(x))->long_value.lv_tag)
#define int_digits(x) (((PyLongObject *)(x))->long_value.ob_digit)
#define int_length(x) ((Py_ssize_t)(INT_TAG(x) >> 3))
#define int_negative(x) ((INT_TAG(x) & 3) == 2)
#define negate_int(x) (INT_TAG(x) |= 2)
#else
#define int_digits(x) (((PyLongObject *)(x))->ob_digit)
#define int_length(x) Py_ABS(Py_SIZE(x))
#define int_negative(x) (Py_SIZE(x) < 0)
#define negate_int(x) Py_SET_SIZE(x, -Py_SIZE(x))
#endif

#if PY_VERSION_HEX >= 0x030E0000
typedef PyLongWriter IntDraft;
#define start_int(length, negative, digits) PyLongWriter_Create(negative, length, (void **)(digits))
#define finish_int PyLongWriter_Finish
#define discard_int PyLongWriter_Discard
#else
typedef PyLongObject IntDraft;
static inline IntDraft *start_int(Py_ssize_t length, int negative, uint32_t **digits) {
    PyLongObject *x = _PyLong_New(length);
    if (!x) return NULL;
    if (negative) negate_int(x);
    *digits = int_digits(x);
    return x;
}
#define finish_int(draft) ((PyObject *)(draft))
#define discard_int(draft) Py_DECREF(draft)
#endif

static inline PyObject *copy_wrapper(PyTypeObject *type, PyObject *wrapper) {
    PyWrapperDescrObject *source = (PyWrapperDescrObject *)wrapper;
    return PyDescr_NewWrapper(type, source->d_base, source->d_wrapped);
}
