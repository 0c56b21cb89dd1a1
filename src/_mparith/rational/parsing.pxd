"""Fractions from text, in the grammar of the newest Fraction, and from Decimals."""


cdef object from_text(Family *family, str text)
# Needs x finite.
cdef object from_decimal(Family *family, object x)
