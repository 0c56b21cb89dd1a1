"""The nearest number of a simpler form. x is a rational of the family's own type."""


# An integer, ties to even.
cdef object nearest_integer(object top, object bottom)

# A multiple of 10**-places, for any int, ties to even.
cdef object nearest_decimal(Family *family, object x, object places)

# A fraction whose denominator is at most the int `most` >= 1. Ties go as they do for Fraction.
cdef object nearest_fraction(Family *family, object x, object most)
