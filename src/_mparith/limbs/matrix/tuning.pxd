"""Every choice between methods. Each method estimates its own cycles, and the cheapest is taken."""


cdef struct MatrixTuning:
    # What each estimate is multiplied by. 0 forces a method wherever it can work.
    double classical
    double by_digits
    double by_primes
    double by_spectra
    double by_words  # modulo a word, with no product over the integers
    double bareiss
    double cramer
    double lifting
    double packed_convolution
    double fft_convolution
    double ntt_convolution
    # The most columns that are eliminated without a matrix product, by the size of the modulus.
    Py_ssize_t double_panel
    Py_ssize_t word_panel
    Py_ssize_t long_panel
    Py_ssize_t group  # the most primes, or steps of lifting, that one product turns into integers
    Py_ssize_t free_scratch  # limbs that a product may take, however small its operands

cdef MatrixTuning tuning
cdef double term_cycles  # for one term of a product of doubles

# For one product of numbers with this many limbs.
cdef double product_cycles(double xn, double yn) noexcept nogil
