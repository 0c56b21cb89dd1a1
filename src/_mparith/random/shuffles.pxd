"""Uniform orders on the batched stream. All containers of one length get the same order."""


cdef int shuffle(Source source, object items, object axis) except -1
cdef object permutation(Source source, object items, object axis)
