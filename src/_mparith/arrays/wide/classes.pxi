"""The two DType classes, as NumPy asks for them."""
cimport cython
from cpython.object cimport PyObject

from _mparith.arrays.formats cimport NARROWEST
from _mparith.integer cimport Operand, integer_kind, read
from _mparith.ntheory cimport Residue
from _mparith.python.dtypes cimport (
    NO_CAST, NPY_DT_NUMERIC, NPY_DT_PARAMETRIC, NPY_DT_common_dtype, NPY_DT_common_instance,
    NPY_DT_default_descr, NPY_DT_discover_descr_from_pyobject, NPY_DT_ensure_canonical,
    NPY_DT_getitem, NPY_DT_is_known_scalar_type, NPY_DT_setitem, NPY_METH_SUPPORTS_UNALIGNED,
    NPY_METH_get_loop, NPY_METH_resolve_descriptors, ClassSpec, MethodSpec, Slot, define_class,
    is_own, ready_own_class, set_own_function, weak_dtypes,
)

from _mparith.arrays import neighbours, promotion


cdef enum:
    MOST_CASTS = 64

cdef list CLASSES = []


class WideInteger(numpy.integer):
    # The `type` of a wide dtype, for NumPy to see that it is of integers. Integer itself would
    # change what np.array makes of Integers.

    def __new__(cls, value: object = 0) -> Integer:
        return (<object>integer_kind)(value)


cdef Layout layout_in(object dtype):
    if not is_own(<PyObject *>dtype):
        raise TypeError(f"{dtype!r} is not a dtype of mparith's")
    return layout_of(<PyObject *>dtype)


cdef dict members():
    @cython.binding(True)
    def reduce(dtype):
        cdef Layout layout = layout_in(dtype)
        size = dtype.bits if layout.modulus is None else layout.modulus.m
        kind = "residues" if layout.modulus is not None else "int" if dtype.signed else "uint"
        return __import__("mparith.arrays").arrays._load_dtype, (1, kind, size)

    return {
        "__reduce__": reduce,
        "name": property(lambda dtype: str(dtype)),
        "bits": property(lambda dtype: 64 * layout_in(dtype).format.n),
        "signed": property(lambda dtype: layout_in(dtype).format.is_signed),
        "modulus": property(lambda dtype: getattr(layout_in(dtype).modulus, "modulus", None)),
        "_modulus": property(lambda dtype: layout_in(dtype).modulus),
    }


cdef object discover_dtype(object cls, object x):
    cdef Operand operand
    x = whole_value(x, True)
    if type(x) is Residue:
        if cls is CLASSES[RESIDUE_CLASS]:
            return residue_dtype((<Residue>x).owner)
        x = (<Residue>x).least
    _keep_alive = read(x, &operand)
    return narrowest_dtype(signed_bits(operand.view), operand.view.size < 0, NARROWEST,
                           cls is CLASSES[RESIDUE_CLASS])


cdef int takes_as_item(object cls, object kind) noexcept:
    # Otherwise NumPy would make an array of each Integer, to see what is in it.
    return (kind is int or kind is <object>integer_kind or kind is str or kind is float
            or kind is bytes or kind is bool or kind is Residue)


cdef object default_dtype(object cls):
    return integer_dtype(NARROWEST, True, cls is CLASSES[RESIDUE_CLASS])


cdef object common_class(object cls, object other):
    return promotion.common_class(cls, other, CLASSES)


cdef object canonical(object dtype):
    return dtype


cdef int define(int index, const char *name, object item_type) except -1:
    cdef Slot[9] slots = [
        Slot(NPY_DT_discover_descr_from_pyobject, <void *>discover_dtype),
        Slot(NPY_DT_is_known_scalar_type, <void *>takes_as_item),
        Slot(NPY_DT_default_descr, <void *>default_dtype),
        Slot(NPY_DT_common_dtype, <void *>common_class),
        Slot(NPY_DT_common_instance, <void *>common_dtype),
        Slot(NPY_DT_ensure_canonical, <void *>canonical),
        Slot(NPY_DT_setitem, <void *>set_item),
        Slot(NPY_DT_getitem, <void *>get_item),
        Slot(0, NULL),
    ]
    cdef Slot[3] cast_slots = [
        Slot(NPY_METH_resolve_descriptors, <void *>resolve_cast),
        Slot(NPY_METH_get_loop, <void *>choose_cast),
        Slot(0, NULL),
    ]
    cdef MethodSpec casts[MOST_CASTS]
    cdef MethodSpec *listed[MOST_CASTS + 1]
    cdef PyObject *ends[MOST_CASTS][2]
    cdef int i
    cls = ready_own_class(index, name, members())
    pairs = promotion.casts(cls, CLASSES)
    CLASSES.append(cls)
    for i, (source, target) in enumerate(pairs):
        ends[i][0], ends[i][1] = <PyObject *>source, <PyObject *>target
        casts[i] = MethodSpec("mparith_cast", 1, 1, NO_CAST, NPY_METH_SUPPORTS_UNALIGNED,
                              <void *>&ends[i][0], &cast_slots[0])
        listed[i], listed[i + 1] = &casts[i], NULL
    cdef ClassSpec spec = ClassSpec(<void *>item_type, NPY_DT_PARAMETRIC | NPY_DT_NUMERIC,
                                    &listed[0], &slots[0], NULL)
    define_class(<void *>cls, &spec)
    sample = integer_dtype(NARROWEST, True, index)
    set_own_function(sample, "compare", <void *>compare_in_array)
    set_own_function(sample, "nonzero", <void *>is_nonzero)
    set_own_function(sample, "fill", <void *>fill_range)
    set_own_function(sample, "copyswap", <void *>copy_one_swapped)
    set_own_function(sample, "copyswapn", <void *>copy_swapped)
    set_own_function(sample, "sort", <void *>sort_items)
    set_own_function(sample, "argsort", <void *>order_items)
    if index == WIDE_CLASS:
        set_own_function(sample, "argmax", <void *>find_greatest)
        set_own_function(sample, "argmin", <void *>find_least)
    return 0


promotion.WEAK[:] = weak_dtypes()
define(WIDE_CLASS, "mparith.arrays._WideDType", WideInteger)
define(RESIDUE_CLASS, "mparith.arrays._ResidueDType", Residue)
WideDType, ResidueDType = CLASSES
neighbours.teach_genfromtxt(WideInteger)
neighbours.steady_reductions()
