cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.pythread cimport (
    NOWAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock,
    PyThread_release_lock,
)
from libc.math cimport INFINITY

from _mparith.python.threads cimport PY_LOCK_ACQUIRED, PyThread_acquire_lock_timed, this_thread

import os
import sys
from _weakrefset import WeakSet
from time import monotonic


cdef double SECONDS_BETWEEN_CHECKS = 0.02
cdef object sources = WeakSet(), is_finalizing = sys.is_finalizing


cdef class Guarded(Source):
    def __cinit__(self):
        if type(self).__base__.__base__ is not Guarded or type(self).__module__ != "mparith.random":
            raise TypeError("only PCG and ChaCha8 derive from this class")
        self.mutex, self.free = new_mutex(), True
        sources.add(self)

    def __dealloc__(self):
        if self.mutex:
            if self.depth:
                PyThread_release_lock(self.mutex)
            PyThread_free_lock(self.mutex)

    cdef bint acquire(self, double seconds) except -1:
        with cython.critical_section(self):
            if is_mine(self):
                self.depth += 1
                return True
        if not PyThread_acquire_lock(self.mutex, NOWAIT_LOCK) and not wait_for(self, seconds):
            return False
        with cython.critical_section(self):
            self.holder, self.depth, self.free = this_thread(), 1, False
            self.hidden_ready, self.ready = self.ready, 0
        return True

    cdef int release(self) except -1:
        with cython.critical_section(self):
            if not is_mine(self):
                raise RuntimeError("cannot release a lock that this thread does not hold")
            self.depth -= 1
            if not self.depth:
                self.free, self.ready = True, self.hidden_ready
                PyThread_release_lock(self.mutex)
        return 0

    cdef bint seize(self) except -1:
        return self.acquire(INFINITY)

    cdef bint let_go(self) except -1:
        self.release()
        with cython.critical_section(self):
            return self.waiting > 0

    cdef int fill(self, void *target, Py_ssize_t n) except -1:
        with cython.critical_section(self):
            if self.free:
                self.steps(<char *>target, n)
                return 0
        self.acquire(INFINITY)
        self.steps(<char *>target, n)
        return self.release()


cdef inline bint is_mine(Guarded source) noexcept:
    return source.depth and source.holder == this_thread()


cdef PyThread_type_lock new_mutex() except NULL:
    cdef PyThread_type_lock mutex = PyThread_allocate_lock()
    if not mutex:
        raise MemoryError("no memory for a lock")
    return mutex


cdef bint wait_for(Guarded source, double seconds) except -1:
    cdef double deadline = monotonic() + seconds
    cdef long long microseconds
    cdef int status
    while seconds > 0:
        microseconds = <long long>(1e6 * min(seconds, SECONDS_BETWEEN_CHECKS))
        with cython.critical_section(source):
            source.waiting += 1
        with nogil:
            status = PyThread_acquire_lock_timed(source.mutex, microseconds, False)
        with cython.critical_section(source):
            source.waiting -= 1
        if status == PY_LOCK_ACQUIRED:
            return True
        PyErr_CheckSignals()
        if is_finalizing():
            forget_other_threads(source)
        seconds = deadline - monotonic()
    return False


cdef int forget_other_threads(Guarded source) except -1:
    # After a fork or at exit, they will never release the lock.
    source.waiting = 0
    if is_mine(source):
        return 0
    if PyThread_acquire_lock(source.mutex, NOWAIT_LOCK):
        PyThread_release_lock(source.mutex)
        return 0
    source.mutex = new_mutex()  # One that is held cannot be freed.
    if source.depth:
        source.depth, source.free, source.ready = 0, True, source.hidden_ready
        source.load(source.save())  # Its holder may have been halfway through a buffer.
    return 0


def free_locks_in_child() -> None:
    for source in sources:
        forget_other_threads(source)


os.register_at_fork(after_in_child=free_locks_in_child)


@cython.final
cdef class Lock:
    """The lock of a PCG or a ChaCha8. It is used like a threading.RLock."""

    def __cinit__(self, Guarded source not None):
        self.source = source

    def acquire(self, bint blocking=True, double timeout=-1) -> bool:
        if timeout != -1 and not (blocking and timeout >= 0):
            raise ValueError("a timeout must not be negative, and needs a blocking call")
        return self.source.acquire(0 if not blocking else INFINITY if timeout == -1 else timeout)

    def release(self) -> None:
        self.source.release()

    def locked(self) -> bool:
        with cython.critical_section(self.source):
            return self.source.depth > 0

    def _is_owned(self) -> bool:  # threading.Condition asks
        with cython.critical_section(self.source):
            return is_mine(self.source)

    def __enter__(self) -> bool:
        return self.source.acquire(INFINITY)

    def __exit__(self, *exception: object) -> None:
        self.source.release()
