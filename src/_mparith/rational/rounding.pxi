from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    Call, Kind, View, allocate, begin, check_limit, compare, divide_with_remainder, end, from_int,
    from_view, from_word, length, limbs_of, unlimited, view_of,
)
from _mparith.limbs cimport (
    FAILED, OK, Context, Matrix, Pair, Status, bit_length, bits_at, open_matrix, polled_clear,
    polled_copy, reduce_to_floor,
)
from _mparith.python.types cimport type_of


cdef object nearest_integer(object top, object bottom):
    cdef View x = view_of(top), y = view_of(bottom)
    if length(x) + 1 < y.size:
        return from_word(type_of(top), 0, False)
    whole, rest = divide_with_remainder(type_of(top), x, y)
    cdef View left = view_of(rest)
    cdef int64_t bits = bit_length(y.limbs, y.size), place = max(bits - 63, 0)
    cdef limb twice = 2 * bits_at(left.limbs, left.size, place)
    cdef limb leading = bits_at(y.limbs, y.size, place)
    cdef int order = (twice > leading) - (twice + 2 <= leading)
    if not order:
        gap = bottom - rest
        order = compare(left, view_of(gap))
    return whole + 1 if order > 0 or order == 0 and whole & 1 else whole


cdef object nearest_decimal(Family *family, object x, object places):
    top, bottom = top_of(x), bottom_of(x)
    one, ten = from_word(family.integer, 1, False), from_word(family.integer, 10, False)
    bottom_bits = bottom.bit_length()
    # With log2(10) > 3.3219: a unit over twice x gives 0, and is never worth computing.
    unit_bits = abs(places) * 33219 // 10000
    if places < 0 and unit_bits > top.bit_length() - bottom_bits + 2:
        return assemble(family, one - 1, one)
    if unit_bits > bottom_bits and places > 0:
        if not pow(ten, min(places, bottom_bits), bottom):
            return x
        # The result is another fraction so near to x that its denominator must be this long.
        check_limit(unit_bits - bottom_bits)
    with unlimited():
        scale = ten ** abs(places)
        if places < 0:
            value = assemble(family, nearest_integer(top, bottom * scale) * scale, one)
        else:
            top = nearest_integer(top * scale, bottom)
            value = reduced(family, view_of(top), view_of(scale))
    return within_limit(value)


cdef Status euclid_to_floor(Context *context, limb *z, View a, View b,
                            Py_ssize_t floor) noexcept nogil:
    # z = the reduced a and b, then m00, m01, m10 and m11, each as long as b. Needs 0 < a < b.
    cdef Py_ssize_t i, n = b.size
    cdef Pair pair
    cdef Matrix m
    pair.value[0], pair.value[1], pair.n = z, z + n, n
    if (polled_clear(context, z, 6 * n) or polled_copy(context, z, a.limbs, a.size)
            or polled_copy(context, z + n, b.limbs, n) or open_matrix(context, &m, 2, n)
            or reduce_to_floor(context, &pair, &m, floor)):
        return FAILED
    for i in range(4):
        if polled_copy(context, z + (2 + i) * n, m.entry[i >> 1][i & 1], m.n):
            return FAILED
    return OK


cdef list euclid_until(Kind *kind, View a, View b, int64_t bits):
    # As `euclid_to_floor`, as far as keeps the matrix below 2**bits. Its entries are at most b over
    # the smaller of the reduced numbers.
    cdef Py_ssize_t i, n = b.size
    cdef Call call
    storage = allocate(kind, 6 * n)
    end(&call, euclid_to_floor(begin(&call), limbs_of(storage), a, b, n - (bits >> 6)))
    return [from_view(kind, View(limbs_of(storage) + i * n, n)) for i in range(6)]


cdef object nearest_fraction(Family *family, object x, object most):
    # The columns of Euclid's matrix are neighbours in a Farey sequence, on either side of the
    # fractional part. Steps go on until the denominator of their mediant would be too large.
    bottom = bottom_of(x)
    if bottom <= most:
        return x
    most = from_int(family.integer, most)
    whole, rest = divmod(top_of(x), bottom)
    a, b, a_top, b_top, a_bottom, b_bottom = euclid_until(
        family.integer, view_of(rest), view_of(bottom), most.bit_length() - 1)
    while True:
        if a < b:
            a, b, a_top, b_top, a_bottom, b_bottom = b, a, b_top, a_top, b_bottom, a_bottom
        term, room = a // b, (most - b_bottom) // a_bottom
        steps = min(term, room)
        a, b_top, b_bottom = a - steps * b, b_top + steps * a_top, b_bottom + steps * a_bottom
        if room < term:
            break
        PyErr_CheckSignals()
    # Each column's distance from x is the other's remainder over its own denominator and x's.
    if a * a_bottom < b * b_bottom:
        a_top, a_bottom = b_top, b_bottom
    with unlimited():
        value = assemble(family, whole * a_bottom + a_top, a_bottom)
    return within_limit(value)
