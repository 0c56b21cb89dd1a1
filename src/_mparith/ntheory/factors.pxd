# The functions here take and return Integers, and exponents are ints.

# {prime: exponent} in rising order, for n != 0.
cdef dict factors_of(object n)

# (base, exponent) with base**exponent = n and the greatest exponent, for n > 1.
cdef tuple as_power(object n)

# (rest, count) with rest * p**count = n and the greatest count, for n > 0 and p > 1.
cdef tuple without(object n, object p)
