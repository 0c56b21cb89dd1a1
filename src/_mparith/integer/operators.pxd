from cpython.object cimport PyObject


cdef extern from "Python.h":
    ctypedef struct PyNumberMethods:
        object (*nb_add)(object, object)
        object (*nb_subtract)(object, object)
        object (*nb_multiply)(object, object)
        object (*nb_remainder)(object, object)
        object (*nb_divmod)(object, object)
        object (*nb_floor_divide)(object, object)
        object (*nb_true_divide)(object, object)
        object (*nb_lshift)(object, object)
        object (*nb_rshift)(object, object)
        object (*nb_and)(object, object)
        object (*nb_or)(object, object)
        object (*nb_xor)(object, object)
        object (*nb_power)(object, object, object)
        object (*nb_negative)(object)
        object (*nb_positive)(object)
        object (*nb_absolute)(object)
        object (*nb_invert)(object)
        object (*nb_int)(object)
        object (*nb_index)(object)
        object (*nb_float)(object)
        int (*nb_bool)(object) noexcept

    ctypedef struct Slots "PyTypeObject":
        PyNumberMethods *tp_as_number
        Py_hash_t (*tp_hash)(object) except -1
        object (*tp_richcompare)(object, object, int)
        object (*tp_new)(Slots *, object, PyObject *)
        object (*tp_vectorcall)(object, PyObject *const *, size_t, PyObject *)

# Set the slots of Python's number protocol, comparison and hashing.
cdef void set_operators(Slots *slots) noexcept
