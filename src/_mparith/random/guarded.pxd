"""Sources whose state can be used without the GIL, by whoever holds their lock.

While nobody holds it, the GIL is enough to take words, so sharing a source costs its other users
nothing. Taking the lock closes that way in, and releasing it opens it again.
"""
from cpython.pythread cimport PyThread_type_lock


cdef class Guarded(Source):
    cdef PyThread_type_lock mutex
    cdef unsigned long holder  # a thread, if `depth` is not 0
    cdef Py_ssize_t depth, waiting
    cdef Py_ssize_t hidden_ready  # `ready`, which reads 0 while the lock is held
    cdef object __weakref__

    # Reentrant. It waits up to `seconds`, and runs signal handlers meanwhile.
    cdef bint acquire(self, double seconds) except -1
    cdef int release(self) except -1

cdef class Lock:
    # Lock(source) gives the source's lock the interface of threading.RLock.
    cdef Guarded source
