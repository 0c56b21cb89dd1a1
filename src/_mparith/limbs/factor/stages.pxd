"""What the p - 1 and elliptic curve methods share.

Both catch a prime p when the order of an element g, in some group modulo p, has only prime powers
up to a bound B1, save for one prime up to a bound B2. Stage one raises g to all of the former.
Stage two writes each candidate for the latter as i * stride +- j. It uses a coordinate X with
X(g) = X(1 / g), so that one *gap*, X(g**(i * stride)) - X(g**j), serves for both signs.

P. Montgomery, "Speeding the Pollard and Elliptic Curve Methods of Factorization", Math. Comp. 48,
1987.
"""

cdef enum:
    LEAST_BOUND = 15  # the bounds need LEAST_BOUND <= B1 <= B2 < 2**40
