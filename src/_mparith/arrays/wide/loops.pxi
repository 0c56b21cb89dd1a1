"""The one strided loop behind every ufunc.

It takes the items in batches. If the operation has a quick loop, operands of another format are
converted for it, as far as they fit; what is left of the batch goes to the exact function.
"""
from cpython.mem cimport PyMem_RawFree, PyMem_RawMalloc
from cpython.number cimport PyIndex_Check
from cpython.object cimport Py_EQ, Py_GE, Py_GT, Py_LE, Py_LT, Py_NE, PyObject, PyObject_RichCompare
from libc.string cimport memcpy

from _mparith.arrays.formats cimport Format, fits, format_of, load, store
from _mparith.bits.contract cimport prefetch
from _mparith.bits.word cimport limb
from _mparith.integer cimport View, as_number, length, view_of
from _mparith.limbs cimport FAILED, OK, Mark, Status, charge, release, take
from _mparith.ntheory cimport Residue, least_residue
from _mparith.python cimport STEPS_BETWEEN_PAUSES, next_piece, pace_objects
from _mparith.python.dtypes cimport (
    NPY_METH_NO_FLOATINGPOINT_ERRORS, NPY_METH_REQUIRES_PYAPI, AuxData, Descr, LoopContext,
    descr_at,
)


cdef enum:
    BATCH_LIMBS = 4096
    ITEM_CYCLES = 20  # for each limb, in an exact function; those that take longer charge for it

cdef enum Trait:
    COMPARES = 1
    ANY_SIZE = 2  # a Python integer need not fit the dtype;
    COUNTS = 4  # or need not as the second operand
    RAISES = 8  # residues to integer powers

ctypedef Status (*Exact)(Task *task, const View *operands) noexcept nogil
ctypedef Py_ssize_t (*Quick)(Task *task, const Batch *batch) noexcept nogil

cdef struct Operation:
    Exact exact  # NULL for residues
    Quick quick  # or NULL
    int variant
    int traits
    int inputs
    int outputs

cdef struct Plan:
    # For one call of a ufunc.
    AuxData base
    Operation operation
    PyObject *dtype  # that has the task's format
    const Format *formats[3]  # of the inputs; NULL for objects and floats
    bint foreign[3]  # whether an input must be converted for the quick loop
    int floats  # which input is of floats, or -1

cdef struct Inputs:
    Run runs[5]  # and then the outputs
    View constants[3]  # for inputs that have no format

cdef dict RELATIONS = {
    BELOW: Py_LT, BELOW | EQUAL: Py_LE, EQUAL: Py_EQ, BELOW | ABOVE | UNORDERED: Py_NE,
    ABOVE: Py_GT, ABOVE | EQUAL: Py_GE,
}


cdef inline View operand_at(const Plan *plan, const Inputs *inputs, int k, Py_ssize_t i,
                            limb *room) noexcept nogil:
    if not plan.formats[k]:
        return inputs.constants[k]
    return load(plan.formats[k], item_of(inputs.runs[k], i), room)


cdef Status run_exact(Task *task, const Plan *plan, const Inputs *inputs, Py_ssize_t start,
                      Py_ssize_t stop) noexcept nogil:
    cdef const Operation *operation = &plan.operation
    cdef View operands[3]
    cdef limb *rooms[3]
    cdef Py_ssize_t i, limbs = 0
    cdef int k, floats = plan.floats
    for k in range(operation.inputs):
        rooms[k] = take(task.context, plan.formats[k].n if plan.formats[k] else 1)
        limbs += plan.formats[k].n if plan.formats[k] else length(inputs.constants[k])
        if not rooms[k]:
            return FAILED
    cdef Mark mark = task.context.scratch
    for i in range(start, stop):
        for k in range(operation.inputs):
            operands[k] = operand_at(plan, inputs, k, i, rooms[k])
        for k in range(operation.outputs):
            task.results[k] = item_of(inputs.runs[operation.inputs + k], i)
        if charge(task.context, ITEM_CYCLES * limbs):
            return FAILED
        if floats >= 0:
            put_truth(task, holds_with_double(task.variant, operands[not floats],
                                              (<double *>item_of(inputs.runs[floats], i))[0],
                                              floats == 0))
        elif operation.exact(task, operands):
            return FAILED
        release(task.context, mark)
    return OK


cdef Py_ssize_t convert_input(Task *task, const Plan *plan, const Inputs *inputs, int k, Run *run,
                              Py_ssize_t count) noexcept nogil:
    # Point `run` at a copy in the task's format. Returns how many items it has, or -1.
    cdef const Format *format = task.format
    cdef Py_ssize_t done, distinct = count if plan.formats[k] and run.stride else 1
    cdef limb *items = take(task.context, distinct * format.n)
    if not items:
        return -1
    if plan.formats[k]:
        done = convert_items(task.context, format, dense(items, format.n), plan.formats[k], run[0],
                             distinct)
    elif format.residues:
        done = -1 if store_reduced(task.context, format, items, inputs.constants[k]) else 1
    else:
        done = store(format, items, inputs.constants[k])
    run[0] = Run(<char *>items, 8 * format.n if distinct > 1 else 0)
    return count if done == distinct else done


cdef Py_ssize_t run_powers(Task *task, const Plan *plan, const Inputs *inputs,
                           const Batch *batch) noexcept nogil:
    cdef bint uniform = not plan.formats[1] or not inputs.runs[1].stride
    cdef Py_ssize_t i, count = 1 if uniform else batch.count
    cdef Py_ssize_t n = plan.formats[1].n if plan.formats[1] else 0
    cdef View *exponents = <View *>take(task.context, count * (sizeof(View) // 8 + n))
    if not exponents:
        return -1
    for i in range(count):
        exponents[i] = operand_at(plan, inputs, 1, i, <limb *>(exponents + count) + i * n)
    if raise_residues(task, batch.z, batch.x, batch.count, exponents, uniform):
        return -1
    return batch.count


cdef Status run_batch(Task *task, const Plan *plan, const Inputs *inputs, Py_ssize_t count,
                      bint chained) noexcept nogil:
    cdef const Operation *operation = &plan.operation
    cdef bint raises = operation.traits & RAISES != 0
    cdef Run runs[2]
    cdef Py_ssize_t done = count if operation.quick or raises else 0
    cdef Batch batch
    cdef int k
    if charge(task.context, 2 * count * task.format.n):
        return FAILED
    for k in range(operation.inputs - raises if done else 0):
        runs[k] = inputs.runs[k]
        if plan.foreign[k] and done > 0:
            done = convert_input(task, plan, inputs, k, &runs[k], done)
    if done > 0:
        batch = Batch(inputs.runs[operation.inputs], runs[0], runs[operation.inputs - raises - 1],
                      done, chained)
        done = run_powers(task, plan, inputs, &batch) if raises else operation.quick(task, &batch)
    if done < 0:
        return FAILED
    return OK if done == count else run_exact(task, plan, inputs, done, count)


cdef inline bint is_chained(Run z, Run x, Py_ssize_t count, Py_ssize_t size) noexcept nogil:
    # Whether an item of x may be one that z has at another place.
    cdef Py_ssize_t across_z = (count - 1) * z.stride, across_x = (count - 1) * x.stride
    if z.data == x.data and z.stride == x.stride:
        return not z.stride
    return (z.data + min(across_z, 0) < x.data + max(across_x, 0) + size
            and x.data + min(across_x, 0) < z.data + max(across_z, 0) + size)


cdef int run_plan(const Plan *plan, Inputs *inputs, Py_ssize_t count) noexcept nogil:
    cdef const Operation *operation = &plan.operation
    cdef LoopCall call
    cdef Task task
    task.context, task.variant, task.fault = begin_loop(&call), operation.variant, NO_FAULT
    task.format = format_of(plan.dtype)
    cdef Py_ssize_t step, most = 1, n = task.format.n
    cdef Mark mark = task.context.scratch
    cdef Status status = OK
    cdef bint chained = False
    cdef int k
    if count > 1:
        for k in range(operation.inputs):
            chained |= is_chained(inputs.runs[operation.inputs], inputs.runs[k], count, 8 * n)
        most = 1 if chained and operation.traits & RAISES else max(BATCH_LIMBS // n, 64)
    while count and status == OK:
        step = min(count, most)
        status = run_batch(&task, plan, inputs, step, chained)
        release(task.context, mark)
        for k in range(operation.inputs + operation.outputs):
            inputs.runs[k].data += step * inputs.runs[k].stride
        count -= step
    cdef int result = end_loop(&call, status)
    return report(task.fault, plan.dtype, task.bits, task.negative) if task.fault else result


cdef inline void open_inputs(Inputs *inputs, const Plan *plan, char **data,
                             const Py_ssize_t *strides, Py_ssize_t start) noexcept nogil:
    cdef int k
    for k in range(plan.operation.inputs + plan.operation.outputs):
        inputs.runs[k] = Run(data[k] + start * strides[k], strides[k])
    inputs.constants[0] = inputs.constants[1] = inputs.constants[2] = View(NULL, 0)


cdef int loop_of_numbers(const LoopContext *loop, char **data, const Py_ssize_t *sizes,
                         const Py_ssize_t *strides, const Plan *plan) noexcept nogil:
    cdef Inputs inputs
    open_inputs(&inputs, plan, data, strides, 0)
    return run_plan(plan, &inputs, sizes[0])


cdef inline object object_at(Run run):
    cdef PyObject *x = (<PyObject **>run.data)[0]
    return <object>x if x else None


cdef object constant_for(const Plan *plan, int k, object x):
    # x as an Integer; or None, if it is something else and the operation a comparison.
    cdef Layout layout = layout_of(plan.dtype)
    cdef int traits = plan.operation.traits
    if type(x) is Residue and layout.modulus is not None and not (k and traits & RAISES):
        if not traits & COMPARES or (<Residue>x).owner == layout.modulus:
            return least_residue(layout.modulus, x)
    if not PyIndex_Check(x):
        if traits & COMPARES:
            return None
        raise TypeError(f"an operand of {layout!r} must be an integer, not {type(x).__name__}")
    x = as_number(x)
    if not (traits & ANY_SIZE or k and traits & COUNTS or layout.modulus is not None
            or fits(&layout.format, view_of(x))):
        raise overflow(<object>plan.dtype, x.bit_length(), x < 0, "Python integer")
    return x


cdef int compare_objects(const LoopContext *loop, const Plan *plan, Inputs *inputs,
                         Py_ssize_t count) except -1:
    cdef Py_ssize_t i
    cdef int k
    for i in range(count):
        pace_objects(i)
        x, y = [get_item(descr_at(loop, k), <char *>item_of(inputs.runs[k], i)) if plan.formats[k]
                else object_at(inputs.runs[k]) for k in range(2)]
        (<char *>item_of(inputs.runs[2], i))[0] = bool(
            PyObject_RichCompare(x, y, RELATIONS[plan.operation.variant]))
    return 0


cdef int loop_of_objects(const LoopContext *loop, char **data, const Py_ssize_t *sizes,
                         const Py_ssize_t *strides, const Plan *plan) except -1:
    # A scalar is read once. An array of objects is taken as one scalar after another.
    cdef Py_ssize_t start = 0, step = sizes[0]
    cdef Inputs inputs
    cdef int k
    for k in range(plan.operation.inputs):
        if not plan.formats[k] and strides[k]:
            step = 1
    while start < sizes[0]:
        open_inputs(&inputs, plan, data, strides, start)
        constants = []
        for k in range(plan.operation.inputs):
            if not plan.formats[k]:
                x = constant_for(plan, k, object_at(inputs.runs[k]))
                if x is None:
                    compare_objects(loop, plan, &inputs, step)
                    break
                constants.append(x)
                inputs.constants[k] = view_of(x)
        else:
            if run_plan(plan, &inputs, step) < 0:
                return -1
        start += step
    return 0


cdef inline bint scatter_each(char *base, const Py_ssize_t *strides, Run places, Run y,
                              Py_ssize_t *done, Py_ssize_t stop, Py_ssize_t n, bint is_signed,
                              bint subtract) noexcept nogil:
    cdef limb room[UNROLLED]
    cdef Py_ssize_t i, place
    cdef limb *z
    for i in range(done[0], stop):
        place = <Py_ssize_t>item_of(places, min(i + 16, stop - 1))[0]
        prefetch(base + place * strides[0])
        place = <Py_ssize_t>item_of(places, i)[0]
        z = <limb *>(base + (place + strides[3] if place < 0 else place) * strides[0])
        if not add_item(z, z, item_of(y, i), n, is_signed, subtract, room):
            done[0] = i
            return False
    done[0] = stop
    return True


cdef int scatter_add(const LoopContext *loop, char **data, const Py_ssize_t *sizes,
                     const Py_ssize_t *strides, AuxData *unused) except -1:
    # For `at` on a vector. NumPy passes it, the indices and the values, and keeps the GIL.
    cdef Plan plan
    make_plan(&plan, loop)
    cdef const Format *format = format_of(plan.dtype)
    cdef Run places = Run(data[1], strides[1]), y = Run(data[2], strides[2])
    cdef Py_ssize_t place, stop, done = 0
    cdef bint subtract = plan.operation.variant
    cdef bint quick = not format.residues and not plan.foreign[1] and format.n <= UNROLLED
    cdef Inputs inputs
    while done < sizes[0]:
        stop = done + next_piece(sizes[0] - done, STEPS_BETWEEN_PAUSES)
        if quick:
            with nogil:
                if format.n == 2:
                    scatter_each(data[0], strides, places, y, &done, stop, 2, format.is_signed, subtract)
                elif format.n == 4:
                    scatter_each(data[0], strides, places, y, &done, stop, 4, format.is_signed, subtract)
                else:
                    scatter_each(data[0], strides, places, y, &done, stop, format.n, format.is_signed,
                                 subtract)
        for done in range(done, stop):
            place = <Py_ssize_t>item_of(places, done)[0]
            inputs.runs[0] = inputs.runs[2] = Run(
                data[0] + (place + strides[3] if place < 0 else place) * strides[0], 0)
            inputs.runs[1] = Run(<char *>item_of(y, done), 0)
            if run_plan(&plan, &inputs, 1) < 0:
                return -1
        done = stop
    return 0


cdef int make_plan(Plan *plan, const LoopContext *loop) except -1:
    cdef const Format *format
    cdef const Format *widest = NULL
    cdef bint modular = False
    cdef int k, inputs = (<object>loop.caller).nin
    plan.floats = -1
    for k in range(inputs):
        plan.formats[k] = format = format_of(descr_at(loop, k))
        if (<Descr *>descr_at(loop, k)).kind == c"f":
            plan.floats = k
        elif format and not modular and (format.residues or not widest or format.n > widest.n):
            widest, plan.dtype, modular = format, descr_at(loop, k), format.residues != NULL
    if format_of(descr_at(loop, inputs)):
        plan.dtype = descr_at(loop, inputs)
    format = format_of(plan.dtype)
    plan.operation = operation_of(<object>loop.caller, format.residues != NULL)
    for k in range(inputs):
        plan.foreign[k] = not plan.formats[k] or not same_format(plan.formats[k], format)
        if plan.foreign[k] and modular and plan.formats[k] and plan.formats[k].residues:
            # Only a comparison lets two moduli get this far, and they are never equal.
            plan.operation.exact, plan.operation.quick = exact_constant, NULL
            plan.operation.variant = plan.operation.variant != EQUAL
    if plan.floats >= 0:
        plan.operation.quick = NULL
    return 0


cdef void free_plan(AuxData *plan) noexcept nogil:
    PyMem_RawFree(plan)


cdef AuxData *clone_plan(AuxData *plan) noexcept nogil:
    cdef void *twin = PyMem_RawMalloc(sizeof(Plan))
    return <AuxData *>memcpy(twin, plan, sizeof(Plan)) if twin else NULL


cdef int choose_loop(const LoopContext *loop, int aligned, int move, const Py_ssize_t *strides,
                     void **chosen, AuxData **data, int *flags) except -1:
    cdef Plan plan
    cdef int k
    make_plan(&plan, loop)
    plan.base.free, plan.base.clone = free_plan, clone_plan
    data[0] = clone_plan(&plan.base)
    if not data[0]:
        raise MemoryError
    chosen[0], flags[0] = <void *>loop_of_numbers, NPY_METH_NO_FLOATINGPOINT_ERRORS
    for k in range(plan.operation.inputs):
        if not plan.formats[k] and k != plan.floats:
            chosen[0], flags[0] = <void *>loop_of_objects, flags[0] | NPY_METH_REQUIRES_PYAPI
    start_job()
    return 0
