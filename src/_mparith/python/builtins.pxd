"""Calls and macros that Cython's `cpython` package lacks, or declares with other error handling."""
from cpython.object cimport PyObject
from libc.stdint cimport uint8_t


cdef extern from "Python.h":
    """
    #define put_character(text, index, character) \\
        PyUnicode_WRITE(PyUnicode_KIND(text), PyUnicode_DATA(text), index, character)
    """
    str PyUnicode_New(Py_ssize_t size, Py_UCS4 largest)
    uint8_t *PyUnicode_1BYTE_DATA(object text)
    bint PyUnicode_IS_ASCII(object text)
    Py_UCS4 PyUnicode_READ_CHAR(object text, Py_ssize_t index)
    Py_UCS4 PyUnicode_MAX_CHAR_VALUE(object text)
    void put_character(object text, Py_ssize_t index, Py_UCS4 character)

    object PyObject_Bytes(object x)
    Py_ssize_t PyNumber_AsSsize_t(object x, PyObject *clamp_if_null) except? -1
    PyObject *next_or_null "PyIter_Next"(PyObject *iterator) except? NULL
    PyObject *PyImport_GetModuleDict()
