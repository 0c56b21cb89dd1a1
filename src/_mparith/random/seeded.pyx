cimport cython
from cpython.buffer cimport PyObject_CheckBuffer
from cpython.bytes cimport PyBytes_FromObject
from libc.stdint cimport uint32_t

import os
from _thread import RLock
from _weakrefset import WeakSet

from _mparith.pauses cimport HAS_GIL
from _mparith.random.bitgen cimport BitGen, bitgen_in
from _mparith.random.bounded cimport unit_float
from _mparith.random.source cimport MAYBE_RAISED


cdef object locks = WeakSet()


def free_locks_in_child() -> None:
    # The threads that held them are gone.
    for lock in locks:
        if not lock._is_owned():
            lock._at_fork_reinit()


os.register_at_fork(after_in_child=free_locks_in_child)


cdef class Seeded(Source):
    """The base of PCG and ChaCha8."""

    def __cinit__(self):
        if type(self).__base__ is not Seeded or type(self).__module__ != "mparith.random":
            raise TypeError("only PCG and ChaCha8 derive from this class")
        try:
            self.lock = RLock()
        except RuntimeError as error:  # how Python before 3.13 says it
            raise MemoryError("no memory for a lock") from error
        locks.add(self.lock)

    cdef limb step(self) noexcept nogil:
        pass

    cdef void steps(self, char *target, Py_ssize_t n) noexcept nogil:
        pass

    cdef limb word(self) except? MAYBE_RAISED:
        return self.step() if HAS_GIL and not self.lent else Source.word(self)

    cdef int fill(self, void *target, Py_ssize_t n) except -1:
        with cython.critical_section(self):
            if not self.lent:
                self.steps(<char *>target, n)
                return 0
        with self.lock, cython.critical_section(self):
            self.steps(<char *>target, n)
        return 0

    def to_bytes(self) -> bytes:
        """Return the state, in the form of Go's MarshalBinary.

        >>> PCG(1, 2).to_bytes()[:4]
        b'pcg:'
        """
        return self.save()

    def as_numpy(self) -> object:
        """Return a numpy.random.BitGenerator that shares this source's state.

        >>> PCG(1, 2).as_numpy().random_raw()
        14192431797130687760
        """
        from _mparith.random.numpy_view import _NumPyView
        return _NumPyView(self)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self).from_bytes, (self.save(),)


cdef bytes as_bytes(object data, str name):
    if not PyObject_CheckBuffer(data):
        raise TypeError(f"{name} must be bytes, not {type(data).__name__}")
    return PyBytes_FromObject(data)


cdef limb next_uint64(void *source) noexcept nogil:
    return (<Seeded>source).step()


cdef uint32_t next_uint32(void *source) noexcept nogil:
    return next_uint64(source) >> 32


cdef double next_double(void *source) noexcept nogil:
    return unit_float(next_uint64(source))


def lend(Seeded source not None, capsule: object) -> object:
    """Point a bit generator's capsule at the source, which must outlive it. Return the lock."""
    bitgen_in(capsule)[0] = BitGen(
        <void *>source, next_uint64, next_uint32, next_double, next_uint64
    )
    with cython.critical_section(source):
        source.lent, source.ready = True, 0
    return source.lock


def load(Seeded source not None, state: bytes) -> None:
    source.load(state)
