"""The word primitives for NumPy arrays. Importing this imports NumPy.

Each operand becomes a dense array of words in the result's shape, or stays one integer, which the
kernel sees as a block of copies.
"""
from cpython.number cimport PyNumber_Index
from cpython.object cimport PyObject

import numpy as np

from _mparith.ndarray cimport checked_out, data_of, is_dense
from _mparith.bits.word cimport LIMB_MAX, limb
from _mparith.kernels.select cimport lanewise_table
from _mparith.kernels.words cimport ADD, DIV, MUL, REM, SUB, Primitive, WordKernels
from _mparith.pauses cimport HAS_GIL, pause


cdef struct ArrayFields:
    # The start of an ndarray, which is part of NumPy's binary interface.
    PyObject header
    char *data
    int ndim
    Py_ssize_t *shape
    Py_ssize_t *strides
    PyObject *base
    PyObject *dtype
    int flags

cdef enum:
    DENSE = 0x101  # the flags for contiguous and aligned
    BLOCK_LIMBS = 512
    BLOCKS_BETWEEN_PAUSES = 256

cdef WordKernels kernels = (<WordKernels *>lanewise_table("words"))[0]

cdef object ndarray = np.ndarray, empty = np.empty, NO_CARRY = 0
cdef limb zeros[BLOCK_LIMBS]
cdef dict WORD_TYPES = {8 * size: np.dtype(f"u{size}") for size in (1, 2, 4, 8)}
cdef dict OPERAND_NAMES = {
    ADD: ("x", "y", "carry"),
    SUB: ("x", "y", "borrow"),
    MUL: ("x", "y"),
    DIV: ("hi", "lo", "y"),
    REM: ("hi", "lo", "y"),
}


cdef object out_of_range(str name, int width):
    if name in ("carry", "borrow"):
        return ValueError(f"{name} must be 0 or 1")
    return OverflowError(f"{name} does not fit an unsigned {width}-bit word")


cdef object as_words(object value, object dtype, int width, str name):
    # An int or a plain array of `dtype`. Carries already of that type are left for later to check.
    if type(value) is ndarray and value.dtype is dtype:
        return value.view()  # whose dtype no other code can change
    cdef limb greatest = 1 if name in ("carry", "borrow") else LIMB_MAX >> (64 - width)
    if not isinstance(value, ndarray):
        least = most = value = PyNumber_Index(value)
    else:
        if hasattr(value, "mask"):
            raise TypeError(f"{name} is a masked array, and the results would lose its mask")
        value = np.asarray(value)
        if value.dtype.kind == "O":
            value = np.array([PyNumber_Index(x) for x in value.flat], object).reshape(value.shape)
        elif value.dtype.kind not in "biu":
            raise TypeError(f"{name} must hold integers, not {value.dtype}")
        least, most = (int(value.min()), int(value.max())) if value.size else (0, 0)
    if least < 0 or most > greatest:
        raise out_of_range(name, width)
    return value if type(value) is int else value.astype(dtype)


cdef int check_division(Primitive primitive, list operands, int width) except -1:
    hi, y = np.asarray(operands[0], WORD_TYPES[width]), np.asarray(operands[2], WORD_TYPES[width])
    if not y.all():
        raise ZeroDivisionError("division by zero")
    if primitive == DIV and (hi >= y).any():
        raise OverflowError(f"the quotient does not fit a {width}-bit word: hi must be below y")
    return 0


cdef tuple checked_targets(Primitive primitive, object out, object dtype):
    if not isinstance(out, tuple) or len(out) != (1 if primitive == REM else 2):
        form = "an array" if primitive == REM else "a tuple of two arrays"
        raise TypeError(f"out must be {form}")
    out = tuple([checked_out(target, dtype) for target in out])
    if primitive != REM:
        if out[0].shape != out[1].shape:
            raise ValueError(f"the arrays in out have shapes {out[0].shape} and {out[1].shape}")
        if np.shares_memory(out[0], out[1]):
            raise ValueError("the arrays in out overlap")
    return out


cdef tuple common_shape(list operands, tuple targets):
    shape = targets[0].shape if targets else None
    for operand in operands:
        if type(operand) is not int and (own := operand.shape) != shape:
            shape = own if shape is None else np.broadcast_shapes(shape, own)
    if targets and shape != targets[0].shape:
        raise ValueError(f"out has shape {targets[0].shape}, but the result has {shape}")
    return shape


cdef object spread(object operand, tuple shape, list results, bint may_overlap):
    if operand.shape != shape or not is_dense(operand):
        return np.broadcast_to(operand, shape).copy()
    if may_overlap:
        for result in results:
            if data_of(result) != data_of(operand) and np.may_share_memory(result, operand):
                return operand.copy()
    return operand


cdef limb sweep(Primitive primitive, int size, list results, list operands,
                Py_ssize_t n) except? 2:
    cdef limb copies[3][BLOCK_LIMBS]
    cdef const void *inputs[3]
    cdef void *outputs[2]
    cdef Py_ssize_t steps[3]
    cdef Py_ssize_t block = 8 * BLOCK_LIMBS // size, i, j, blocks = 0
    cdef limb pattern, carries = 0
    for i in range(3):
        operand = operands[min(i, len(operands) - 1)]
        if type(operand) is int:
            pattern = <limb>operand * (LIMB_MAX // (LIMB_MAX >> (64 - 8 * size)))
            for j in range(min(n, <Py_ssize_t>BLOCK_LIMBS)):
                copies[i][j] = pattern
            inputs[i], steps[i] = copies[i], 0
        else:
            inputs[i], steps[i] = data_of(operand), 8 * BLOCK_LIMBS
    outputs[0], outputs[1] = data_of(results[0]), data_of(results[len(results) - 1])
    while n > 0:
        carries |= kernels.run(primitive, size, outputs, inputs, min(n, block))
        for i in range(3):
            inputs[i] = <const char *>inputs[i] + steps[i]
        for i in range(2):
            outputs[i] = <char *>outputs[i] + 8 * BLOCK_LIMBS
        n, blocks = n - block, blocks + 1
        if blocks % BLOCKS_BETWEEN_PAUSES == 0:
            pause()
    return carries


cdef inline ArrayFields *fields_of(object array) noexcept:
    return <ArrayFields *><PyObject *>array


cdef Py_ssize_t plain_length(tuple values, object dtype) noexcept:
    # The length, if all are dense vectors of this dtype and of one length, but for a carry of 0.
    cdef Py_ssize_t i, n = 0
    cdef ArrayFields *array
    for i in range(len(values) - (len(values) == 3 and values[2] is NO_CARRY)):
        array = fields_of(values[i])
        if (type(values[i]) is not ndarray or array.dtype != <PyObject *>dtype or array.ndim != 1
                or array.flags & DENSE != DENSE or i and array.shape[0] != n):
            return 0
        n = array.shape[0]
    return n


cdef object apply_plainly(Primitive primitive, int size, tuple values, object dtype):
    # The common case of a short vector, where NumPy's attributes would cost more than the work.
    # Gives None for any other. No Python code may run between the last check and the kernel.
    cdef Py_ssize_t i, done, block = 8 * BLOCK_LIMBS // size, n = plain_length(values, dtype)
    if not 0 < n <= block * BLOCKS_BETWEEN_PAUSES:
        return None
    both = empty((2, n), dtype)
    cdef const void *inputs[3]
    cdef void *outputs[2]
    cdef limb carries = 0
    if plain_length(values, dtype) != n:
        return None
    for done in range(0, n * size, 8 * BLOCK_LIMBS):
        for i in range(3):
            inputs[i] = (fields_of(values[i]).data + done
                         if i < len(values) and values[i] is not NO_CARRY else <char *>zeros)
        outputs[0] = fields_of(both).data + done
        outputs[1] = <char *>outputs[0] + n * size
        carries |= kernels.run(primitive, size, outputs, inputs, min(n - done // size, block))
    return None if carries > 1 else (both[0], both[1])


def apply(Primitive primitive, int width, tuple values, out: object) -> object:
    """Apply a primitive to arrays and integers. Unless `out` is given, one value is an array."""
    dtype = WORD_TYPES[width]
    if HAS_GIL and out is None and primitive in (ADD, SUB, MUL):
        if (pair := apply_plainly(primitive, width // 8, values, dtype)) is not None:
            return pair
    cdef tuple names = OPERAND_NAMES[primitive]
    cdef list operands = [as_words(values[i], dtype, width, names[i]) for i in range(len(names))]
    if isinstance(out, tuple):
        out = tuple(out)
    elif primitive == REM and out is not None:
        out = (out,)
    cdef tuple targets = () if out is None else checked_targets(primitive, out, dtype)
    cdef tuple shape = common_shape(operands, targets)
    if primitive == DIV or primitive == REM:
        check_division(primitive, operands, width)
    elif primitive != MUL and type(operands[2]) is not int and (targets or 0 in shape):
        # The kernel finds bad carries for free, but only as it writes.
        if operands[2].max(initial=0) > 1:
            raise out_of_range(names[2], width)

    cdef list results
    if targets:
        results = [target if is_dense(target) else empty(shape, dtype) for target in targets]
    elif primitive == REM:
        results = [empty(shape, dtype)]
    else:
        # When two large blocks are freed together, malloc returns them to the system, and the next
        # call spends ten times as long on page faults as on arithmetic. It keeps one block.
        both = empty((2,) + shape, dtype)
        results = [both[0, ...], both[1, ...]]
    operands = [x if type(x) is int else spread(x, shape, results, targets) for x in operands]
    if sweep(primitive, width // 8, results, operands, results[0].size) > 1:
        raise out_of_range(names[2], width)
    for i in range(len(targets)):
        if results[i] is not targets[i]:
            np.copyto(targets[i], results[i])
        results[i] = out[i]
    return results[0] if primitive == REM else tuple(results)
