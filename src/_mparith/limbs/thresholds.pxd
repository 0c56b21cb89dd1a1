"""Sizes, in limbs, from which each algorithm takes over. `tuned.py` holds their values."""

cdef struct Thresholds:
    Py_ssize_t karatsuba_mul
    Py_ssize_t karatsuba_sqr
    Py_ssize_t fft_mul
    Py_ssize_t fft_sqr
    Py_ssize_t ntt_product
    Py_ssize_t folded_divide
    Py_ssize_t folded_remainder
    Py_ssize_t recursive_divide
    Py_ssize_t newton_inverse
    Py_ssize_t newton_divide
    Py_ssize_t reused_divide
    Py_ssize_t barrett_reduce
    Py_ssize_t lanes_give_way
    Py_ssize_t half_gcd
    Py_ssize_t recursive_gcd
    Py_ssize_t recursive_gcdext
    Py_ssize_t recursive_to_radix
    Py_ssize_t recursive_from_radix
    Py_ssize_t trial_tree

cdef Thresholds thresholds
