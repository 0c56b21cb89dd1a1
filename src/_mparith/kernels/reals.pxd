"""Vectors of LANES doubles. As in `lanes`, give an operator two vectors.

A `vreal *` must be aligned to a vector.
"""
from libc.stdint cimport uint8_t

from _mparith.kernels.lanes cimport vword


cdef extern from "reals.h" nogil:
    ctypedef double vreal

    vword bits_of(vreal value)
    vreal real_of(vword bits)
    vreal splat_real(double value)
    vreal where_negative(vreal x, vreal y)  # y where x < 0, else 0

    const bint FUSED  # whether these three round only once
    vreal mul_add_real(vreal a, vreal b, vreal c)  # a * b + c
    vreal mul_sub_real(vreal a, vreal b, vreal c)  # a * b - c
    vreal sub_mul_real(vreal a, vreal b, vreal c)  # c - a * b

    # a * b - c * d exactly, without fusing. Needs all five to be integers below 2**53.
    vreal small_difference(vreal a, vreal b, vreal c, vreal d)

    void transpose(vreal *rows)  # LANES of them

    # Eight fields of `bits` <= 24 bits, into every other vector of `target`. Each is taken as
    # signed, plus the bit just below it. Reads from source[-1] to source[27].
    ctypedef struct FieldReader:
        pass
    FieldReader field_reader(int bits)
    void read_balanced(vreal *target, const uint8_t *source, const FieldReader *reader)

    # Round to nearest in between, whatever mode the thread was in. The compiler may move
    # arithmetic across these, but not a call into another module.
    ctypedef unsigned FloatMode
    FloatMode enter_standard_mode()
    void leave_standard_mode(FloatMode saved)
