"""The sixteen ChaCha8 blocks of one key, a block in each lane. docs/streams.md defines them."""
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uint32_t

from _mparith.kernels.cells cimport (
    CELL_LANES, count_from, rotate_cells, splat_cell, store_quartets, vcell,
)
from _mparith.kernels.draws cimport ChaChaKernels


cdef enum:
    BLOCKS = 16
    CELLS = 16
    GROUP_BYTES = 256  # four blocks, interleaved


cdef inline void start(vcell *x, const uint32_t *key, int first_block) noexcept nogil:
    cdef int i
    x[0], x[1] = splat_cell(0x61707865), splat_cell(0x3320646E)
    x[2], x[3] = splat_cell(0x79622D32), splat_cell(0x6B206574)
    for i in range(8):
        x[4 + i] = splat_cell(key[i])
    x[12] = count_from(first_block)
    x[13] = x[14] = x[15] = splat_cell(0)


cdef inline void half_step(vcell *x, int p, int q, int r, int count) noexcept nogil:
    x[p] += x[q]
    x[r] = rotate_cells(x[r] ^ x[p], count)


cdef inline void quarter_round(vcell *x, int a, int b, int c, int d) noexcept nogil:
    half_step(x, a, b, d, 16)
    half_step(x, c, d, b, 12)
    half_step(x, a, b, d, 8)
    half_step(x, c, d, b, 7)


cdef inline void mix(vcell *x, int slant) noexcept nogil:
    # One round: on the columns if slant is 0, on the diagonals if it is 1.
    quarter_round(x, 0, 4 + slant, 8 + 2 * slant, 12 + 3 * slant)
    quarter_round(x, 1, 5 + slant, 9 + 2 * slant, 13 - slant)
    quarter_round(x, 2, 6 + slant, 10 - 2 * slant, 14 - slant)
    quarter_round(x, 3, 7 - 3 * slant, 11 - 2 * slant, 15 - slant)


cdef inline void finish(char *target, vcell *x, const uint32_t *key) noexcept nogil:
    cdef int i
    for i in range(8):
        x[4 + i] += splat_cell(key[i])
    for i in range(4):
        store_quartets(target + 64 * i, GROUP_BYTES, x + 4 * i)


cdef inline void double_round(vcell *x) noexcept nogil:
    # Sets take turns round by round, since one alone would wait on its own results.
    cdef int i
    for i in range(BLOCKS // CELL_LANES):
        mix(x + CELLS * i, 0)
    for i in range(BLOCKS // CELL_LANES):
        mix(x + CELLS * i, 1)


cdef void expand(void *target, const uint32_t *key) noexcept nogil:
    cdef vcell x[4 * CELLS]  # a set of CELLS for each CELL_LANES blocks, so four sets at most
    cdef int i, sets = BLOCKS // CELL_LANES
    for i in range(sets):
        start(x + CELLS * i, key, CELL_LANES * i)
    # Written out, so that the sets share what they have in common in the first round.
    double_round(x)
    double_round(x)
    double_round(x)
    double_round(x)
    for i in range(sets - 1, -1, -1):  # The last holds the next key, which is wanted soonest.
        finish(<char *>target + 4 * CELLS * CELL_LANES * i, x + CELLS * i, key)


cdef ChaChaKernels kernels = ChaChaKernels(expand)
table = PyCapsule_New(&kernels, NULL, NULL)
