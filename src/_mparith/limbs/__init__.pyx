"""Algorithms on natural numbers. Each folder uses only those above it."""
from _mparith.bits.inlining cimport end_forced_inlining

# What every algorithm needs: its context, the pool of threads, and the crossovers.
include "runtime/context.pxi"
include "runtime/parallel.pxi"
include "runtime/thresholds.pxi"

# Single passes over limbs: sums, shifts, comparisons and scans.
include "linear/passes.pxi"

# Convolutions, by a complex FFT and by number-theoretic transforms. Nothing here carries.
include "fft/twiddles.pxi"
include "fft/complex.pxi"
include "fft/plans.pxi"
include "fft/matrix.pxi"
include "fft/ntt_primes.pxi"
include "fft/ntt.pxi"

# Products and powers. Start at `dispatch`.
include "mul/karatsuba.pxi"
include "mul/fft_product.pxi"
include "mul/ntt_product.pxi"
include "mul/transform.pxi"
include "mul/dispatch.pxi"
include "mul/multiplier.pxi"
include "mul/mullo.pxi"
include "mul/power.pxi"
include "mul/fft_probe.pxi"
include "mul/ntt_probe.pxi"

# Quotients and remainders. Start at `dispatch`.
include "div/short.pxi"
include "div/long.pxi"
include "div/in_digits.pxi"
include "div/newton.pxi"
include "div/dispatch.pxi"
include "div/hensel.pxi"
include "div/repeated.pxi"
include "div/remove.pxi"
include "div/product_tree.pxi"

# Conversion between limbs and digits.
include "radix/chunks.pxi"
include "radix/digits.pxi"

# Euclid's algorithm: the gcd, cofactors and the Jacobi symbol. Start at `dispatch`.
include "gcd/binary.pxi"
include "gcd/cofactors.pxi"
include "gcd/lehmer.pxi"
include "gcd/half_gcd.pxi"
include "gcd/dispatch.pxi"
include "gcd/jacobi.pxi"

# Small primes: listing them, and dividing by them.
include "sieve/segments.pxi"
include "sieve/small_primes.pxi"
include "sieve/trial_division.pxi"

# Integer roots and exact powers. Start at `dispatch`.
include "roots/long_root.pxi"
include "roots/square_root.pxi"
include "roots/newton.pxi"
include "roots/dispatch.pxi"

# Arithmetic modulo m. Start at `ring.pxd`.
include "modular/special.pxi"
include "modular/ring.pxi"
include "modular/batches.pxi"
include "modular/powmod.pxi"
include "modular/power_many.pxi"
include "modular/sqrtmod.pxi"

# Tests for primes, and the search for the next one.
include "primes/primality.pxi"
include "primes/proofs.pxi"
include "primes/search.pxi"

# Factorials, binomials and Fibonacci numbers.
include "counting/factorial.pxi"
include "counting/primorial.pxi"
include "counting/fibonacci.pxi"

end_forced_inlining()
