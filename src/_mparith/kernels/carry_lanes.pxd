from _mparith.kernels.lanes cimport vword


cdef extern from "carry_lanes.h" nogil:
    # All ones in the lanes where the relation holds, and zero in the others.
    vword where_below(vword x, vword y)
    vword where_equal(vword x, vword y)

    # Move each lane up by one. Lane 0 comes from lane 0 of `spill`, and the top lane goes there.
    vword slide_up(vword v, vword *spill)
