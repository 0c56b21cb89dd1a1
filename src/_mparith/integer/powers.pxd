from _mparith.limbs cimport Ring


# x ** exponent, which is a float if the exponent is negative.
cdef object power(Kind *kind, View x, View exponent)

# pow(x, -1, modulus). Needs modulus != 0.
cdef object inverse(Kind *kind, View x, View modulus)

# pow(x, exponent, modulus), as for int. `ring` is the modulus's, or NULL.
cdef object power_mod(Kind *kind, View x, View exponent, View modulus, const Ring *ring)

# x rounded to a multiple of 10 ** places, ties to even. Needs places > 0.
cdef object round_to_tens(Kind *kind, View x, View places)
