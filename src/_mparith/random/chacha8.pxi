"""Go's ChaCha8Rand. A key gives 124 words and then the next key."""
cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from _mparith.bits.contract cimport unlikely
from _mparith.bits.word cimport limb
from _mparith.kernels cimport lanewise_table
from _mparith.kernels.draws cimport ChaChaKernels
from _mparith.python.types cimport publish


cdef enum:
    KEY_BYTES = 32
    OUTPUT_WORDS = 124
    EXPANDED_WORDS = 128
    SAVED_BYTES = 48  # without a read queue

cdef ChaChaKernels chacha_kernels = (<ChaChaKernels *>lanewise_table("chacha"))[0]


@cython.final
cdef class ChaCha8(Seeded):
    """ChaCha8(seed)
--

The ChaCha8 source of Go's math/rand/v2. The seed is exactly 32 bytes.

For a seed of any other kind, use default_rng.

>>> Generator(ChaCha8(bytes(32))).below(1000)
673
"""
    cdef uint32_t key[8]
    cdef limb expanded[EXPANDED_WORDS]
    cdef bytes queue  # what `read` left of its last word; NumPy never sees it

    def __cinit__(self, seed: bytes):
        key = as_bytes(seed, "a ChaCha8 seed")
        if len(key) != KEY_BYTES:
            raise ValueError(f"a ChaCha8 seed is 32 bytes, not {len(key)}")
        self.set_key(PyBytes_AS_STRING(key))
        self.buffer, self.ready, self.queue = self.expanded, OUTPUT_WORDS, b""

    cdef void set_key(self, const void *key) noexcept nogil:
        memcpy(self.key, key, KEY_BYTES)
        chacha_kernels.expand(self.expanded, self.key)
        self.used = 0

    cdef limb step(self) noexcept nogil:
        # `used` is read once, so even callers of a view's C functions that take no lock stay
        # within the buffer.
        cdef Py_ssize_t used = self.used
        if unlikely(used >= OUTPUT_WORDS):
            self.set_key(self.expanded + OUTPUT_WORDS)
            used = 0
        self.used = used + 1
        return self.expanded[used]

    cdef void steps(self, char *target, Py_ssize_t n) noexcept nogil:
        cdef Py_ssize_t count, used = self.used
        cdef const void *next_key
        while n:
            if used >= OUTPUT_WORDS:
                next_key = self.expanded + OUTPUT_WORDS
                # Expand in place while later words are sure to overwrite the key at the end.
                while n >= EXPANDED_WORDS:
                    memcpy(self.key, next_key, KEY_BYTES)
                    chacha_kernels.expand(target, self.key)
                    target, n = target + 8 * OUTPUT_WORDS, n - OUTPUT_WORDS
                    next_key = target
                self.set_key(next_key)
                used = 0
            count = min(n, OUTPUT_WORDS - used)
            memcpy(target, self.expanded + used, 8 * count)
            target, n, used = target + 8 * count, n - count, used + count
        self.used = used

    cdef object save(self):
        with Lock(self), cython.critical_section(self):
            used, key, queue = <object>self.used, (<char *>self.key)[:KEY_BYTES], self.queue
        front = b"readbuf:" + bytes([len(queue)]) + queue if queue else b""
        return front + b"chacha8:" + used.to_bytes(8, "big") + key

    cdef int load(self, object state) except -1:
        cdef bytes data = as_bytes(state, "a saved ChaCha8 state"), queue = b""
        if data.startswith(b"readbuf:"):
            if len(data) < 9 or data[8] > 8 or len(data) < 9 + data[8]:
                raise ValueError("damaged ChaCha8 state: its read queue is cut short or too long")
            queue, data = data[9:9 + data[8]], data[9 + data[8]:]
        if not data.startswith(b"chacha8:"):
            raise ValueError("not a saved ChaCha8 state: b'chacha8:' is missing")
        if len(data) != SAVED_BYTES:
            raise ValueError(f"damaged ChaCha8 state: its length is {len(data)}, not 48")
        used = int.from_bytes(data[8:16], "big")
        if used > OUTPUT_WORDS:
            raise ValueError(f"damaged ChaCha8 state: {used} words used, of a key that gives 124")
        with Lock(self), cython.critical_section(self):
            self.set_key(PyBytes_AS_STRING(data) + 16)
            self.used, self.queue, self.sequence = used, queue, None
        return 0

    @classmethod
    def from_bytes(cls, data: bytes) -> ChaCha8:
        """Return a source in the state that to_bytes, or Go's MarshalBinary, saved.

        >>> ChaCha8.from_bytes(ChaCha8(bytes(32)).to_bytes()).read(4).hex()
        'd9877ece'
        """
        cdef ChaCha8 source = ChaCha8(bytes(KEY_BYTES))
        source.load(data)
        return source

    def read(self, n: int) -> bytes:
        """Return n bytes. What is left of the last word starts the next read, as in Go.

        >>> ChaCha8(bytes(32)).read(4).hex()
        'd9877ece'
        """
        cdef Py_ssize_t count = as_count(n, "the number of bytes", 8)
        result = PyBytes_FromStringAndSize(NULL, count)
        cdef char *target = PyBytes_AS_STRING(result)
        cdef Py_ssize_t done = self.serve(target, count), whole = (count - done) & ~7
        take_bytes(self, target + done, whole)
        done += whole
        cdef limb word
        if done < count:
            word = self.word()
            memcpy(target + done, &word, count - done)
            with cython.critical_section(self):
                self.queue = (<char *>&word)[count - done:8]
        return result

    cdef Py_ssize_t serve(self, char *target, Py_ssize_t count) except -1:
        with cython.critical_section(self):
            count = min(count, len(self.queue))
            memcpy(target, PyBytes_AS_STRING(self.queue), count)
            self.queue = self.queue[count:]
        return count


publish(ChaCha8, "mparith.random.ChaCha8")
