"""The table of thresholds, in limbs."""

# The least value with which each algorithm is still correct.
SMALLEST = {
    "karatsuba_mul": 4,
    "karatsuba_sqr": 4,
    "fft_mul": 1,
    "fft_sqr": 1,
    "ntt_product": 1,
    "folded_divide": 2,
    "folded_remainder": 1,
    "recursive_divide": 4,
    "recursive_to_radix": 2,
    "recursive_from_radix": 2,
}

_ADX = {
    "karatsuba_mul": 36,
    "karatsuba_sqr": 64,
    "fft_mul": 34,
    "fft_sqr": 40,
    "ntt_product": 30000,
    "folded_divide": 9,
    "folded_remainder": 16,
    "recursive_divide": 9,
    "recursive_to_radix": 12,
    "recursive_from_radix": 30,
}
TUNED = {
    "portable": _ADX | {"karatsuba_mul": 24, "karatsuba_sqr": 40, "recursive_divide": 40},
    "avx2": _ADX,
    "avx512": _ADX,
}
