from _mparith.integer.layout cimport Kind, View


# x's digits in lower case, after a minus sign if it needs one. Needs 2 <= base <= 36.
cdef str to_text(View x, int base)

# What int(text, base) gives, for a str or an object with a buffer. Needs a base that int takes.
cdef object from_text(Kind *kind, object text, int base)
