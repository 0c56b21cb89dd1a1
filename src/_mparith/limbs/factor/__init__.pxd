from _mparith.limbs cimport Context, Status

include "fermat.pxd"
include "rho.pxd"
include "stages.pxd"
include "p_minus_1.pxd"
include "ecm.pxd"
include "words.pxd"
include "relations.pxd"
include "quadratic_sieve.pxd"
