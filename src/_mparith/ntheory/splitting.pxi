"""The methods that split a composite, for the strategy in `factoring`. Each returns a divisor."""
cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memcpy

cimport _mparith.limbs.factor as splitters
from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    Call, View, allocate, as_number, begin, end, finish, from_word, integer_kind, limbs_of, view_of,
)
from _mparith.limbs cimport Context, close_context


_SIEVED_BITS = splitters.SIEVED_BITS


cdef object splittable(object n, bint in_range):
    n = as_number(n)
    if not in_range or n < 5 or n % 6 not in (1, 5):
        raise ValueError("an argument is out of range")
    return n


def _fermat(n: Integer, int64_t steps) -> Integer:
    n = splittable(n, steps >= 0)
    cdef View m = view_of(n)
    cdef Call call
    divisor = allocate(integer_kind, m.size)
    end(&call, splitters.fermat(begin(&call), limbs_of(divisor), m.limbs, m.size, steps))
    return finish(divisor, m.size, False)


def _rho(n: Integer, int64_t steps, limb increment) -> Integer:
    n = splittable(n, steps < 2**60)
    cdef View m = view_of(n)
    cdef Call call
    divisor = allocate(integer_kind, m.size)
    end(&call, splitters.rho(begin(&call), limbs_of(divisor), m.limbs, m.size, steps, increment))
    return finish(divisor, m.size, False)


def _p_minus_1(n: Integer, limb B1, limb B2) -> Integer:
    n = splittable(n, splitters.LEAST_BOUND <= B1 <= B2 < 2**40)
    cdef View m = view_of(n)
    cdef Call call
    divisor = allocate(integer_kind, m.size)
    end(&call, splitters.p_minus_1(begin(&call), limbs_of(divisor), m.limbs, m.size, B1, B2))
    return finish(divisor, m.size, False)


def _curves(n: Integer, limb B1, limb B2, limb index, limb stop) -> tuple[Integer, int]:
    """Also return the number of the next curve."""
    n = splittable(n, splitters.LEAST_BOUND <= B1 <= B2 < 2**40 and index < stop <= 2**30)
    cdef View m = view_of(n)
    cdef Call call
    divisor = allocate(integer_kind, m.size)
    end(&call, splitters.ecm(begin(&call), limbs_of(divisor), m.limbs, m.size, B1, B2, &index,
                             stop))
    return finish(divisor, m.size, False), index


@cython.final
cdef class _QuadraticSieve:
    """See limbs/factor/quadratic_sieve.pxd. It serves one thread, and until its first error."""
    cdef splitters.QuadraticSieve state
    cdef Context keeper

    def __cinit__(self, n: Integer, Py_ssize_t primes, Py_ssize_t tiny, Py_ssize_t block,
                  Py_ssize_t blocks, double large, double double_large, double slack, double q,
                  Py_ssize_t lanczos):
        n = splittable(n, 40 <= n.bit_length() <= splitters.SIEVED_BITS
                       and 64 <= primes <= 400_000 and primes % 32 == 0 and 0 <= tiny <= 256
                       and 0 < block <= 2**15 and block % 256 == 0 and 0 < blocks <= 128
                       and large >= 1 and q >= 3)
        cdef splitters.SieveSettings settings = splitters.SieveSettings(
            primes, tiny, block, blocks, large, double_large, slack, q, lanczos)
        cdef View m = view_of(n)
        cdef Call call
        end(&call, splitters.open_quadratic_sieve(begin(&call), &self.keeper, &self.state, m.limbs,
                                                  m.size, &settings))

    def __dealloc__(self):
        close_context(&self.keeper)

    @property
    def divisor(self) -> Integer:
        return from_word(integer_kind, self.state.divisor, False)

    @property
    def family_size(self) -> int:
        return self.state.family_size

    @property
    def count(self) -> int:
        return self.state.relations.count

    @property
    def loops(self) -> int:
        return self.state.relations.loops

    @property
    def cycles(self) -> int:
        return self.state.relations.cycles

    def gather(self, limb index, limb stop, Py_ssize_t cycles) -> int:
        """Return the number of the next family."""
        cdef Call call
        if index < stop and not self.state.divisor:
            end(&call, splitters.gather_relations(begin(&call), &self.state, &index, stop, cycles))
        return index

    def records(self, size_t start) -> bytes:
        """Those of the relations from that one on."""
        cdef const splitters.Relations *relations = &self.state.relations
        cdef size_t i, size = 0
        for i in range(start, <size_t>relations.count):
            size += 4 * splitters.record_words(relations, relations.records[i])
        result = PyBytes_FromStringAndSize(NULL, size)
        cdef char *target = PyBytes_AS_STRING(result)
        for i in range(start, <size_t>relations.count):
            size = 4 * splitters.record_words(relations, relations.records[i])
            memcpy(target, relations.records[i], size)
            target += size
        return result

    def add_records(self, bytes records not None) -> None:
        cdef const uint32_t *words = <const uint32_t *>PyBytes_AS_STRING(records)
        cdef Py_ssize_t count = len(records) // 4
        cdef Call call
        if not self.state.divisor:
            end(&call, splitters.import_relations(begin(&call), &self.state, words, count))

    def combine(self) -> Integer:
        cdef Call call
        if self.state.divisor:
            return self.divisor
        divisor = allocate(integer_kind, self.state.n)
        end(&call, splitters.combine_relations(begin(&call), &self.state, limbs_of(divisor)))
        return finish(divisor, self.state.n, False)
