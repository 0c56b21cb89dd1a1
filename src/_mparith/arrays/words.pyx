"""The word primitives for NumPy arrays. Importing this imports NumPy.

Each operand becomes a dense array of words in the result's shape, or stays one integer, which the
kernel sees as a block of copies.
"""
from cpython.number cimport PyNumber_Index

import numpy as np

from _mparith.arrays.parts import PART_OBJECTS, copy_into, parts

from _mparith.bits.word cimport LIMB_MAX, limb
from _mparith.kernels cimport lanewise_table
from _mparith.kernels.words cimport ADD, DIV, MUL, REM, SUB, Primitive, WordKernels
from _mparith.python cimport next_piece
from _mparith.python.ndarray cimport checked_out, data_of, is_dense, vector_data, vector_length
from _mparith.python.threads cimport HAS_GIL


cdef enum:
    BLOCK_LIMBS = 512
    LONG_SWEEP = 1 << 18  # bytes of an operand, from which the GIL is released
    BYTES_BETWEEN_PAUSES = 1 << 23

cdef struct Sweep:
    Primitive primitive
    int size
    void *outputs[2]
    const void *inputs[3]
    Py_ssize_t steps[3]  # from one block of an input to the next: 0 for a block of copies
    limb carries  # the OR of those passed in

cdef WordKernels kernels = (<WordKernels *>lanewise_table("words"))[0]

cdef object ndarray = np.ndarray, empty = np.empty, NO_CARRY = 0
cdef Py_ssize_t SMALL = PART_OBJECTS  # elements, which are always one part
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
        value = PyNumber_Index(value)
        if not 0 <= value <= greatest:
            raise out_of_range(name, width)
        return value
    if hasattr(value, "mask"):
        raise TypeError(f"{name} is a masked array, and the results would lose its mask")
    value = np.asarray(value)
    if value.dtype.kind not in "biuO" and value.dtype.char != "W":
        raise TypeError(f"{name} must hold integers, not {value.dtype}")
    words = empty(value.shape, dtype)
    for there, here in ((words, value),) if value.size <= SMALL else parts(words, value):
        if here.dtype.kind == "O":
            here = np.array([PyNumber_Index(x) for x in here.flat], object).reshape(here.shape)
        if here.size and (int(here.min()) < 0 or int(here.max()) > greatest):
            raise out_of_range(name, width)
        there[...] = here
    return words


cdef object greatest_in(object words):
    if words.size <= SMALL:
        return words.max(initial=0)
    return max([part.max() for part, in parts(words)])


cdef int check_division(Primitive primitive, list operands, int width) except -1:
    hi, y = np.asarray(operands[0], WORD_TYPES[width]), np.asarray(operands[2], WORD_TYPES[width])
    cdef bint is_small = (hi.size if hi.shape == y.shape else hi.size * y.size) <= SMALL
    for divisors, in ((y,),) if y.size <= SMALL else parts(y):
        if not divisors.all():
            raise ZeroDivisionError("division by zero")
    if primitive == DIV:
        for highs, divisors in ((hi, y),) if is_small else parts(hi, y):
            if (highs >= divisors).any():
                raise OverflowError(
                    f"the quotient does not fit a {width}-bit word: hi must be below y"
                )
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
        return copy_into(empty(shape, operand.dtype), operand)
    if may_overlap:
        for result in results:
            if data_of(result) != data_of(operand) and np.may_share_memory(result, operand):
                return copy_into(empty(shape, operand.dtype), operand)
    return operand


cdef inline void run_blocks(Sweep *job, Py_ssize_t n) noexcept nogil:
    # Do the next n elements, which are whole blocks unless they are the last.
    cdef Py_ssize_t block = 8 * BLOCK_LIMBS // job.size, i
    while n > 0:
        job.carries |= kernels.run(job.primitive, job.size, job.outputs, job.inputs, min(n, block))
        for i in range(3):
            job.inputs[i] = <const char *>job.inputs[i] + job.steps[i]
        for i in range(2):
            job.outputs[i] = <char *>job.outputs[i] + 8 * BLOCK_LIMBS
        n -= block


cdef int run(Sweep *job, Py_ssize_t n) except -1:
    cdef Py_ssize_t count
    while n * job.size >= LONG_SWEEP:
        count = next_piece(n, BYTES_BETWEEN_PAUSES // job.size)
        with nogil:
            run_blocks(job, count)
        n -= count
    run_blocks(job, n)
    return 0


cdef limb sweep(Primitive primitive, int size, list results, list operands,
                Py_ssize_t n) except? 2:
    cdef limb copies[3][BLOCK_LIMBS]
    cdef Py_ssize_t i, j
    cdef limb pattern
    cdef Sweep job
    job.primitive, job.size, job.carries = primitive, size, 0
    for i in range(3):
        operand = operands[min(i, len(operands) - 1)]
        if type(operand) is int:
            pattern = <limb>operand * (LIMB_MAX // (LIMB_MAX >> (64 - 8 * size)))
            for j in range(min(n, <Py_ssize_t>BLOCK_LIMBS)):
                copies[i][j] = pattern
            job.inputs[i], job.steps[i] = copies[i], 0
        else:
            job.inputs[i], job.steps[i] = data_of(operand), 8 * BLOCK_LIMBS
    job.outputs[0], job.outputs[1] = data_of(results[0]), data_of(results[len(results) - 1])
    run(&job, n)
    return job.carries


cdef Py_ssize_t plain_length(tuple values, object dtype) except -1:
    # The length, if all are dense vectors of this dtype and of one length, but for a carry of 0.
    cdef Py_ssize_t i, n = 0, length
    for i in range(len(values) - (len(values) == 3 and values[2] is NO_CARRY)):
        length = vector_length(values[i], dtype) if type(values[i]) is ndarray else 0
        if not length or i and length != n:
            return 0
        n = length
    return n


cdef object apply_plainly(Primitive primitive, int size, tuple values, object dtype):
    # The common case of a short vector, where NumPy's attributes would cost more than the work.
    # Gives None for any other. No Python code may run between the last check and the kernel.
    cdef Py_ssize_t i, n = plain_length(values, dtype)
    if not 0 < n * size <= BYTES_BETWEEN_PAUSES:
        return None
    both = empty((2, n), dtype)
    if plain_length(values, dtype) != n:
        return None
    cdef Sweep job
    job.primitive, job.size, job.carries = primitive, size, 0
    for i in range(3):
        if i < len(values) and values[i] is not NO_CARRY:
            job.inputs[i], job.steps[i] = vector_data(values[i]), 8 * BLOCK_LIMBS
        else:
            job.inputs[i], job.steps[i] = zeros, 0
    job.outputs[0], job.outputs[1] = vector_data(both), vector_data(both) + n * size
    run(&job, n)
    return None if job.carries > 1 else (both[0], both[1])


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
        if greatest_in(operands[2]) > 1:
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
            copy_into(targets[i], results[i])
        results[i] = out[i]
    return results[0] if primitive == REM else tuple(results)
