"""The word primitives over arrays: a vector at a time where lanes help, and else one by one."""
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

cimport _mparith.bits.word as word
from _mparith.bits.word cimport LIMB_MAX, limb
from _mparith.kernels.compress cimport multiply_high
from _mparith.kernels.lanes cimport (
    LANES, load_words, multiply_halves, splat_word, store_words, vword,
)
from _mparith.kernels.words cimport ADD, DIV, MUL, REM, SUB, Primitive, WordKernels


ctypedef fused Word:
    uint8_t
    uint16_t
    uint32_t
    uint64_t


cdef inline void apply(Primitive primitive, Word *first, Word *second,
                       Word x, Word y, Word z) noexcept nogil:
    if Word is uint8_t:
        first[0], second[0] = word.add8(x, y, z) if primitive == ADD else word.sub8(x, y, z)
    elif Word is uint16_t:
        first[0], second[0] = word.add16(x, y, z) if primitive == ADD else word.sub16(x, y, z)
    elif Word is uint32_t:
        if primitive == ADD or primitive == SUB:
            first[0], second[0] = word.add32(x, y, z) if primitive == ADD else word.sub32(x, y, z)
        elif primitive == MUL:
            first[0], second[0] = word.mul32(x, y)
        elif primitive == DIV and x < z:
            first[0], second[0] = word.div32(x, y, z)
        elif primitive == REM and z:
            first[0] = word.rem32(x, y, z)
    elif primitive == ADD or primitive == SUB:
        first[0], second[0] = word.add64(x, y, z) if primitive == ADD else word.sub64(x, y, z)
    elif primitive == MUL:
        first[0], second[0] = word.mul64(x, y)
    elif primitive == DIV and x < z:
        first[0], second[0] = word.div64(x, y, z)
    elif primitive == REM and z:
        first[0] = word.rem64(x, y, z)


cdef inline void add_lanes(void *total, void *carry_out, vword x, vword y, vword carry,
                           bint subtract, int width) noexcept nogil:
    # Each lane holds words of `width` bits. Their top bits are added apart, so that no carry
    # crosses into the next word. Subtraction adds the complement, with the carries inverted.
    cdef vword ones = splat_word(LIMB_MAX // (LIMB_MAX >> (64 - width))), tops = ones << (width - 1)
    if subtract:
        y, carry = ~y, carry ^ ones
    cdef vword low = (x & ~tops) + (y & ~tops) + carry
    carry = ((x & y | (x | y) & low) & tops) >> (width - 1)
    store_words(total, low ^ (x ^ y) & tops)
    store_words(carry_out, carry ^ ones if subtract else carry)


cdef inline void multiply_lanes(void *hi, void *lo, vword x, vword y, int width) noexcept nogil:
    cdef vword half = splat_word(LIMB_MAX >> 32), middle
    cdef vword bottom = multiply_halves(x, y), top = multiply_halves(x >> 32, y >> 32)
    if width == 32:
        store_words(hi, bottom >> 32 | top & ~half)
        store_words(lo, bottom & half | top << 32)
    else:
        store_words(hi, multiply_high(x, y, &middle))
        store_words(lo, bottom & half | middle << 32)


cdef inline limb sweep(Primitive primitive, Word **results, const void **operands,
                       Py_ssize_t n) noexcept nogil:
    cdef Word *first = results[0]
    cdef Word *second = results[1]
    cdef const Word *x = <const Word *>operands[0]
    cdef const Word *y = <const Word *>operands[1]
    cdef const Word *z = <const Word *>operands[2]
    cdef bint has_carry = primitive == ADD or primitive == SUB
    cdef int width = 8 * sizeof(Word), step = 64 * LANES // width
    cdef vword left, right, carry, lane_carries = splat_word(0)
    cdef Py_ssize_t i = 0
    while LANES >= 4 and (has_carry or primitive == MUL) and i + step <= n:
        left, right = load_words(x + i), load_words(y + i)
        if has_carry:
            carry = load_words(z + i)
            lane_carries |= carry
            add_lanes(first + i, second + i, left, right, carry, primitive == SUB, width)
        else:
            multiply_lanes(first + i, second + i, left, right, width)
        i += step
    cdef Word third, carries = 0
    for i in range(i, n):
        third = 0 if primitive == MUL else z[i]
        carries |= third if has_carry else 0
        apply(primitive, first + i, second + i, <Word>x[i], <Word>y[i], third)
    cdef Word seen[64]
    store_words(seen, lane_carries)
    for i in range(step):
        carries |= seen[i]
    return carries


cdef limb run(Primitive primitive, Word **results, const void **operands,
              Py_ssize_t n) noexcept nogil:
    # Each call makes a loop of its own, in which the primitive is a constant.
    if primitive == ADD:
        return sweep(ADD, results, operands, n)
    if primitive == SUB:
        return sweep(SUB, results, operands, n)
    if primitive == MUL:
        return sweep(MUL, results, operands, n)
    if primitive == DIV:
        return sweep(DIV, results, operands, n)
    return sweep(REM, results, operands, n)


cdef limb run_sized(Primitive primitive, int size, void **results, const void **operands,
                    Py_ssize_t n) noexcept nogil:
    if size == 1:
        return run(primitive, <uint8_t **>results, operands, n)
    if size == 2:
        return run(primitive, <uint16_t **>results, operands, n)
    if size == 4:
        return run(primitive, <uint32_t **>results, operands, n)
    return run(primitive, <uint64_t **>results, operands, n)


cdef WordKernels words_kernels = WordKernels(run_sized)
words_table = PyCapsule_New(&words_kernels, NULL, NULL)
