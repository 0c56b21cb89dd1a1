"""The stand-in for gmpy2."""

# Importing these tells `operands` the types that every other module here makes and reads.
from _mparith.compat.mutable import xmpz as xmpz
from _mparith.compat.types import mpq as mpq
from _mparith.compat.types import mpz as mpz
