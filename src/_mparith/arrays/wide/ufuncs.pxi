"""Which ufunc is which operation, the dtypes of their results, and their registration."""
from cpython.object cimport PyObject
from cpython.pycapsule cimport PyCapsule_New

import itertools

from _mparith.arrays.formats cimport NARROWEST, WIDEST, Format, format_of
from _mparith.kernels.table cimport AND, OR, XOR
from _mparith.python.dtypes cimport (
    NO_CAST, NPY_METH_IS_REORDERABLE, NPY_METH_NO_FLOATINGPOINT_ERRORS,
    NPY_METH_contiguous_indexed_loop, NPY_METH_get_loop, NPY_METH_get_reduction_initial,
    NPY_METH_resolve_descriptors, NPY_METH_strided_loop, NPY_NO_CASTING, Casting, LoopContext,
    MethodSpec, Slot, add_loop, add_promoter, descr_at, is_own, is_own_class, new_ufunc,
)

from _mparith.arrays import promotion


cdef dict OPERATIONS = {}  # by (ufunc, whether for residues)
cdef dict IDENTITIES = {
    numpy.add: 0, numpy.multiply: 1, numpy.bitwise_and: -1, numpy.bitwise_or: 0,
    numpy.bitwise_xor: 0, numpy.gcd: 0, numpy.lcm: 1,
}
cdef set REORDERABLE = {*IDENTITIES, numpy.minimum, numpy.maximum, numpy.fmin, numpy.fmax}

powmod_ufunc = new_ufunc("powmod", 3)
isqrt_ufunc, is_prime_ufunc = new_ufunc("isqrt", 1), new_ufunc("is_prime", 1)
bit_length_ufunc, mul_wide_ufunc = new_ufunc("bit_length", 1), new_ufunc("mul_wide", 2)


@cython.final
cdef class Entry:
    cdef Operation operation


cdef Operation operation_of(object ufunc, bint modular) except *:
    entry = OPERATIONS.get((ufunc, modular))
    if entry is None:
        raise TypeError(f"{ufunc.__name__} is not defined for these residues or integers")
    return (<Entry>entry).operation


cdef object result_dtype(PyObject **given, int inputs, PyObject *cls):
    # An `out` of ours decides, so that a result that fits it is never refused.
    cdef const Format *out = format_of(given[inputs]) if given[inputs] else NULL
    cdef bint modular = <object>cls is CLASSES[RESIDUE_CLASS]
    cdef int k
    if not is_own_class(cls):
        return (<object>cls)()
    if out and not modular and out.n >= NARROWEST:
        return <object>given[inputs]
    common = None
    for k in range(inputs):
        if is_own(given[k]):
            common = <object>given[k] if common is None else common_dtype(common, <object>given[k])
    if not modular:
        return common if common.itemsize >= 8 * NARROWEST else integer_dtype(NARROWEST, True)
    if not format_of(<PyObject *>common).residues:
        raise TypeError("residues need a modulus: give the dtype residues(m)")
    if out and out.residues:
        return common_dtype(<object>given[inputs], common)
    return common


cdef Casting resolve(PyObject **given, PyObject **chosen, int inputs, int outputs,
                     object result) except NO_CAST:
    cdef int k
    dtypes = [<object>given[k] for k in range(inputs)]
    for k in range(inputs):
        give(chosen + k, dtypes[k] if dtypes[k].isnative else dtypes[k].newbyteorder())
    for k in range(outputs):
        give(chosen + inputs + k, result)
    return NPY_NO_CASTING


cdef Casting resolve_unary(void *method, PyObject **classes, PyObject **given, PyObject **chosen,
                           Py_ssize_t *offset) except NO_CAST:
    return resolve(given, chosen, 1, 1, result_dtype(given, 1, classes[1]))


cdef Casting resolve_binary(void *method, PyObject **classes, PyObject **given, PyObject **chosen,
                            Py_ssize_t *offset) except NO_CAST:
    return resolve(given, chosen, 2, 1, result_dtype(given, 2, classes[2]))


cdef Casting resolve_ternary(void *method, PyObject **classes, PyObject **given, PyObject **chosen,
                             Py_ssize_t *offset) except NO_CAST:
    return resolve(given, chosen, 3, 1, result_dtype(given, 3, classes[3]))


cdef Casting resolve_divmod(void *method, PyObject **classes, PyObject **given, PyObject **chosen,
                            Py_ssize_t *offset) except NO_CAST:
    cdef PyObject *inputs[3]
    inputs[0], inputs[1], inputs[2] = given[0], given[1], NULL
    return resolve(given, chosen, 2, 2, result_dtype(inputs, 2, classes[2]))


cdef Casting resolve_powmod(void *method, PyObject **classes, PyObject **given, PyObject **chosen,
                            Py_ssize_t *offset) except NO_CAST:
    cdef PyObject *inputs[3]
    inputs[0], inputs[1], inputs[2] = given[0], given[2], given[3]
    return resolve(given, chosen, 3, 1, result_dtype(inputs, 2, classes[3]))


cdef Casting resolve_mul_wide(void *method, PyObject **classes, PyObject **given,
                              PyObject **chosen, Py_ssize_t *offset) except NO_CAST:
    cdef const Format *x = format_of(given[0])
    cdef const Format *y = format_of(given[1])
    if given[2] and format_of(given[2]).n >= NARROWEST:
        return resolve(given, chosen, 2, 1, <object>given[2])
    if x.n + y.n > WIDEST:
        raise OverflowError(f"no dtype has the {64 * (x.n + y.n)} bits of these products")
    return resolve(given, chosen, 2, 1, integer_dtype(x.n + y.n, x.is_signed or y.is_signed))


cdef Casting resolve_matmul(void *method, PyObject **classes, PyObject **given, PyObject **chosen,
                            Py_ssize_t *offset) except NO_CAST:
    cdef PyObject *inputs[3]
    cdef int k
    inputs[0], inputs[1], inputs[2] = given[0], given[1], NULL
    result = result_dtype(inputs, 2, classes[2])
    if given[2] and format_of(given[2]).n >= NARROWEST:
        result = common_dtype(result, <object>given[2])
    for k in range(3):
        give(chosen + k, result)
    start_job()
    return NPY_NO_CASTING


cdef int write_identity(const LoopContext *loop, unsigned char empty, char *item) except -1:
    cdef const Format *format = format_of(descr_at(loop, 0))
    identity = IDENTITIES[<object>loop.caller]
    if identity < 0 and not format.is_signed:
        identity += 1 << <object>(64 * format.n)
    set_item(descr_at(loop, 0), identity, item)
    return 1


cdef int add_method(object ufunc, tuple classes, void *resolver, void *loop) except -1:
    # With no `loop`, it is the one of loops.pxi.
    cdef PyObject *listed[5]
    cdef Slot slots[5]
    cdef int k, count = 2, flags = NPY_METH_NO_FLOATINGPOINT_ERRORS
    for k in range(len(classes)):
        listed[k] = <PyObject *>classes[k]
    slots[0] = Slot(NPY_METH_resolve_descriptors, resolver)
    slots[1] = (Slot(NPY_METH_strided_loop, loop) if loop
                else Slot(NPY_METH_get_loop, <void *>choose_loop))
    if ufunc in IDENTITIES and is_own_class(listed[0]):
        slots[count], count = Slot(NPY_METH_get_reduction_initial, <void *>write_identity), count + 1
    if (ufunc is numpy.add or ufunc is numpy.subtract) and len(set(classes)) == 1:
        slots[count], count = Slot(NPY_METH_contiguous_indexed_loop, <void *>scatter_add), count + 1
    slots[count] = Slot(0, NULL)
    if ufunc in REORDERABLE:
        flags |= NPY_METH_IS_REORDERABLE
    cdef MethodSpec spec = MethodSpec("mparith_loop", ufunc.nin, ufunc.nout, NPY_NO_CASTING, flags,
                                      <void *>&listed[0], &slots[0])
    add_loop(ufunc, &spec)
    promotion.LOOPS.setdefault(ufunc, []).append(classes)
    return 0


cdef int add_operation(object ufunc, bint modular, Exact exact, Quick quick, int variant=0,
                       int traits=0, object result=None, void *resolver=NULL) except -1:
    cdef Entry entry = Entry()
    entry.operation = Operation(exact, quick, variant, traits, ufunc.nin, ufunc.nout)
    OPERATIONS[ufunc, modular] = entry
    own = CLASSES[modular]
    others = {CLASSES[WIDE_CLASS]} | ({numpy.dtypes.ObjectDType} if ufunc.types else set())
    if traits & COMPARES and not modular:
        others.add(numpy.dtypes.Float64DType)
    if not resolver:
        resolver = (<void *>resolve_divmod if ufunc.nout == 2
                    else <void *>resolve_unary if ufunc.nin == 1
                    else <void *>resolve_binary if ufunc.nin == 2 else <void *>resolve_ternary)
    for inputs in itertools.product(others | {own}, repeat=ufunc.nin):
        if own in inputs and not (traits & RAISES and inputs[1] is own):
            add_method(ufunc, (*inputs, *[result or own] * ufunc.nout), resolver, NULL)
    return 0


cdef int add_integer_operations() except -1:
    cdef int order
    truth, real = numpy.dtypes.BoolDType, numpy.dtypes.Float64DType
    add_operation(numpy.add, False, exact_sum, add_items)
    add_operation(numpy.subtract, False, exact_sum, add_items, 1)
    add_operation(numpy.multiply, False, exact_product, multiply_items)
    add_operation(numpy.square, False, exact_product, multiply_items, 1)
    add_operation(numpy.negative, False, exact_negative, negate_items)
    add_operation(numpy.absolute, False, exact_negative, negate_items, 1)
    add_operation(numpy.invert, False, exact_complement, NULL)
    add_operation(numpy.sign, False, exact_sign, NULL)
    for ufunc in numpy.positive, numpy.conjugate, numpy.floor, numpy.ceil, numpy.trunc, numpy.rint:
        add_operation(ufunc, False, exact_copy, keep_items)
    add_operation(numpy.floor_divide, False, exact_division, NULL, QUOTIENT)
    add_operation(numpy.remainder, False, exact_division, NULL, REMAINDER)
    add_operation(numpy.divmod, False, exact_division, NULL, QUOTIENT | REMAINDER)
    add_operation(numpy.fmod, False, exact_division, NULL, REMAINDER | TOWARD_ZERO)
    add_operation(numpy.divide, False, exact_ratio, NULL, 0, ANY_SIZE, real)
    add_operation(numpy.reciprocal, False, exact_ratio, NULL, 1, 0, real)
    add_operation(numpy.power, False, exact_power, NULL, 0, COUNTS)
    add_operation(numpy.left_shift, False, exact_left_shift, shift_items, 1, COUNTS)
    add_operation(numpy.right_shift, False, exact_right_shift, shift_items, 0, COUNTS)
    add_operation(numpy.bitwise_and, False, exact_logic, combine_items, AND)
    add_operation(numpy.bitwise_or, False, exact_logic, combine_items, OR)
    add_operation(numpy.bitwise_xor, False, exact_logic, combine_items, XOR)
    for ufunc, order in [(numpy.less, BELOW), (numpy.less_equal, BELOW | EQUAL),
                         (numpy.equal, EQUAL), (numpy.not_equal, BELOW | ABOVE | UNORDERED),
                         (numpy.greater, ABOVE), (numpy.greater_equal, ABOVE | EQUAL)]:
        add_operation(ufunc, False, exact_comparison, relate_items, order, COMPARES | ANY_SIZE, truth)
    for ufunc, order in [(numpy.minimum, BELOW), (numpy.fmin, BELOW), (numpy.maximum, ABOVE),
                         (numpy.fmax, ABOVE)]:
        add_operation(ufunc, False, exact_extreme, choose_items, order)
    add_operation(numpy._core.umath.clip, False, exact_clip, NULL, 0, ANY_SIZE)
    add_operation(numpy.gcd, False, exact_gcd, NULL)
    add_operation(numpy.lcm, False, exact_gcd, NULL, 1)
    add_operation(numpy.bitwise_count, False, exact_bit_length, NULL, 1, 0, numpy.dtypes.Int64DType)
    add_operation(bit_length_ufunc, False, exact_bit_length, NULL, 0, 0, numpy.dtypes.Int64DType)
    add_operation(isqrt_ufunc, False, exact_isqrt, NULL)
    add_operation(is_prime_ufunc, False, exact_is_prime, NULL, 0, 0, truth)
    add_operation(powmod_ufunc, False, exact_powmod, NULL, 0, 0, None, <void *>resolve_powmod)
    add_operation(mul_wide_ufunc, False, exact_product, multiply_items, 0, 0, None,
                  <void *>resolve_mul_wide)
    return 0


cdef int add_residue_operations() except -1:
    truth = numpy.dtypes.BoolDType
    add_operation(numpy.add, True, NULL, add_residues)
    add_operation(numpy.subtract, True, NULL, add_residues, 1)
    add_operation(numpy.multiply, True, NULL, multiply_residues)
    add_operation(numpy.square, True, NULL, multiply_residues)
    add_operation(numpy.negative, True, NULL, negate_residues)
    add_operation(numpy.positive, True, NULL, keep_items)
    add_operation(numpy.conjugate, True, NULL, keep_items)
    add_operation(numpy.divide, True, NULL, divide_residues)
    add_operation(numpy.reciprocal, True, NULL, divide_residues, 1)
    add_operation(numpy.power, True, NULL, NULL, 0, RAISES)
    add_operation(numpy.equal, True, NULL, relate_items, EQUAL, COMPARES, truth)
    add_operation(numpy.not_equal, True, NULL, relate_items, BELOW | ABOVE | UNORDERED, COMPARES,
                  truth)
    for modular in False, True:
        for ufunc in numpy.isnan, numpy.isinf, numpy.isfinite:
            add_operation(ufunc, modular, exact_constant, NULL, ufunc is numpy.isfinite, 0, truth)
    return 0


cdef int promote(object ufunc, PyObject **given, PyObject **fixed, PyObject **chosen) except -1:
    cdef int k, count = ufunc.nargs
    classes = promotion.promote(
        ufunc, [<object>given[k] if given[k] else None for k in range(count)],
        [<object>fixed[k] if fixed[k] else None for k in range(count)], CLASSES)
    for k in range(count):
        chosen[k] = NULL
        if classes[k] is not None:
            give(chosen + k, classes[k])
    return 0


cdef int add_promoters(object ufunc) except -1:
    capsule = PyCapsule_New(<void *>promote, "numpy._ufunc_promoter", NULL)
    for pattern in promotion.patterns(ufunc, CLASSES):
        add_promoter(ufunc, pattern, capsule)
    return 0


cdef int add_matmul(void *loop) except -1:
    for cls in CLASSES:
        add_method(numpy.matmul, (cls, cls, cls), <void *>resolve_matmul, loop)
    return add_promoters(numpy.matmul)


add_integer_operations()
add_residue_operations()
for _ufunc in {*promotion.LOOPS, *promotion.float_functions()}:
    add_promoters(_ufunc)
