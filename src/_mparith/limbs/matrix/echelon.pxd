"""Gaussian elimination modulo m, on a matrix [A | B] whose pivots are sought in A alone."""


cdef struct Echelon:
    Scalars scalars
    Grid work  # [A | B], in padded rows. Its first rows become U, with ones implied at the pivots.
    Py_ssize_t columns  # of A
    Py_ssize_t b_column  # where B starts
    Grid lower  # L, by the number of the pivot
    limb *inverses  # of the pivots, as least residues
    limb *determinant  # of the pivots and the exchanges of rows
    Py_ssize_t *order  # the first `rank` of these rows of A are independent
    Py_ssize_t *pivots  # their columns
    Py_ssize_t rank
    bint regular  # whether to stop at a column with no pivot
    bint stopped
    bint divided  # whether a column was divided by a factor of m, which leaves only the determinant

cdef struct Outcome:
    # What `solve_residues` finds. The caller provides the arrays, or NULL for what is not wanted.
    Py_ssize_t rank
    bint solvable  # whether A X = B has a solution
    Py_ssize_t *pivots
    limb *determinant
    limb *reduced  # the first `rank` rows of the reduced echelon form of A
    limb *solution  # and those of B beside it

# The rank of `a` modulo the listed prime, with that many independent rows in order[:a.rows], and
# the earliest independent columns in `pivots`.
cdef Status find_profile(Context *context, Py_ssize_t *rank, Py_ssize_t *order, Py_ssize_t *pivots,
                         const Entries *a, Py_ssize_t prime) noexcept nogil

# Eliminate modulo m[:n] > 1. If `regular`, m may be composite and A must be square; unless it is
# invertible, `solvable` is then false and only the determinant is found. Otherwise m must be prime.
cdef Status solve_residues(Context *context, Outcome *outcome, const limb *m, Py_ssize_t n,
                           const Grid *a, const Grid *b, bint regular) noexcept nogil
