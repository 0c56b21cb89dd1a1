"""Vectors of CELL_LANES 32-bit cells, used as lanes.pxd describes."""
from libc.stdint cimport uint32_t


cdef extern from "cells.h" nogil:
    enum: CELL_LANES
    ctypedef uint32_t vcell

    vcell splat_cell(uint32_t value)
    vcell count_from(uint32_t first)
    vcell rotate_cells(vcell x, int count)  # left, by a constant from 1 to 31

    # A quartet is four neighbouring lanes. Store quartet q of x[0], x[1], x[2] and x[3] together,
    # in the 64 bytes from target + q * stride on.
    void store_quartets(void *target, size_t stride, const vcell *x)
