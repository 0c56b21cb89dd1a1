/* ints.pxd gives the contracts. */
#pragma once
#include <Python.h>
#include <stdint.h>
#if PY_VERSION_HEX < 0x030B0000
#include <longintrepr.h>
#endif

#if PyLong_SHIFT != 30
#error "mparith needs a CPython whose int has 30-bit digits"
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
