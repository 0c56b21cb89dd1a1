"""Load the thresholds of the kernels in use, and let tuning and tests move them."""
from _mparith.kernels cimport digit_kernels

from _mparith.kernels import chosen
from _mparith.limbs.runtime.tuned import TUNED

# The least value with which each algorithm is still correct.
SMALLEST = {
    "digit_mul": 3,
    "digit_sqr": 2,
    "karatsuba_mul": 4,
    "karatsuba_sqr": 4,
    "fft_mul": 1,
    "fft_sqr": 1,
    "ntt_product": 1,
    "folded_divide": 2,
    "folded_remainder": 1,
    "digit_divide": 2,
    "recursive_divide": 4,
    "newton_inverse": 4,
    "newton_divide": 2,
    "reused_divide": 2,
    "recursive_root": 1,
    "digit_mulmod": 3,
    "special_modulus": 3,
    "barrett_reduce": 1,
    "lanes_give_way": 1,
    "half_gcd": 5,
    "strided_gcd": 4,
    "recursive_gcd": 4,
    "recursive_gcdext": 4,
    "recursive_jacobi": 16,
    "recursive_to_radix": 2,
    "recursive_from_radix": 2,
    "trial_tree": 1,
}
NEVER = 2**30
UNUSED = [name for name in SMALLEST if name.startswith("digit_") and not digit_kernels.mul]


def current() -> dict[str, int]:
    """Without those of kernels that this set lacks."""
    every: dict[str, int] = thresholds
    return {name: size for name, size in every.items() if name not in UNUSED}


def override(**sizes: int) -> None:
    """Change thresholds for the whole process. No other thread may be computing."""
    global thresholds
    for name, size in sizes.items():
        if size < SMALLEST[name]:
            raise ValueError(f"{name} must be at least {SMALLEST[name]}")
    thresholds = current() | sizes | dict.fromkeys(UNUSED, NEVER)


override(**TUNED[chosen])
