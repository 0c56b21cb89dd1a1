"""The operator slots, which every kind shares.

They are C functions of both operands, set on the type directly: Cython's own dispatch between
__add__ and __radd__ would cost more than a small addition does. Each tries the two-limb path,
then two operands of ours, and only then looks closer at the types.
"""
from cpython.float cimport PyFloat_AS_DOUBLE, PyFloat_CheckExact
from cpython.long cimport PyLong_CheckExact, PyLong_FromLongLong
from cpython.object cimport Py_EQ, Py_GE, Py_GT, Py_LE, Py_LT, Py_NE, PyObject_RichCompare
from libc.math cimport isnan

cimport _mparith.limbs as natural
from _mparith.bits.contract cimport likely, unlikely
from _mparith.bits.word cimport limb
from _mparith.python.ints cimport int_digits, int_length, int_negative
from _mparith.python.types cimport PyNumberMethods, TypeObject, type_of

import operator

ctypedef object (*Operation)(Kind *kind, View x, View y)


cdef inline bint read_small(object x, Small *small) noexcept:
    cdef Number *number = number_of(x)
    small[0] = Small(number.limbs[1], number.limbs[0], number.size < 0)
    return <size_t>(number.size + 2) <= 4


cdef inline Kind *read_smalls(object a, object b, Small *x, Small *y) noexcept:
    # The kind of the result, if both operands are small and of the commonest types; else NULL.
    if likely(is_exact(a)):
        if likely(read_small(a, x)) and (read_small(b, y) if likely(type_of(b) == type_of(a))
                                         else PyLong_CheckExact(b) and read_small_int(b, y)):
            return type_of(a)
    elif PyLong_CheckExact(a) and is_exact(b) and read_small(b, y) and read_small_int(a, x):
        return type_of(b)
    return NULL


cdef object mixed(object a, object b, Operation operation, str name):
    cdef Operand x, y
    if PyLong_CheckExact(b) and is_exact(a):
        _keep_b = read(b, &y)
        return operation(type_of(a), view_of(a), y.view)
    if PyLong_CheckExact(a) and is_exact(b):
        _keep_a = read(a, &x)
        return operation(type_of(b), x.view, view_of(b))
    left, right = integer_operand(a), integer_operand(b)
    if left is not None and right is not None:
        _keep_a, _keep_b = read(left, &x), read(right, &y)
        return operation(kind_of(a) or kind_of(b), x.view, y.view)
    if not is_number(a if left is None else b):
        return NotImplemented
    if name in ("lshift", "rshift", "and_", "or_", "xor"):
        refuse_bits_of_floats(a, b)
    # NumPy's own rule for a scalar before an object is to pass on the Python number.
    a, b = plain(unboxed(a), b), plain(b, a)
    return (divmod if name == "divmod" else getattr(operator, name))(a, b)


cdef inline bint is_one_digit(object x) noexcept:
    # An int like most of the constants in a program.
    return PyLong_CheckExact(x) and int_length(x) == 1


cdef inline View digit_view(object x, limb *digit) noexcept:
    digit[0] = int_digits(x)[0]
    return View(digit, -1 if int_negative(x) else 1)


cdef inline object general(object a, object b, Operation operation, str name):
    # `name` is the operator's, for numbers of other types: they get what an int would give them.
    cdef limb digit
    if likely(type_of(a) == type_of(b) and is_exact(a)):
        return operation(type_of(a), view_of(a), view_of(b))
    if is_one_digit(b) and is_exact(a):
        return operation(type_of(a), view_of(a), digit_view(b, &digit))
    if is_one_digit(a) and is_exact(b):
        return operation(type_of(b), digit_view(a, &digit), view_of(b))
    return mixed(a, b, operation, name)


cdef object add_slot(object a, object b):
    cdef Small x, y
    cdef Kind *kind = read_smalls(a, b, &x, &y)
    if likely(kind != NULL):
        return add_small(kind, x, y)
    return general(a, b, add, "add")


cdef object subtract_slot(object a, object b):
    cdef Small x, y
    cdef Kind *kind = read_smalls(a, b, &x, &y)
    if likely(kind != NULL):
        return add_small(kind, x, Small(y.hi, y.lo, not y.negative))
    return general(a, b, subtract, "sub")


cdef object multiply_slot(object a, object b):
    cdef Small x, y
    cdef Kind *kind = read_smalls(a, b, &x, &y)
    if likely(kind != NULL):
        return multiply_small(kind, x, y)
    return general(a, b, multiply_few, "mul")


cdef object floor_divide_slot(object a, object b):
    cdef Small x, y
    cdef Kind *kind = read_smalls(a, b, &x, &y)
    if likely(kind and y.hi | y.lo):
        return from_small(kind, divmod_small(x, y)[0])
    return general(a, b, floor_divide, "floordiv")


cdef object remainder_slot(object a, object b):
    cdef Small x, y
    cdef Kind *kind = read_smalls(a, b, &x, &y)
    if likely(kind and y.hi | y.lo):
        return from_small(kind, divmod_small(x, y)[1])
    return general(a, b, modulo, "mod")


cdef object divmod_slot(object a, object b):
    cdef Small x, y
    cdef Kind *kind = read_smalls(a, b, &x, &y)
    if likely(kind and y.hi | y.lo):
        x, y = divmod_small(x, y)
        return from_small(kind, x), from_small(kind, y)
    return general(a, b, divide_with_remainder, "divmod")


cdef object true_divide_slot(object a, object b):
    return general(a, b, true_divide, "truediv")


cdef inline bint read_count(object count, limb *bits) noexcept:
    # Whether a shift count is of a common type, not negative, and short enough to need no checks.
    if likely(PyLong_CheckExact(count)):
        bits[0] = int_digits(count)[0] if int_length(count) else 0
        return int_length(count) <= 1 and not int_negative(count)
    if not is_exact(count):
        return False
    bits[0] = limbs_of(count)[0]
    return <size_t>number_of(count).size <= 1 and bits[0] >> 32 == 0


cdef object shift_left_slot(object a, object b):
    cdef Small x
    cdef limb bits
    if not likely(is_exact(a) and read_count(b, &bits)):
        return mixed(a, b, shift_left, "lshift")
    if read_small(a, &x) and bits < 64:
        return shift_left_small(type_of(a), x, bits)
    if bits < 64 and length(view_of(a)) <= natural.FEW_LIMBS:
        return shift_left_few(type_of(a), view_of(a), bits)
    return shift_left_by(type_of(a), view_of(a), bits)


cdef object shift_right_slot(object a, object b):
    cdef Small x
    cdef limb bits
    if not likely(is_exact(a) and read_count(b, &bits)):
        return mixed(a, b, shift_right, "rshift")
    if read_small(a, &x) and bits < 64:
        return shift_right_small(type_of(a), x, bits)
    return shift_right_by(type_of(a), view_of(a), bits)


cdef inline Kind *read_small_bits(object a, object b, Small *x, Small *y) noexcept:
    cdef Kind *kind = read_smalls(a, b, x, y)
    if kind:
        x[0], y[0] = twos_complement(x[0]), twos_complement(y[0])
    return kind


cdef object and_slot(object a, object b):
    cdef Small x, y
    cdef Kind *kind = read_small_bits(a, b, &x, &y)
    if likely(kind != NULL):
        return from_twos_complement(kind, x.hi & y.hi, x.lo & y.lo, x.negative & y.negative)
    return general(a, b, bit_and, "and_")


cdef object or_slot(object a, object b):
    cdef Small x, y
    cdef Kind *kind = read_small_bits(a, b, &x, &y)
    if likely(kind != NULL):
        return from_twos_complement(kind, x.hi | y.hi, x.lo | y.lo, x.negative | y.negative)
    return general(a, b, bit_or, "or_")


cdef object xor_slot(object a, object b):
    cdef Small x, y
    cdef Kind *kind = read_small_bits(a, b, &x, &y)
    if likely(kind != NULL):
        return from_twos_complement(kind, x.hi ^ y.hi, x.lo ^ y.lo, x.negative ^ y.negative)
    return general(a, b, bit_xor, "xor")


cdef object power_slot(object a, object b, object c):
    if c is None:
        return general(a, b, power, "pow")
    cdef Operand x, y, m
    base, exponent, modulus = integer_operand(a), integer_operand(b), integer_operand(c)
    if base is not None and exponent is not None and modulus is not None:
        _keep_a, _keep_b, _keep_c = read(base, &x), read(exponent, &y), read(modulus, &m)
        return power_mod(kind_of(a) or kind_of(b) or kind_of(c), x.view, y.view, m.view, NULL)
    if is_number(a) and is_number(b) and is_number(c):
        return pow(plain(a, None), plain(b, None), plain(c, None))
    return NotImplemented


cdef object positive_slot(object a):
    return a if is_exact(a) else from_view(kind_of(a), view_of(a))


cdef object negative_slot(object a):
    cdef Small x
    if read_small(a, &x):
        return from_small(kind_of(a), Small(x.hi, x.lo, not x.negative))
    return from_view(kind_of(a), negated(view_of(a)))


cdef object absolute_slot(object a):
    return negative_slot(a) if number_of(a).size < 0 else positive_slot(a)


cdef object invert_slot(object a):
    cdef limb one = 1
    cdef Small x
    if read_small(a, &x):
        return add_small(kind_of(a), Small(x.hi, x.lo, not x.negative), Small(0, 1, True))
    return subtract(kind_of(a), View(&one, -1), view_of(a))


cdef object int_slot(object a):
    cdef Number *x = number_of(a)
    if likely(<size_t>(x.size + 1) <= 2 and x.limbs[0] >> 63 == 0):
        return PyLong_FromLongLong(x.size * <long long>x.limbs[0])
    return to_int(view_of(a))


cdef object float_slot(object a):
    return to_double(view_of(a))


cdef int bool_slot(object a) noexcept:
    return number_of(a).size != 0


cdef Py_hash_t find_hash(object a) except -1:
    number_of(a).hash = hash_of(view_of(a))
    return number_of(a).hash


# A call through this is never inlined, so a hash that is known costs no saving of registers.
cdef Py_hash_t (*first_hash)(object) except -1
first_hash = find_hash


cdef Py_hash_t hash_slot(object a) except -1:
    return number_of(a).hash if likely(number_of(a).hash != -1) else first_hash(a)


cdef inline object verdict(int order, int relation):
    # Bit `relation` of each mask says whether the relation holds for that order.
    cdef int holds = (1 << Py_EQ | 1 << Py_LE | 1 << Py_GE if order == 0
                      else 1 << Py_NE | 1 << Py_LE | 1 << Py_LT if order < 0
                      else 1 << Py_NE | 1 << Py_GE | 1 << Py_GT)
    return True if holds >> relation & 1 else False


cdef object compare_mixed(object a, object b, int relation):
    cdef Operand y
    other = integer_operand(b)
    if other is not None:
        _keep_b = read(other, &y)
        return verdict(compare(view_of(a), y.view), relation)
    if not is_number(b):
        return NotImplemented
    if is_instance(b, "numpy", "floating"):
        return compare_with_numpy(a, b, relation)
    cdef limb one = 1
    holds = compare_with_decimal(view_of(a), View(&one, 1), b, relation)
    return PyObject_RichCompare(plain(a, None), b, relation) if holds is None else holds


cdef object compare_slot(object a, object b, int relation):
    cdef Small x, y
    if likely(type_of(a) == type_of(b)):
        return verdict(compare(view_of(a), view_of(b)), relation)
    if PyLong_CheckExact(b) and read_small_int(b, &y):
        if read_small(a, &x):
            return verdict(compare_small(x, y), relation)
        return verdict(-1 if x.negative else 1, relation)
    if PyFloat_CheckExact(b):
        if isnan(PyFloat_AS_DOUBLE(b)):
            return relation == Py_NE
        return verdict(compare_with_double(view_of(a), PyFloat_AS_DOUBLE(b)), relation)
    return compare_mixed(a, b, relation)


cdef PyNumberMethods methods


cdef void set_operators(TypeObject *slots) noexcept:
    methods.nb_add, methods.nb_subtract = add_slot, subtract_slot
    methods.nb_multiply, methods.nb_power = multiply_slot, power_slot
    methods.nb_floor_divide, methods.nb_remainder = floor_divide_slot, remainder_slot
    methods.nb_divmod, methods.nb_true_divide = divmod_slot, true_divide_slot
    methods.nb_lshift, methods.nb_rshift = shift_left_slot, shift_right_slot
    methods.nb_and, methods.nb_or, methods.nb_xor = and_slot, or_slot, xor_slot
    methods.nb_invert, methods.nb_absolute = invert_slot, absolute_slot
    methods.nb_negative, methods.nb_positive = negative_slot, positive_slot
    methods.nb_int = methods.nb_index = int_slot
    methods.nb_float, methods.nb_bool = float_slot, bool_slot
    slots.tp_as_number, slots.tp_hash, slots.tp_richcompare = &methods, hash_slot, compare_slot
