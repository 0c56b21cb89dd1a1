cimport cython
from cpython.bytes cimport PyBytes_AS_STRING
from cpython.exc cimport PyErr_CheckSignals
from cpython.pycapsule cimport PyCapsule_IsValid
from libc.string cimport memcpy

from os import urandom

from _mparith.bits.word cimport limb
from _mparith.python cimport pace_objects
from _mparith.python.bitgen cimport BitGen, bitgen_in
from _mparith.python.types cimport publish


@cython.final
cdef class SystemSource(Source):
    """SystemSource()
--

Words from the operating system. It keeps no buffer, so forked processes never share any.

>>> Generator(SystemSource()).below(6) in range(6)
True
"""

    cdef int fill(self, void *target, Py_ssize_t n) except -1:
        cdef bytes data = urandom(8 * n)
        if len(data) != 8 * n:
            raise OSError("os.urandom returned the wrong number of bytes")
        memcpy(target, PyBytes_AS_STRING(data), 8 * n)
        return 0

    cdef object save(self):
        raise NotImplementedError("a SystemSource has no state")

    cdef int load(self, object state) except -1:
        raise NotImplementedError("a SystemSource has no state")

    def __reduce__(self) -> tuple[object, ...]:
        return SystemSource, ()


@cython.final
cdef class Replay(Source):
    """Replay(words)
--

The given 64-bit words, in order, for tests. A draw that needs more raises EOFError.

>>> Generator(Replay([2**63 + 1])).below(10)
5
"""
    cdef bytes data

    def __cinit__(self, words: object):
        cdef limb word
        cdef Py_ssize_t i
        data = bytearray()
        for i, value in enumerate(words):
            word = as_word(value, "a replayed word")
            data += (<char *>&word)[:8]
            pace_objects(i)
        self.start(bytes(data))

    cdef void start(self, bytes data) except *:
        with cython.critical_section(self):
            self.data, self.buffer = data, <const limb *>PyBytes_AS_STRING(data)
            self.used, self.ready = 0, len(data) >> 3

    cdef bytes unused(self):
        with cython.critical_section(self):
            return self.data[8 * self.used:]

    cdef int fill(self, void *target, Py_ssize_t n) except -1:
        with cython.critical_section(self):
            if n > self.ready - self.used:
                raise EOFError("the Replay source is spent")
            memcpy(target, self.buffer + self.used, 8 * n)
            self.used += n
        return 0

    cdef object save(self):
        return b"replay:" + self.unused()

    cdef int load(self, object state) except -1:
        data = as_bytes(state, "a saved Replay state")
        if not data.startswith(b"replay:") or len(data) % 8 != 7:
            raise ValueError("not a saved Replay state: b'replay:' and whole words")
        self.start(data[7:])
        return 0

    def __reduce__(self) -> tuple[object, ...]:
        return Replay, (memoryview(self.unused()).cast("Q").tolist(),)


@cython.final
@cython.internal
cdef class NumPySource(Source):
    cdef object owner, capsule, lock
    cdef BitGen bitgen

    def __cinit__(self, owner: object, capsule: object):
        self.owner, self.capsule, self.lock = owner, capsule, owner.lock
        self.bitgen = bitgen_in(capsule)[0]
        if not self.bitgen.next_uint64:
            raise ValueError("the bit generator has not been set up")

    cdef int fill(self, void *target, Py_ssize_t n) except -1:
        PyErr_CheckSignals()  # A degenerate state may give only words that are rejected.
        with self.lock:
            self.steps(<char *>target, n)
        return 0

    cdef bint seize(self) except -1:
        self.lock.__enter__()
        return True

    cdef void steps(self, char *target, Py_ssize_t n) noexcept nogil:
        cdef limb word
        cdef Py_ssize_t i
        for i in range(n):
            word = self.bitgen.next_uint64(self.bitgen.state)
            memcpy(target + 8 * i, &word, 8)

    cdef bint let_go(self) except -1:
        self.lock.__exit__(None, None, None)
        return False

    cdef object state_lock(self):
        # NumPy's `state` takes no lock. Another library's may, and so needs a reentrant one.
        if hasattr(self.lock, "_is_owned") or type(self.owner).__module__.startswith("numpy."):
            return self.lock
        from contextlib import nullcontext
        return nullcontext()

    cdef object save(self):
        with self.state_lock():
            return self.owner.state

    cdef int load(self, object state) except -1:
        with self.state_lock():
            before = self.owner.state
            try:
                self.owner.state = state
            except BaseException as error:
                self.owner.state = before  # NumPy sets the fields one by one.
                if isinstance(error, (LookupError, OverflowError)):
                    raise ValueError(f"damaged bit generator state: {error!r}") from error
                raise
        return 0

    cdef object public_form(self):
        return self.owner


cdef Source as_source(object source):
    if isinstance(source, Source):
        return source
    capsule = getattr(source, "capsule", None)
    if not PyCapsule_IsValid(capsule, "BitGenerator"):
        raise TypeError(
            "a source is a PCG, ChaCha8, SystemSource, Replay or NumPy bit generator, not "
            f"{type(source).__name__}; to start from a seed, use default_rng"
        )
    return NumPySource(source, capsule)


publish(SystemSource, "mparith.random.SystemSource")
publish(Replay, "mparith.random.Replay")
