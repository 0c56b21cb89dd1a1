"""Weighted draws by inversion, which need no table and so suit few draws or changing weights."""
from _mparith.bits.word cimport limb


cdef enum:
    MOST_LEVELS = 20

cdef class Tree:
    cdef Shares shares
    # Level 0 has the weights, and each entry above is the sum of FAN below. An entry is 0 only if
    # its weight is, or was drawn. The total is from 2**-900 to 2**1000.
    cdef double *levels[MOST_LEVELS]
    cdef Py_ssize_t sizes[MOST_LEVELS]
    cdef int height  # the level that holds only the total
    cdef double *own_leaves
    cdef double *branches
    # Whether level 0 has only the ratios of the weights to the greatest. Those are rounded, and
    # are raised to 2**-1000 where they are less.
    cdef bint is_rounded
    cdef bint removes

# Fill z[:n] with draws. If the tree removes what is drawn, it needs n positive weights.
cdef int invert_many(Tree tree, Source source, limb *z, Py_ssize_t n) except -1

# The tree of plain weights or of a Weights, which only a tree that `removes` may change.
cdef Tree tree_of(object weights, bint removes)
