"""NumPy arrays, without importing NumPy.

Its header's accessors only read fields that every version from 1.26 lays out alike, so they need
no `import_array`.
"""
from cpython.buffer cimport PyBUF_STRIDES, PyBuffer_Release, PyObject_GetBuffer
from cpython.dict cimport PyDict_GetItem
from cpython.object cimport PyObject

from _mparith.python.builtins cimport PyImport_GetModuleDict


cdef extern from "numpy/ndarraytypes.h":
    ctypedef struct ArrayObject "PyArrayObject"
    int PyArray_NDIM(ArrayObject *array)
    Py_ssize_t PyArray_DIM(ArrayObject *array, int axis)
    void *PyArray_DATA(ArrayObject *array)
    void *PyArray_DESCR(ArrayObject *array)
    bint PyArray_CHKFLAGS(ArrayObject *array, int flags)
    enum: NPY_ARRAY_CARRAY_RO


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


# These two check nothing, and so need an ndarray.

cdef inline Py_ssize_t vector_length(object array, object dtype) noexcept:
    # The length, if it is dense and has one dimension and this very dtype; else 0.
    cdef ArrayObject *fields = <ArrayObject *>array
    if (PyArray_NDIM(fields) != 1 or PyArray_DESCR(fields) != <void *>dtype
            or not PyArray_CHKFLAGS(fields, NPY_ARRAY_CARRAY_RO)):
        return 0
    return PyArray_DIM(fields, 0)


cdef inline char *vector_data(object array) noexcept:
    return <char *>PyArray_DATA(<ArrayObject *>array)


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
