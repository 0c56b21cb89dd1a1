/* When a list comprehension cannot grow its list, Cython 3.3's helper drops the new item, and then
 * its caller drops it again. So give that helper one more reference. If Cython mends this without
 * renaming the helper, the item only leaks. */
#pragma once
#include <Python.h>

static inline int append_or_keep(PyObject *list, PyObject *item, int keep) {
    int result = PyList_Append(list, item);
    if (result < 0 && keep) Py_INCREF(item);
    return result;
}
#define PyList_Append(list, item) \
    append_or_keep(list, item, !strcmp(__func__, "__Pyx_ListComp_AppendAndDecref"))
