"""What a set of limb kernels provides. B is 2**64, and x[:n] is n limbs, lowest first.

Unless a kernel says otherwise, n >= 0, and z is either an operand or disjoint from it.
"""
from _mparith.bits.word cimport limb

# z[:n] = x[:n] +- (y[:n] + carry), returning the carry or borrow. Needs carry <= 1.
ctypedef limb (*CarryPass)(limb *z, const limb *x, const limb *y, Py_ssize_t n,
                           limb carry) noexcept nogil

# z[:n] =, += or -= x[:n] * y, returning the limb carried or borrowed out.
ctypedef limb (*ScalePass)(limb *z, const limb *x, Py_ssize_t n, limb y) noexcept nogil

# z[:n] = x[:n] shifted, returning the bits shifted out, placed as in the next limb.
# Needs n >= 1 and 0 < count < 64. z may overlap x if it lies in the direction of the shift.
ctypedef limb (*ShiftPass)(limb *z, const limb *x, Py_ssize_t n, int count) noexcept nogil

cdef enum:
    REGISTER_DIVISOR = 8
    FUSED_MODULUS = 24
    LONGEST_ROOT = 128
    RESIDUE_BLOCK = 24

cdef struct Folding:
    # Division by one limb d, with its top bit set, where B**2 = (B + v) * d + fold and fold <= d.
    limb d
    limb v
    limb fold
    limb r1
    limb r0

cdef struct WordMatrix:
    limb m00
    limb m01
    limb m10
    limb m11

cdef struct LimbKernels:
    CarryPass add_n
    CarryPass sub_n
    ScalePass mul_1
    ScalePass addmul_1
    ScalePass submul_1
    # z[:xn + yn] = x[:xn] * y[:yn]. Needs xn >= yn >= 1, and z disjoint from both.
    void (*mul)(limb *z, const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn) noexcept nogil
    # z[:2n] = x[:n] ** 2. Needs n >= 1, and z disjoint from x.
    void (*sqr)(limb *z, const limb *x, Py_ssize_t n) noexcept nogil
    # Rows of long division, from the top, until a digit is too close to call; or NULL. Returns
    # the rows left, k: then q[k:qn] is written, and u[k:k + dn] is the remainder so far.
    # Needs 2 <= dn <= row_divisor, qn >= 1, d's top bit set, and u[qn:qn + dn] < d.
    Py_ssize_t (*quotient_rows)(limb *q, Py_ssize_t qn, limb *u,
                                const limb *d, Py_ssize_t dn) noexcept nogil
    # Rewrite (r1, u[:n]) as u[:n] * d + (r1, r0), where the new r1 may be any limb.
    # Needs n >= 2 and r1 < d.
    void (*fold_quotient)(limb *u, Py_ssize_t n, Folding *state) noexcept nogil
    # Both need n >= 1 and entries below 2**63.
    # x[:n + 1], y[:n + 1] = x[:n] * m00 + y[:n] * m10, x[:n] * m01 + y[:n] * m11.
    void (*times_matrix)(limb *x, limb *y, Py_ssize_t n, const WordMatrix *w) noexcept nogil
    # x[:n], y[:n] = x * m11 - y * m01, y * m00 - x * m10, modulo B**n.
    void (*undo_matrix)(limb *x, limb *y, Py_ssize_t n, const WordMatrix *w) noexcept nogil
    # z[:n] = t[:2n] / B**n mod m[:n], spoiling t. Needs n >= 1, t < m * B**n, an odd m,
    # inverse = -1 / m mod B, and z disjoint from t.
    void (*redc)(limb *z, limb *t, const limb *m, Py_ssize_t n, limb inverse) noexcept nogil
    # z[:n] = z**(2**squarings) * y[:n] in Montgomery's form; or NULL. y may be NULL. Where
    # 4m < B**n, all three are below 2m. Needs 3 <= n <= FUSED_MODULUS, and the rest as `redc` does.
    void (*power_step)(limb *z, int squarings, const limb *y, const limb *m, Py_ssize_t n,
                       limb inverse) noexcept nogil
    Py_ssize_t row_divisor  # at least REGISTER_DIVISOR; or 0, without `quotient_rows`
    # As the function of this name in limbs/roots/long_root.pxi; or NULL.
    Py_ssize_t (*root_rows)(limb *s, limb *rest, Py_ssize_t n, limb *twice, limb v1,
                            limb v0) noexcept nogil

cdef enum Logic:
    AND
    OR
    XOR

cdef struct Masks:
    limb x
    limb y
    limb z

cdef struct LinearKernels:
    # These two repay their set-up only on long operands.
    CarryPass add_n
    CarryPass sub_n
    ShiftPass shift_left
    ShiftPass shift_right
    # How many limbs at the low end of x[:n] equal `value`, and how many at the high end.
    Py_ssize_t (*low_run)(const limb *x, Py_ssize_t n, limb value) noexcept nogil
    Py_ssize_t (*high_run)(const limb *x, Py_ssize_t n, limb value) noexcept nogil
    # z[:n] = logic(x[:n] ^ masks.x, y[:n] ^ masks.y) ^ masks.z.
    void (*logic)(Logic logic, limb *z, const limb *x, const limb *y, Py_ssize_t n,
                  const Masks *masks) noexcept nogil
    Py_ssize_t (*popcount)(const limb *x, Py_ssize_t n) noexcept nogil
    # A number below 2**60 that is congruent to x[:n] modulo 2**48 - 1. Needs n < 2**30, and a
    # multiple of RESIDUE_BLOCK.
    limb (*residue_48)(const limb *x, Py_ssize_t n) noexcept nogil


cdef inline bint reaches(const limb *x, const limb *m, Py_ssize_t n) noexcept nogil:
    # Whether x[:n] >= m[:n]. Needs n >= 1.
    while n > 1 and x[n - 1] == m[n - 1]:
        n -= 1
    return x[n - 1] >= m[n - 1]


cdef inline limb apply_logic(Logic logic, limb x, limb y) noexcept nogil:
    return x & y if logic == AND else x | y if logic == OR else x ^ y


cdef inline limb fold_48(limb x, int shift) noexcept nogil:
    # Congruent to x << shift modulo 2**48 - 1, and below 2**49. Needs shift <= 32.
    return (x << (16 + shift) >> 16) + (x >> (48 - shift))
