# A positive Integer, from anything with __index__; or ValueError.
cdef object as_modulus(object modulus)

# The smaller square root of an Integer from 0 to p - 1, modulo the prime Integer p; or None.
cdef object square_root_modulo(object residue, object p)
