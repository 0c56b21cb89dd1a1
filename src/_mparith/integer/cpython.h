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

/* Reuse skips the bookkeeping that these builds do for each new object. */
#if defined(Py_GIL_DISABLED) || defined(Py_REF_DEBUG) || MPARITH_CHECKED
#define POOLING 0
#define revive(number, type) ((void)0)
#else
#define POOLING 1
#define revive(number, type) (Py_SET_TYPE(number, type), ((PyObject *)(number))->ob_refcnt = 1)
#endif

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

static inline PyObject *new_int(Py_ssize_t length, int negative) {
#if PY_VERSION_HEX >= 0x030E0000
    void *digits;
    PyLongWriter *writer = PyLongWriter_Create(negative, length, &digits);
    if (!writer) return NULL;
    ((digit *)digits)[length - 1] = 1; /* so that finishing trims nothing */
    return PyLongWriter_Finish(writer);
#else
    PyObject *x = (PyObject *)_PyLong_New(length);
    if (x && negative) negate_int(x);
    return x;
#endif
}

static inline PyObject *copy_wrapper(PyTypeObject *type, PyObject *wrapper) {
    PyWrapperDescrObject *source = (PyWrapperDescrObject *)wrapper;
    return PyDescr_NewWrapper(type, source->d_base, source->d_wrapped);
}
