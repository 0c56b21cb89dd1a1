"""Casts. NumPy's integers and float64 need no Python object on the way; other types take one."""
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF, Py_XDECREF
from libc.math cimport fabs, frexp, isinf, isnan, ldexp
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from _mparith.arrays.formats cimport WIDEST, Format, format_of, load, store
from _mparith.bits.word cimport limb
from _mparith.integer cimport View, length, nearest_double
from _mparith.limbs cimport FAILED, OK, Context, Status, bit_length, charge, clear, trimmed
from _mparith.python cimport pace_objects
from _mparith.python.dtypes cimport (
    NO_CAST, NPY_METH_NO_FLOATINGPOINT_ERRORS, NPY_METH_REQUIRES_PYAPI, NPY_NO_CASTING,
    NPY_SAFE_CASTING, NPY_SAME_KIND_CASTING, NPY_UNSAFE_CASTING, AuxData, Casting, Descr,
    LoopContext, descr_at, is_own, is_own_class, read_builtin_item, write_builtin_item,
)

from _mparith.arrays.rounding import to_inexact


cdef enum:
    CAST_LIMBS = 1 << 14  # between charges
    FLOAT_LIMBS = 17

cdef Format WORD_FORMATS[2]  # unsigned, then signed
WORD_FORMATS[0], WORD_FORMATS[1] = Format(1, False, NULL), Format(1, True, NULL)


cdef inline bint is_double(const Descr *descr) noexcept nogil:
    return descr.kind == c"f" and descr.elsize == 8


cdef inline bint is_word(const Descr *descr) noexcept nogil:
    return descr.kind == c"i" or descr.kind == c"u" or descr.kind == c"b"


cdef inline limb read_word(const Descr *descr, const char *item) noexcept nogil:
    cdef limb word = 0
    cdef int unused = 64 - 8 * descr.elsize
    if unused:
        memcpy(&word, item, descr.elsize)
    else:
        memcpy(&word, item, 8)
    if descr.kind == c"b":
        return word != 0
    return <int64_t>(word << unused) >> unused if descr.kind == c"i" else word


cdef View truncated(limb *room, double x) noexcept nogil:
    # Needs x finite, and FLOAT_LIMBS of room.
    cdef int exponent
    cdef limb digits = <int64_t>ldexp(frexp(fabs(x), &exponent), 53)
    cdef int shift = exponent - 53
    clear(room, FLOAT_LIMBS)
    if shift < 0:
        room[0] = digits >> min(-shift, 63)
    else:
        room[shift >> 6] = digits << (shift & 63)
        room[(shift >> 6) + 1] = digits >> 1 >> (63 - (shift & 63))
    cdef Py_ssize_t n = trimmed(room, max(shift, 0) // 64 + 2)
    return View(room, -n if x < 0 else n)


cdef Status refuse(Fault fault, PyObject *dtype, View x) noexcept nogil:
    report(fault, dtype, bit_length(x.limbs, length(x)), x.size < 0)
    return FAILED


cdef Status cast_to_own(Context *context, PyObject *dtype, char *item, View x) noexcept nogil:
    cdef const Format *format = format_of(dtype)
    cdef limb aligned[WIDEST]
    if not format.residues:
        if not store(format, aligned, x):
            return refuse(TOO_LARGE, dtype, x)
    elif store_reduced(context, format, aligned, x):
        return FAILED
    memcpy(item, aligned, 8 * format.n)
    return OK


cdef Status cast_to_builtin(PyObject *dtype, char *item, View x) noexcept nogil:
    cdef const Descr *descr = <const Descr *>dtype
    cdef double real
    cdef limb word = x.limbs[0] if x.size else 0
    cdef limb greatest = <limb>-1 >> (64 - 8 * descr.elsize + (descr.kind == c"i"))
    if descr.kind == c"b":
        item[0] = x.size != 0
    elif descr.kind == c"f":
        real = nearest_double(x)
        if isinf(real):
            return refuse(TOO_LARGE_FOR_FLOAT, dtype, x)
        memcpy(item, &real, 8)
    elif length(x) > 1 or word - (x.size < 0) > greatest or x.size < 0 and descr.kind == c"u":
        return refuse(TOO_LARGE, dtype, x)
    else:
        word = -word if x.size < 0 else word
        memcpy(item, &word, descr.elsize)
    return OK


cdef Status cast_one(Context *context, PyObject *target, char *z, PyObject *source,
                     const char *x) noexcept nogil:
    cdef const Format *format = format_of(source)
    cdef const Descr *descr = <const Descr *>source
    cdef limb room[WIDEST]
    cdef double real
    cdef View value
    if format:
        memcpy(room, x, 8 * format.n)
        value = load(format, room, room)
    elif is_word(descr):
        room[0] = read_word(descr, x)
        value = load(&WORD_FORMATS[descr.kind == c"i"], room, room)
    else:
        memcpy(&real, x, 8)
        if isnan(real) or isinf(real):
            return refuse(NOT_A_NUMBER if isnan(real) else INFINITE, target, View(NULL, 0))
        value = truncated(room, real)
    if format_of(target):
        return cast_to_own(context, target, z, value)
    return cast_to_builtin(target, z, value)


cdef inline const Format *as_format(PyObject *dtype) noexcept nogil:
    cdef const Descr *descr = <const Descr *>dtype
    if is_word(descr) and descr.elsize == 8:
        return &WORD_FORMATS[descr.kind == c"i"]
    return format_of(dtype)


cdef Status cast_block(Context *context, PyObject *target, Run z, PyObject *source, Run x,
                       Py_ssize_t count) noexcept nogil:
    cdef const Format *to = as_format(target)
    cdef const Format *origin = as_format(source)
    cdef Py_ssize_t i, done = 0
    if to and origin and same_format(to, origin):
        copy_items(z, x, count, to.n)
        return OK
    if to and origin and not (<size_t>z.data | <size_t>x.data | z.stride | x.stride) & 7:
        done = convert_items(context, to, z, origin, x, count)
        if done < 0:
            return FAILED
    for i in range(done, count):
        if cast_one(context, target, z.data + i * z.stride, source, x.data + i * x.stride):
            return FAILED
    return OK


cdef int cast_numbers(const LoopContext *loop, char **data, const Py_ssize_t *sizes,
                      const Py_ssize_t *strides, AuxData *unused) noexcept nogil:
    cdef PyObject *source = descr_at(loop, 0)
    cdef PyObject *target = descr_at(loop, 1)
    cdef Py_ssize_t limbs = ((<Descr *>source).elsize + (<Descr *>target).elsize) // 8
    cdef Py_ssize_t count, done = 0, most = CAST_LIMBS // limbs if sizes[0] > 1 else 1
    cdef Status status = OK
    cdef LoopCall call
    cdef Context *context = begin_loop(&call)
    while done < sizes[0] and status == OK:
        count = min(sizes[0] - done, most)
        status = charge(context, 4 * limbs * count)
        if status == OK:
            status = cast_block(context, target, Run(data[1] + done * strides[1], strides[1]),
                                source, Run(data[0] + done * strides[0], strides[0]), count)
        done += count
    return end_loop(&call, status)


cdef int copy_numbers(const LoopContext *loop, char **data, const Py_ssize_t *sizes,
                      const Py_ssize_t *strides, AuxData *unused) noexcept nogil:
    # NumPy counts on a plain copy never to fail, as when it writes a sorted buffer back.
    copy_items(Run(data[1], strides[1]), Run(data[0], strides[0]), sizes[0],
               format_of(descr_at(loop, 0)).n)
    return 0


cdef int cast_from_builtin(const LoopContext *loop, char **data, const Py_ssize_t *sizes,
                           const Py_ssize_t *strides, AuxData *unused) except -1:
    cdef Py_ssize_t i
    for i in range(sizes[0]):
        pace_objects(i)
        set_item(descr_at(loop, 1), read_builtin_item(descr_at(loop, 0), data[0] + i * strides[0]),
                 data[1] + i * strides[1])
    return 0


cdef int read_objects(const LoopContext *loop, char **data, const Py_ssize_t *sizes,
                      const Py_ssize_t *strides, bint move) except -1:
    cdef PyObject *x
    cdef PyObject *nothing = NULL
    cdef Py_ssize_t i
    for i in range(sizes[0]):
        pace_objects(i)
        memcpy(&x, data[0] + i * strides[0], sizeof(x))
        value = <object>x if x else None
        if move:
            memcpy(data[0] + i * strides[0], &nothing, sizeof(x))
            Py_XDECREF(x)
        set_item(descr_at(loop, 1), value, data[1] + i * strides[1])
    return 0


cdef int cast_from_objects(const LoopContext *loop, char **data, const Py_ssize_t *sizes,
                           const Py_ssize_t *strides, AuxData *unused) except -1:
    return read_objects(loop, data, sizes, strides, False)


cdef int move_from_objects(const LoopContext *loop, char **data, const Py_ssize_t *sizes,
                           const Py_ssize_t *strides, AuxData *unused) except -1:
    return read_objects(loop, data, sizes, strides, True)


cdef int cast_through_objects(const LoopContext *loop, char **data, const Py_ssize_t *sizes,
                              const Py_ssize_t *strides, AuxData *unused) except -1:
    cdef const Descr *descr = <const Descr *>descr_at(loop, 1)
    cdef Py_ssize_t i, room = descr.elsize // 4 if descr.kind == c"U" else descr.elsize
    target = <object>descr_at(loop, 1)
    for i in range(sizes[0]):
        pace_objects(i)
        value = get_item(descr_at(loop, 0), data[0] + i * strides[0])
        if descr.kind == c"f" or descr.kind == c"c":
            value = to_inexact(int(value), target)
        else:
            value = str(value)
            if descr.kind != c"T" and len(value) > room:
                raise OverflowError(f"an item of {len(value)} characters does not fit {target}")
        write_builtin_item(descr_at(loop, 1), data[1] + i * strides[1], value)
    return 0


cdef int choose_cast(const LoopContext *loop, int aligned, int move, const Py_ssize_t *strides,
                     void **chosen, AuxData **data, int *flags) except -1:
    cdef PyObject *source = descr_at(loop, 0)
    cdef PyObject *target = descr_at(loop, 1)
    cdef const Descr *other = <const Descr *>(target if is_own(source) else source)
    data[0], flags[0] = NULL, NPY_METH_NO_FLOATINGPOINT_ERRORS
    if is_own(source) and is_own(target):
        chosen[0] = (<void *>copy_numbers if same_format(format_of(source), format_of(target))
                     else <void *>cast_numbers)
    elif is_word(other) or is_double(other):
        chosen[0] = <void *>cast_numbers
    else:
        flags[0] |= NPY_METH_REQUIRES_PYAPI
        chosen[0] = (<void *>cast_through_objects if is_own(source)
                     else <void *>cast_from_builtin if other.kind != c"O"
                     else <void *>move_from_objects if move else <void *>cast_from_objects)
    return 0


cdef inline void give(PyObject **place, object x) noexcept:
    Py_INCREF(x)
    place[0] = <PyObject *>x


cdef object default_target(object source, object cls):
    # The dtype of a class that holds every item of `source`, if there is one.
    cdef const Format *format = format_of(<PyObject *>source)
    if is_own_class(<PyObject *>cls):
        if type(source) is cls:
            return source
        if format:
            return integer_dtype(format.n, format.is_signed, cls is CLASSES[RESIDUE_CLASS])
        return integer_dtype(1, source.kind not in "bu", cls is CLASSES[RESIDUE_CLASS])
    if cls is numpy.dtypes.StrDType or cls is numpy.dtypes.BytesDType:
        return cls(64 * format.n * 30103 // 100000 + 2)  # log10(2), rounded up; and a sign
    return cls()


cdef Casting safety_between(Layout source, Layout target) except? NO_CAST:
    cdef Format both = joined(&source.format, &target.format)
    if same_format(&source.format, &target.format):
        return NPY_NO_CASTING
    if source.modulus is not None:
        if target.modulus is not None and source.modulus.m % target.modulus.m:
            return NO_CAST
        return NPY_UNSAFE_CASTING
    if target.modulus is not None or same_format(&both, &target.format):
        return NPY_SAFE_CASTING
    return NPY_SAME_KIND_CASTING


cdef Casting safety_of(object source, object target) except? NO_CAST:
    cdef const Format *format = format_of(<PyObject *>source)
    if not format:
        if source.kind not in "biu":
            return NPY_UNSAFE_CASTING
        word = integer_dtype(1, source.kind == "i")
        return max(safety_of(word, target), NPY_SAFE_CASTING)
    if is_own(<PyObject *>target):
        return safety_between(layout_of(<PyObject *>source), layout_of(<PyObject *>target))
    if format.residues or target.kind in "bSUT":
        return NPY_UNSAFE_CASTING
    exact_enough = target.kind in "fc" and numpy.finfo(target).bits >= 64
    return NPY_SAFE_CASTING if exact_enough else NPY_SAME_KIND_CASTING


cdef Casting resolve_cast(void *method, PyObject **classes, PyObject **given, PyObject **chosen,
                          Py_ssize_t *view_offset) except? NO_CAST:
    source = <object>given[0]
    target = <object>given[1] if given[1] else default_target(source, <object>classes[1])
    source = source if source.isnative else source.newbyteorder()
    target = target if target.isnative else target.newbyteorder()
    cdef Casting safety = safety_of(source, target)
    if safety == NO_CAST:
        return NO_CAST
    cdef const Format *origin = as_format(<PyObject *>source)
    cdef const Format *to = as_format(<PyObject *>target)
    if origin and to and same_format(origin, to):
        view_offset[0] = 0
    if safety == NPY_NO_CASTING and type(source) is not type(target):
        safety = NPY_SAFE_CASTING
    give(chosen, source)
    give(chosen + 1, target)
    return safety
