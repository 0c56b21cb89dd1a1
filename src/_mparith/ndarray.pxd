"""NumPy arrays, without NumPy's headers and without importing it."""
from cpython.buffer cimport PyBUF_STRIDES, PyBuffer_Release, PyObject_GetBuffer
from cpython.dict cimport PyDict_GetItem
from cpython.object cimport PyObject


cdef extern from "Python.h":
    PyObject *PyImport_GetModuleDict()


cdef inline bint is_array(object x) except -1:
    cdef PyObject *numpy = PyDict_GetItem(<object>PyImport_GetModuleDict(), "numpy")
    return numpy != NULL and isinstance(x, getattr(<object>numpy, "ndarray", ()))


cdef inline char *data_of(object array) except? NULL:
    # The address of the first element, valid for as long as the array is.
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_STRIDES)
    cdef char *data = <char *>view.buf
    PyBuffer_Release(&view)
    return data


cdef inline bint is_dense(object array) except -1:
    # Whether the elements are aligned, and side by side in C order.
    flags = array.flags
    return flags.c_contiguous and flags.aligned


cdef inline object checked_out(object out, object dtype):
    # A view of our own on `out`, which must be a writable array, of `dtype` unless that is None.
    # A subclass may misreport its shape, and other code may change an array's dtype in place.
    if not is_array(out):
        raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
    ndarray = (<object>PyImport_GetModuleDict())["numpy"].ndarray
    out = ndarray.view(out, type=ndarray)
    if dtype is not None and out.dtype != dtype:
        raise TypeError(f"out has dtype {out.dtype}, but the result has {dtype}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    return out
