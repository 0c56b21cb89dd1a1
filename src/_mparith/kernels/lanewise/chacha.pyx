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


cdef inline int cell(int row, int column, int slant) noexcept nogil:
    return 4 * row + (column + slant * row) % 4


cdef inline void half_step(vcell *x, int p, int q, int r, int count) noexcept nogil:
    x[p] += x[q]
    x[r] = rotate_cells(x[r] ^ x[p], count)


cdef inline void half_steps(vcell *x, int slant, int p, int q, int r, int count) noexcept nogil:
    half_step(x, cell(p, 0, slant), cell(q, 0, slant), cell(r, 0, slant), count)
    half_step(x, cell(p, 1, slant), cell(q, 1, slant), cell(r, 1, slant), count)
    half_step(x, cell(p, 2, slant), cell(q, 2, slant), cell(r, 2, slant), count)
    half_step(x, cell(p, 3, slant), cell(q, 3, slant), cell(r, 3, slant), count)


cdef inline void mix(vcell *x, int slant) noexcept nogil:
    # Four quarter rounds abreast: on the columns if slant is 0, on the diagonals if it is 1.
    half_steps(x, slant, 0, 1, 3, 16)
    half_steps(x, slant, 2, 3, 1, 12)
    half_steps(x, slant, 0, 1, 3, 8)
    half_steps(x, slant, 2, 3, 1, 7)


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


cdef ChaChaKernels chacha_kernels = ChaChaKernels(expand)
chacha_table = PyCapsule_New(&chacha_kernels, NULL, NULL)
