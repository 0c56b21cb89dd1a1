"""The FFT's lengths, each with the widest digit that the bound in docs/transforms.md allows."""


cdef struct FftPlan:
    Py_ssize_t points
    Py_ssize_t rows  # 0 unless the points form a matrix
    int bits  # in a digit
    Py_ssize_t limbs  # products are modulo B**limbs + 1
    double **twiddles  # where the table is cached, once it has been made
    Py_ssize_t reach  # the most limbs that two operands may have together, if above `limbs`

cdef enum:
    MOST_FFT_PLANS = 64

cdef int fft_plan_count
# By increasing size. Those in [False] are for operands of at most `limbs` limbs together; those in
# [True] have narrower digits, for operands of fewer than `limbs` limbs each.
cdef FftPlan fft_plans[2][MOST_FFT_PLANS]
cdef const FftPlan *row_plan  # whose table the rows of every matrix use

# A result is off by at most this, times the product of its operands' Euclidean norms.
cdef double relative_error(const FftPlan *plan) noexcept nogil

# The smallest plan with at least this many limbs, or NULL.
cdef const FftPlan *fft_plan(Py_ssize_t limbs, bint wraps) noexcept nogil

# The size of the plan's table, in doubles; and the table, or NULL on failure.
cdef Py_ssize_t table_size(const FftPlan *plan) noexcept nogil
cdef const double *twiddles_of(Context *context, const FftPlan *plan) noexcept nogil
