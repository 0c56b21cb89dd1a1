/* What Cython cannot say: an object that ends in an array. layout.pxd gives the contracts. */
#pragma once
#include <Python.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    PyObject_VAR_HEAD /* ob_size is the capacity in limbs, as object.__sizeof__ expects */
    Py_ssize_t size;
    Py_hash_t hash;
    uint64_t limbs[];
} Number;

#define NUMBER_HEADER offsetof(Number, limbs)
