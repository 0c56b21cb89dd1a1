"""A ring whose elements are batches: one residue for each vector lane, or just one.

Digit j of a batch's residue l is at [j * lanes + l]. With one lane, digits are limbs and a batch is
an element of the plain ring. Like that ring, this one serves one thread.
"""
from _mparith.bits.word cimport limb
from _mparith.kernels.batch_table cimport BatchModulus
from _mparith.limbs.context cimport Context, Status
from _mparith.limbs.ring cimport Ring


cdef struct BatchRing:
    Ring ring
    int lanes
    Py_ssize_t digits
    Py_ssize_t size  # of a batch, in limbs
    Py_ssize_t work  # of a product
    # Only with several lanes:
    BatchModulus modulus
    const limb *unit_squared  # as a batch
    const limb *plain_one
    limb *scratch

# For working on `count` residues in all.
cdef Status make_batch_ring(Context *context, BatchRing *batch, const Ring *ring,
                            Py_ssize_t count) noexcept nogil
cdef Status share_batch_ring(Context *context, BatchRing *batch,
                             const BatchRing *original) noexcept nogil

# Write x[:xn] < m to a lane of z; then, once each lane is written, `enter_batch`.
cdef void put_residue(const BatchRing *batch, limb *z, int lane, const limb *x,
                      Py_ssize_t xn) noexcept nogil
cdef Status enter_batch(Context *context, BatchRing *batch, limb *z) noexcept nogil

# z[:count * n] = the residues in the first `count` lanes of x, which is spoiled.
cdef Status leave_batch(Context *context, BatchRing *batch, limb *z, limb *x,
                        int count) noexcept nogil

cdef Status batch_multiply(Context *context, BatchRing *batch, limb *z, const limb *x,
                           const limb *y) noexcept nogil
