"""Matrix products by cutting entries into digits, and multiplying every pair of planes.

Digits of u and v bits have products of at most 2**(u + v - 2). So `depth` of them add up exactly in
doubles if u + v - 2 + log2(depth) <= 53. Those sums go into 64-bit ones, where all the terms of one
weight stay within 2**62 if u + v - 2 + log2(terms) <= 62. Either u = v, or one operand is a single
digit, so that terms of one weight lie side by side and make one product of planes.
"""
from libc.math cimport INFINITY


cdef struct DigitPlan:
    Py_ssize_t a_count
    Py_ssize_t b_count
    int a_bits
    int b_bits
    Py_ssize_t depth
    double cycles


cdef inline void try_digits(DigitPlan *best, const Grid *a, const Grid *b, int a_bits, int b_bits,
                            Py_ssize_t depth) noexcept nogil:
    if min(a_bits, b_bits) < 1:
        return
    a_bits, b_bits = min(a_bits, 51), min(b_bits, 51)
    cdef Py_ssize_t a_count = digits_in(a.bits, a_bits), b_count = digits_in(b.bits, b_bits)
    if a_bits + b_bits - 2 + ceiling_log(min(a_count, b_count) * a.columns) > 62:
        return
    cdef double m = a.rows, k = a.columns, n = whole_vectors(b.columns)
    cdef double sums = a_count + b_count - 1
    cdef double terms = k * a_count * b_count * (1 + 8.0 / depth) + 8 * sums
    cdef double cycles = (m * n * (terms * term_cycles + sums + 2 * signed_width(a.bits + b.bits))
                          + 1.4 * (m * whole_vectors(a.columns) * a_count + k * n * b_count)
                          + 60 * sums + 400)
    if cycles < best.cycles:
        best[0] = DigitPlan(a_count, b_count, a_bits, b_bits, depth, cycles)


cdef DigitPlan plan_digits(const Grid *a, const Grid *b) noexcept nogil:
    cdef DigitPlan best = DigitPlan(0, 0, 0, 0, 0, INFINITY)
    if max(a.bits, b.bits) > LONGEST_SPLIT:
        return best
    cdef int64_t most = a.columns * (min(a.bits, b.bits) // 16 + 1)  # terms of one weight
    cdef int level, both, levels = min(ceiling_log(most), ceiling_log(DEPTH))
    for level in range(levels, max(min(levels, 4), levels - 3) - 1, -1):
        both = min(55 - level, 64 - ceiling_log(most))
        try_digits(&best, a, b, both // 2, both // 2, 1 << level)
        if a.bits < both - 8:
            try_digits(&best, a, b, a.bits + 1, both - a.bits - 1, 1 << level)
        if b.bits < both - 8:
            try_digits(&best, a, b, both - b.bits - 1, b.bits + 1, 1 << level)
        if best.a_count == 1 == best.b_count:
            break
    return best


cdef inline double digit_scratch(const DigitPlan *plan, const Grid *a,
                                 const Grid *b) noexcept nogil:
    cdef double m = a.rows, k = a.columns, n = whole_vectors(b.columns)
    return m * k * plan.a_count + k * n * plan.b_count + m * n * (plan.a_count + plan.b_count - 1)


cdef Status multiply_by_digits(Context *context, const DigitPlan *plan, const Grid *c,
                               const Grid *a, const Grid *b) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Py_ssize_t weight, first, pairs, k = a.columns
    cdef Py_ssize_t a_step = padded_step(k * plan.a_count), b_step = padded_step(b.columns)
    cdef Planes sums
    # The digits of a lie side by side, and those of b one above the other, the last first.
    cdef double *a_room = take_reals(context, a.rows * a_step)
    cdef double *b_room = take_reals(context, plan.b_count * k * b_step) if a_room else NULL
    if not b_room:
        return FAILED
    cdef Planes left = Planes(a_room, a_step, k, plan.a_count, plan.a_bits)
    cdef Planes right = Planes(b_room + (plan.b_count - 1) * k * b_step, b_step, -k * b_step,
                               plan.b_count, plan.b_bits)
    if (take_planes(context, &sums, plan.a_count + plan.b_count - 1, c.rows, c.columns,
                    plan.a_bits if plan.a_count > 1 else plan.b_bits if plan.b_count > 1 else 63)
            or split_grid(context, &left, a, False) or split_grid(context, &right, b, True)):
        return FAILED
    cdef Gemm product = Gemm(REPLACE_WORDS, NULL, sums.row_step, NULL, a_step, 1, NULL, b_step,
                             c.rows, c.columns, 0, plan.depth, NULL, 0)
    for weight in range(sums.count):
        first = max(weight - plan.b_count + 1, 0)
        pairs = min(weight + 1, plan.a_count) - first
        product.c, product.k = plane_at(&sums, weight), pairs * k
        product.a, product.b = plane_at(&left, first), plane_at(&right, weight - first)
        if multiply_planes(context, &product):
            return FAILED
    if join_planes(context, c, &sums):
        return FAILED
    release(context, mark)
    return OK
