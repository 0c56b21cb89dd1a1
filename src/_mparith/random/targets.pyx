"""Importing this imports NumPy."""
cimport cython
from cpython.long cimport PyLong_FromLongLong
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF, Py_XDECREF
from cpython.sequence cimport PySequence_Fast_ITEMS
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

import numpy as np

from _mparith.bits.contract cimport likely, stay_scalar
from _mparith.bits.word cimport add64, sub64
from _mparith.integer cimport Operand, as_number, from_view, length, read_index, to_int, view_of
from _mparith.limbs cimport (
    LOCAL_SCRATCH, OK, Context, bit_length, close_context, compare_n, negate, never_interrupted,
    open_context, remainder, trimmed,
)
from _mparith.python cimport copy_bytes
from _mparith.python.ndarray cimport vector_data
from _mparith.random cimport KEEP_GIL, charge, close_feed


cdef enum:
    RESIDUE_LIMBS = 257  # of the longest modulus
    SPARE_BITS = 8  # so that the dtype that is named holds the draws that follow, too

ctypedef fused Narrow:
    uint8_t
    uint16_t
    uint32_t

cdef object INT64 = np.dtype(np.int64), OBJECT = np.dtype(object)

# The least and the greatest value of each dtype. Native byte order only.
cdef dict LIMITS = {
    np.dtype(code): (int(np.iinfo(code).min), int(np.iinfo(code).max))
    for code in np.typecodes["AllInteger"]
} | {np.dtype(bool): (0, 1), OBJECT: None}


cdef bint is_ours(object dtype) except -1:
    return dtype.kind == "V" and hasattr(dtype, "modulus")


cdef object integer_dtype(object dtype):
    dtype = INT64 if dtype is None else np.dtype(dtype)
    if not is_ours(dtype) and dtype not in LIMITS:
        raise TypeError(f"draws need a native integer, bool, object or mparith dtype, not {dtype}")
    return OBJECT if dtype.kind == "O" else dtype


cdef tuple limits_of(object dtype):
    if not is_ours(dtype):
        return LIMITS[dtype]
    if dtype.modulus is not None:
        return None
    count = <object>1 << dtype.bits
    return (-count // 2, count // 2 - 1) if dtype.signed else (0, count - 1)


cdef str dtype_for(object bits):
    if bits < 64:
        return "numpy.int64"
    if bits < 512:
        return f"mparith.arrays.int{128 if bits < 128 else 256 if bits < 256 else 512}"
    return f"mparith.arrays.wide({bits // 64 * 64 + 64})" if bits < 16384 else "object"


cdef bytearray packed(tuple numbers, Py_ssize_t n):
    data = bytearray(8 * n * len(numbers))
    cdef limb *z = <limb *><char *>data
    cdef Operand x
    for number in numbers:
        _keep_alive = read_index(number, &x)
        copy_bytes(z, x.view.limbs, 8 * min(length(x.view), n))
        if x.view.size < 0:
            negate(z, z, n)
        z += n
    return data


cdef inline void narrow(Narrow *target, const limb *values, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        target[i] = <Narrow>values[i]


cdef void store(char *target, int size, const limb *values, Py_ssize_t n) noexcept nogil:
    if size == 1:
        narrow(<uint8_t *>target, values, n)
    elif size == 2:
        narrow(<uint16_t *>target, values, n)
    elif size == 4:
        narrow(<uint32_t *>target, values, n)
    else:
        memcpy(target, values, 8 * n)


cdef int refuse(Target target, Feed *feed, int64_t bits) except -1 nogil:
    close_feed(feed)
    with gil:
        wider = dtype_for(bits + (0 if bits < 64 and target.size < 8 else SPARE_BITS))
        advice = f"dtype={wider}" + ("" if wider == "object" else " or dtype=object")
        sign = " and a sign" if not target.is_signed and bits <= 8 * target.size else ""
        raise OverflowError(f"a draw of {bits} bits{sign} does not fit {target.dtype}; "
                            f"use {advice}")


cdef inline void replace(char *slot, object value) noexcept:
    cdef PyObject *old = (<PyObject **>slot)[0]
    Py_INCREF(value)
    (<PyObject **>slot)[0] = <PyObject *>value
    Py_XDECREF(old)


cdef int put_residue(Target target, Feed *feed, limb *z, limb *value, Py_ssize_t n,
                     bint negative) except -1 nogil:
    # `value` is a trimmed magnitude.
    cdef const limb *m = target.divisor.limbs
    cdef Py_ssize_t mn = target.divisor.size, i
    cdef limb scratch[LOCAL_SCRATCH]
    cdef limb rest[RESIDUE_LIMBS]
    cdef limb borrow = 0, x, difference
    cdef Context context
    cdef bint failed
    if n > mn or n == mn and compare_n(value, m, n) >= 0:
        charge(feed, n * mn)
        open_context(&context, scratch, LOCAL_SCRATCH, never_interrupted)
        failed = remainder(&context, rest, value, n, m, mn) != OK
        close_context(&context)
        if failed:
            close_feed(feed)
            with gil:
                raise MemoryError("no memory to reduce a draw")
        value, n = rest, trimmed(rest, mn)
    cdef limb sign = -<limb>(negative & (n != 0))
    for i in range(target.size >> 3):
        x = value[i] if i < n else 0
        difference, borrow = sub64(m[i], x, borrow)
        z[i] = x ^ (x ^ difference) & sign
    return 0


@cython.final
cdef class Target:
    def __cinit__(self, array: object):
        self.array = array
        if type(array) is list:
            self.form, self.size, self.data = OBJECTS, 8, <char *>PySequence_Fast_ITEMS(array)
            return
        dtype = self.dtype = array.dtype
        self.data, self.size = vector_data(array), array.itemsize
        if dtype.kind == "O":
            self.form = OBJECTS
        elif not is_ours(dtype):
            self.form, self.is_signed = NATIVE, dtype.kind == "i"
            self.bits = 1 if dtype.kind == "b" else 8 * self.size - self.is_signed
        elif dtype.modulus is None:
            self.form, self.is_signed = WIDE, dtype.signed
        else:
            self.form, self.modulus = RESIDUES, as_number(dtype.modulus)
            self.divisor = view_of(self.modulus)

    cdef Py_ssize_t job(self, Py_ssize_t steps) noexcept:
        return KEEP_GIL if self.form == OBJECTS else steps

    cdef int put_words(self, Feed *feed, Py_ssize_t index, const int64_t *values,
                       Py_ssize_t count) except -1 nogil:
        cdef char *place = self.data + index * self.size
        cdef int64_t seen = 0, signs = -<int64_t>self.is_signed
        cdef limb value
        cdef Py_ssize_t i
        if self.form == NATIVE:
            for i in range(count if self.bits != 63 else 0):
                seen |= values[i] ^ values[i] >> 63 & signs
            if not seen >> min(self.bits, 63):
                store(place, self.size, <const limb *>values, count)
                return 0
        elif self.form == OBJECTS and not self.kind:
            charge(feed, 16 * count)
            with gil:
                for i in range(count):
                    replace(place + 8 * i, PyLong_FromLongLong(values[i]))
            return 0
        for i in range(count):
            value = values[i]
            self.put(feed, index + i, &value, 1)
        return 0

    cdef int put(self, Feed *feed, Py_ssize_t index, limb *value, Py_ssize_t n) except -1 nogil:
        cdef char *place = self.data + index * self.size
        cdef limb sign = -(value[n - 1] >> 63), excess = 0 if self.is_signed else sign, carry
        cdef Py_ssize_t limbs = (self.size + 7) >> 3, i
        charge(feed, 8 + n + limbs)
        if self.form == WIDE or self.form == NATIVE:
            for i in range(limbs, n):
                excess |= value[i] ^ sign
            if self.form == NATIVE:
                excess |= (value[0] ^ sign) >> 1 >> (self.bits - 1)
            elif self.is_signed and n >= limbs:
                excess |= (value[limbs - 1] ^ sign) >> 63
            if likely(not excess):
                if self.form == NATIVE:
                    store(place, self.size, value, 1)
                    return 0
                for i in range(limbs):
                    (<limb *>place)[i] = value[i] if i < n else sign
                    stay_scalar()
                return 0
        carry = sign & 1
        for i in range(n if sign else 0):
            value[i], carry = add64(value[i] ^ sign, carry, 0)
        n = trimmed(value, n)
        if self.form == RESIDUES:
            return put_residue(self, feed, <limb *>place, value, n, sign != 0)
        if self.form != OBJECTS:
            return refuse(self, feed, bit_length(value, n))
        cdef View view = View(value, -n if sign else n)
        with gil:
            replace(place, from_view(self.kind, view) if self.kind else to_int(view))
        return 0

    cdef int put_sums(self, Feed *feed, Py_ssize_t index, const limb *values, Py_ssize_t count,
                      limb *base, Py_ssize_t n) except -1 nogil:
        cdef Py_ssize_t i, j
        cdef limb carry
        for i in range(count):
            carry = values[i]
            for j in range(n):
                base[n + j], carry = add64(base[j], carry, 0)
            self.put(feed, index + i, base + n, n)
        return 0

    cdef int put_object(self, Feed *feed, Py_ssize_t index, object value) except -1:
        cdef Py_ssize_t n = value.bit_length() // 64 + 1
        limbs = packed((value,), n)
        self.put(feed, index, <limb *><char *>limbs, n)
        return close_feed(feed)
