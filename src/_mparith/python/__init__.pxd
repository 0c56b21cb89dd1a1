include "pauses.pxd"

cdef extern from "comprehensions.h":
    pass
