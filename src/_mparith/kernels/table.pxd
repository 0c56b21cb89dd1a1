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

cdef struct LinearKernels:
    # Null where lanes do not beat the carry flag.
    CarryPass add_n
    CarryPass sub_n
    ShiftPass shift_left
    ShiftPass shift_right
