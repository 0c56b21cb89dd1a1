"""Sums and modular products of arrays of items.

In a sum, items lie across the lanes, and their carries travel through the bits of a mask.

In a product, each item has a lane. With m of k bits and R = 2**(52 * digits) >= 2**(k + 4), let
H = x * y >> k - 2, which is below R / 4, and let u = R * 2**(k - 2) // m. Then H * u / R falls
short of x * y / m by less than 1/2 for what H drops, 1/4 for what u drops, and 2**-47 for the low
columns that are skipped. So its floor is the quotient or one less: one subtraction finishes.

P. Barrett, "Implementing the Rivest Shamir and Adleman Public Key Encryption Algorithm on a
Standard Digital Signal Processor", CRYPTO 1986.
"""
from cpython.pycapsule cimport PyCapsule_New
from libc.string cimport memcpy

from _mparith.bits.word cimport LIMB_MAX, limb
from _mparith.kernels.digits cimport (
    DIGIT_MASK, HIGH_BIAS, LOW_BIAS, WIDE_DIGITS, add_product, enter_digit_mode, factor_of,
    leave_digit_mode,
)
from _mparith.kernels.item_table cimport MOST_LANE_DIGITS, ItemKernels, ItemModulus
from _mparith.kernels.lanes cimport (
    LANES, add_where, lanes_below, lanes_equal, load_words, splat_word, store_words, vword,
)
from _mparith.kernels.reals cimport (
    FloatMode, bits_of, enter_standard_mode, leave_standard_mode, real_of, splat_real, transpose,
    vreal, where_negative,
)
from _mparith.kernels.residues cimport Prime, mul_mod


cdef enum:
    MOST = MOST_LANE_DIGITS


cdef inline const limb *repeated(limb *room, const limb *x, Py_ssize_t n) noexcept nogil:
    cdef int lane
    for lane in range(LANES):
        room[lane] = x[lane & (n - 1)]
    return room


cdef inline Py_ssize_t add_vectors(limb *z, const limb *x, Py_ssize_t x_step, const limb *y,
                                   Py_ssize_t y_step, Py_ssize_t vectors, unsigned tops,
                                   bint is_signed, bint subtract) noexcept nogil:
    cdef vword a, b, total, ones = splat_word(LIMB_MAX)
    cdef unsigned made, passed, carried, overflowed
    cdef Py_ssize_t i
    for i in range(vectors):
        a, b = load_words(x + i * x_step), load_words(y + i * y_step)
        total = a - b if subtract else a + b
        made = lanes_below(a, b) if subtract else lanes_below(total, a)
        passed = lanes_equal(total, splat_word(0) if subtract else ones)
        carried = (2 * (made & ~tops) + (passed & ~tops)) ^ (passed & ~tops)
        total = add_where(total, carried, ones if subtract else splat_word(1))
        if is_signed:
            overflowed = lanes_below(ones >> 1, (a ^ total) & (a ^ b if subtract else b ^ total))
        else:
            overflowed = made | passed & carried
        if overflowed & tops:
            return i
        store_words(z + i * LANES, total)
    return vectors


cdef Py_ssize_t add(limb *z, const limb *x, bint x_moves, const limb *y, bint y_moves,
                    Py_ssize_t count, Py_ssize_t n, bint is_signed, bint subtract) noexcept nogil:
    cdef limb rooms[2][LANES]
    if LANES < 4 or n > LANES or n != 2 and n != 4 and n != 8:
        return 0
    cdef unsigned tops = (0xAA if n == 2 else 0x88 if n == 4 else 0x80) & ((1 << LANES) - 1)
    cdef Py_ssize_t vectors = count * n // LANES, dx = LANES * x_moves, dy = LANES * y_moves
    x = x if x_moves else repeated(rooms[0], x, n)
    y = y if y_moves else repeated(rooms[1], y, n)
    if subtract:
        vectors = add_vectors(z, x, dx, y, dy, vectors, tops, is_signed, True)
    else:
        vectors = add_vectors(z, x, dx, y, dy, vectors, tops, is_signed, False)
    return vectors * LANES // n


cdef int digits_for(int bits) noexcept nogil:
    cdef int n = (bits + 63) // 64
    if not WIDE_DIGITS or n > min(LANES, 4) and (n != 6 or LANES < 6):
        return 0
    if LANES == 4 and 48 < bits <= 64:
        return 0  # The scalar loop is quicker.
    return 1 if bits <= 48 else 8 if n == 6 else n + 1


cdef inline void load_factors(vword *factors, const limb *x, bint moves, int n,
                              int digits) noexcept nogil:
    cdef vword rows[LANES]
    cdef vword digit
    cdef int j, place, shift
    if not moves:
        for j in range(n):
            rows[j] = splat_word(x[j])
    elif n == 1:
        rows[0] = load_words(x)
    else:
        for j in range(LANES):
            rows[j] = load_words(x + j * n)
        transpose(<vreal *>rows)
    for j in range(digits):
        place, shift = 52 * j // 64, 52 * j % 64
        digit = rows[place] >> shift
        if shift > 12 and place + 1 < n:
            digit |= rows[place + 1] << (64 - shift)
        factors[j] = factor_of(digit & splat_word(DIGIT_MASK))


cdef inline void store_digits(limb *z, const vword *x, int n, int digits) noexcept nogil:
    cdef vword rows[LANES]
    cdef int j, place, shift
    for j in range(LANES):
        rows[j] = splat_word(0)
    for j in range(digits):
        place, shift = 52 * j // 64, 52 * j % 64
        rows[place] |= x[j] << shift
        if shift > 12 and place + 1 < n:
            rows[place + 1] |= x[j] >> (64 - shift)
    if n == 1:
        store_words(z, rows[0])
        return
    transpose(<vreal *>rows)
    for j in range(LANES):
        if j * n + LANES <= n * LANES:  # What goes past this item is soon written over.
            store_words(z + j * n, rows[j])
        else:
            memcpy(z + j * n, &rows[j], 8 * n)


cdef inline void multiply_columns(vword *z, const vword *x, const vword *y, int digits, int first,
                                  int stop) noexcept nogil:
    # The digits of the sum of x[i] * y[j] with first <= i + j < stop, from z[first] to z[stop].
    cdef int i, j
    for i in range(first, stop + 1):
        z[i] = splat_word(0)
    for i in range(digits):
        for j in range(digits):
            if first <= i + j < stop:
                add_product(&z[i + j], &z[i + j + 1], x[i], y[j])
                z[i + j] -= splat_word(LOW_BIAS)
                z[i + j + 1] -= splat_word(HIGH_BIAS)
    for i in range(first, stop):
        z[i + 1] += z[i] >> 52
        z[i] &= splat_word(DIGIT_MASK)


cdef inline vword subtract_digits(vword *z, const vword *x, const vword *y,
                                  int digits) noexcept nogil:
    # Returns the borrow.
    cdef vword difference, borrow = splat_word(0)
    cdef int j
    for j in range(digits):
        difference = x[j] - y[j] - borrow
        z[j], borrow = difference & splat_word(DIGIT_MASK), difference >> 63
    return borrow


cdef inline Py_ssize_t mulmod_each(limb *z, const limb *x, bint x_moves, const limb *y,
                                   bint y_moves, Py_ssize_t count, const ItemModulus *modulus,
                                   int n, int digits) noexcept nogil:
    cdef vword a[MOST]
    cdef vword b[MOST]
    cdef vword m[MOST]
    cdef vword m_factors[MOST]
    cdef vword reciprocal[MOST]
    cdef vword product[2 * MOST]
    cdef vword columns[2 * MOST]
    cdef vword keep
    cdef int j, shift = (modulus.bits - 2) % 52
    cdef const vword *high = product + (modulus.bits - 2) // 52
    # Each load of an item takes a whole vector, so the last few items are left alone.
    cdef Py_ssize_t i = 0, spare = 0 if n == 1 else (LANES - 1) // n
    for j in range(digits):
        m[j] = splat_word(modulus.m[j])
        m_factors[j], reciprocal[j] = factor_of(m[j]), factor_of(splat_word(modulus.reciprocal[j]))
    while i + LANES + spare <= count:
        load_factors(a, x + i * n * x_moves, x_moves, n, digits)
        load_factors(b, y + i * n * y_moves, y_moves, n, digits)
        multiply_columns(product, a, b, digits, 0, 2 * digits - 1)
        for j in range(digits):
            a[j] = factor_of((high[j] >> shift | high[j + 1] << (52 - shift))
                             & splat_word(DIGIT_MASK))
        multiply_columns(columns, a, reciprocal, digits, max(digits - 2, 0), 2 * digits - 1)
        for j in range(digits):
            a[j] = factor_of(columns[digits + j])
        multiply_columns(columns, a, m_factors, digits, 0, digits)
        subtract_digits(a, product, columns, digits)
        keep = splat_word(0) - subtract_digits(b, a, m, digits)
        for j in range(digits):
            a[j] = a[j] & keep | b[j] & ~keep
        store_digits(z + i * n, a, n, digits)
        i += LANES
    return i


cdef inline vreal load_reals(const limb *x, bint moves) noexcept nogil:
    cdef vreal bias = splat_real(2.0 ** 52)
    return real_of((load_words(x) if moves else splat_word(x[0])) | bits_of(bias)) - bias


cdef Py_ssize_t mulmod_reals(limb *z, const limb *x, bint x_moves, const limb *y, bint y_moves,
                             Py_ssize_t count, limb modulus) noexcept nogil:
    # For a modulus of up to 48 bits, so the quotient that `mul_mod` takes is within 5/8.
    cdef FloatMode mode = enter_standard_mode()
    cdef Prime m = Prime(splat_real(modulus), splat_real(1 / <double>modulus))
    cdef vreal bias = splat_real(2.0 ** 52), rest
    cdef Py_ssize_t i = 0
    while i + LANES <= count:
        rest = mul_mod(load_reals(x + i * x_moves, x_moves), load_reals(y + i * y_moves, y_moves),
                       m)
        store_words(z + i, bits_of(rest + where_negative(rest, m.p) + bias) - bits_of(bias))
        i += LANES
    leave_standard_mode(mode)
    return i


cdef Py_ssize_t mulmod(limb *z, const limb *x, bint x_moves, const limb *y, bint y_moves,
                       Py_ssize_t count, const ItemModulus *modulus) noexcept nogil:
    if not WIDE_DIGITS:
        return 0
    if modulus.digits == 1:
        return mulmod_reals(z, x, x_moves, y, y_moves, count, modulus.m[0])
    cdef FloatMode mode = enter_digit_mode()
    if modulus.n == 1:
        count = mulmod_each(z, x, x_moves, y, y_moves, count, modulus, 1, 2)
    elif modulus.n == 2:
        count = mulmod_each(z, x, x_moves, y, y_moves, count, modulus, 2, 3)
    elif modulus.n == 3:
        count = mulmod_each(z, x, x_moves, y, y_moves, count, modulus, 3, 4)
    elif modulus.n == 4:
        count = mulmod_each(z, x, x_moves, y, y_moves, count, modulus, 4, 5)
    elif LANES == 8:
        count = mulmod_each(z, x, x_moves, y, y_moves, count, modulus, 6, 8)
    leave_digit_mode(mode)
    return count


cdef ItemKernels item_kernels = ItemKernels(LANES, add, digits_for, mulmod)
items_table = PyCapsule_New(&item_kernels, NULL, NULL)
