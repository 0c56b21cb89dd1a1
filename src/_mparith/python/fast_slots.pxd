"""Slots that jump straight to those of Integer or Rational for the commonest operands.

A method written in Cython would call them instead, to look at the result, and that costs a tenth
of a small addition. These tables are each module's own, so only one module may use them.
"""
from _mparith.python.types cimport TypeObject


cdef extern from "Python.h":
    """
    #define EACH_FAST_SLOT(DO, T) DO(T, nb_add) DO(T, nb_subtract) DO(T, nb_multiply) \\
        DO(T, nb_floor_divide) DO(T, nb_remainder) DO(T, nb_divmod) DO(T, nb_and) DO(T, nb_or) \\
        DO(T, nb_xor) DO(T, nb_rshift)
    #define ARE_PLAIN(a, b) \\
        (Py_TYPE(a) == Py_TYPE(b) || PyLong_CheckExact(b) || PyLong_CheckExact(a))
    #define DEFINE_SLOT(T, slot) static PyObject *T##_##slot(PyObject *a, PyObject *b) { \\
        return (ARE_PLAIN(a, b) ? T##_base.slot : T##_own.slot)(a, b); }
    #define SET_SLOT(T, slot) if (T##_base.slot) type->tp_as_number->slot = T##_##slot;
    #define DEFINE_FAST_SLOTS(T) \\
        static PyNumberMethods T##_base, T##_own; \\
        static richcmpfunc T##_base_order, T##_own_order; \\
        EACH_FAST_SLOT(DEFINE_SLOT, T) \\
        static PyObject *T##_order(PyObject *a, PyObject *b, int relation) { \\
            return (ARE_PLAIN(a, b) ? T##_base_order : T##_own_order)(a, b, relation); } \\
        static void speed_up_##T(PyTypeObject *type) { \\
            T##_base = *type->tp_base->tp_as_number, T##_own = *type->tp_as_number; \\
            T##_base_order = type->tp_base->tp_richcompare, T##_own_order = type->tp_richcompare; \\
            EACH_FAST_SLOT(SET_SLOT, T) \\
            type->tp_richcompare = T##_order, type->tp_hash = type->tp_base->tp_hash; }
    DEFINE_FAST_SLOTS(mpz)
    DEFINE_FAST_SLOTS(mpq)
    """
    void speed_up_mpz(TypeObject *cls)
    void speed_up_mpq(TypeObject *cls)
