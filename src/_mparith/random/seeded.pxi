from cpython.buffer cimport PyObject_CheckBuffer
from cpython.bytes cimport PyBytes_FromObject
from libc.stdint cimport uint32_t

from _mparith.python.bitgen cimport BitGen, bitgen_in, replace_lock
from _mparith.python.threads cimport HAS_GIL


cdef int CHILDREN_FORMAT = 1


cdef class Seeded(Guarded):
    """The base of PCG and ChaCha8."""

    cdef limb step(self) noexcept nogil:
        pass

    cdef limb word(self) except? MAYBE_RAISED:
        return self.step() if HAS_GIL and self.free else Source.word(self)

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
        with Lock(self):
            saved, sequence = self.save(), self.sequence
        if starts_at(sequence, saved) and sequence.n_children_spawned:
            return type(self).from_bytes, (saved,), (CHILDREN_FORMAT, sequence.n_children_spawned)
        return type(self).from_bytes, (saved,)

    def __setstate__(self, state: tuple[int, int]) -> None:
        version, children = state
        if version != CHILDREN_FORMAT:
            raise ValueError(f"this mparith cannot read a source saved in format {version!r}")
        if not isinstance(children, int) or not 0 <= children < 1 << 32:
            raise ValueError("damaged source: its count of children does not fit 32 bits")
        with Lock(self):
            self.sequence = new_sequence(self.save(), children)


cdef bint starts_at(object sequence, bytes saved) except -1:
    return sequence is not None and sequence.entropy == int.from_bytes(saved, "little")


cdef object new_sequence(bytes saved, object children):
    from _mparith.random.numpy_view import SharedSequence
    return SharedSequence(int.from_bytes(saved, "little"), n_children_spawned=children)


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


def seed_sequence(Seeded source not None) -> object:
    with Lock(source):
        saved = source.save()
        if not starts_at(source.sequence, saved):
            source.sequence = new_sequence(saved, 0)
        return source.sequence


def lend(Seeded source not None, view: object) -> None:
    """Give a new BitGenerator the words and the lock of the source, which must outlive it."""
    cdef BitGen *bitgen = bitgen_in(view.capsule)
    replace_lock(view, Lock(source))
    bitgen[0] = BitGen(<void *>source, next_uint64, next_uint32, next_double, next_uint64)


def load(Seeded source not None, state: bytes) -> None:
    """Set the state as a NumPy bit generator does, which leaves its children counted."""
    with Lock(source):
        sequence = source.sequence
        source.load(state)
        source.sequence = sequence
