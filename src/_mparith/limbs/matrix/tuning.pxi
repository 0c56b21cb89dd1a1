from libc.math cimport log2, sqrt

from _mparith.kernels cimport lanewise_table
from _mparith.kernels.matrix_table cimport MatrixKernels
from _mparith.limbs cimport thresholds


cdef const MatrixKernels *matrix_kernels = <const MatrixKernels *>lanewise_table("matrix")
cdef int lanes = matrix_kernels.lanes

# The estimates were fitted on Zen 4.
term_cycles = 0.135 if lanes > 2 else 0.3
tuning = MatrixTuning(
    classical=1, by_digits=1, by_primes=1, by_spectra=1, by_words=1, bareiss=1, cramer=1, lifting=1,
    packed_convolution=1, fft_convolution=1, ntt_convolution=1,
    double_panel=32, word_panel=128, long_panel=16, group=512, free_scratch=1 << 20,
)


cdef double product_cycles(double xn, double yn) noexcept nogil:
    cdef double shorter = min(xn, yn), total = xn + yn
    if shorter >= thresholds.fft_mul:
        return total * log2(shorter) * (2.2 if lanes > 2 else 5)
    if lanes == 8 and shorter > 12:
        return 10 * total + 0.2 * xn * yn
    return 1.5 * max(xn, yn) * min(shorter, 5 * sqrt(shorter))


def tune(**settings: float) -> dict[str, float]:
    """Change the tuning for the whole process, and return what it was. For tests."""
    global tuning
    before: dict[str, float] = tuning
    tuning = before | settings
    return before
