from _mparith.bits.word cimport limb


# z[:2] = the cosine and sine of `turns` / `per_circle` of a circle, each within 2**-54 + 2**-60.
# Needs turns < per_circle < 2**60.
cdef void unit_root(double *z, limb turns, limb per_circle) noexcept nogil

# The size in doubles, and the contents, of the table that `fft_table` describes.
cdef Py_ssize_t twiddle_count(Py_ssize_t n, int lanes) noexcept nogil
cdef void fill_twiddles(double *table, Py_ssize_t n, int lanes) noexcept nogil

# The same for a matrix: the twist of each row, and then the table for its tiles.
cdef Py_ssize_t matrix_twiddle_count(Py_ssize_t rows, int lanes) noexcept nogil
cdef void fill_matrix_twiddles(double *table, Py_ssize_t rows, int lanes) noexcept nogil
