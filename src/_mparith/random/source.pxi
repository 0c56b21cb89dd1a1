from cpython.number cimport PyNumber_Index
from cpython.sequence cimport PySequence_Check

from _mparith.bits.word cimport LIMB_MAX
from _mparith.integer cimport require_items


cdef class Source:
    """The base of the sources. By itself it is the source of a Generator that was never set up."""

    cdef limb word(self) except? MAYBE_RAISED:
        cdef limb result
        self.fill(&result, 1)
        return result

    cdef int fill(self, void *target, Py_ssize_t n) except -1:
        return refuse()

    cdef bint seize(self) except -1:
        return False

    cdef void steps(self, char *target, Py_ssize_t n) noexcept nogil:
        pass

    cdef bint let_go(self) except -1:
        return False

    cdef object save(self):
        refuse()

    cdef int load(self, object state) except -1:
        return refuse()

    cdef object public_form(self):
        if type(self) is Source:
            refuse()
        return self


cdef Source NO_SOURCE = Source()


cdef class SourceHolder:
    def __cinit__(self):
        self.words = NO_SOURCE


cdef int refuse() except -1:
    raise ValueError("this Generator has no source: Generator.__init__ was not called")


cdef limb as_word(object value, str name) except? MAYBE_RAISED:
    value = PyNumber_Index(value)
    if not 0 <= value <= LIMB_MAX:
        raise OverflowError(f"{name} does not fit an unsigned 64-bit word")
    return value


cdef Py_ssize_t as_count(object value, str name, int64_t bits_each) except -1:
    value = PyNumber_Index(value)
    if value < 0:
        raise ValueError(f"{name} must not be negative")
    require_items(value, bits_each)
    return value


cdef tuple as_shape(object size, int64_t bits_each):
    if not (PySequence_Check(size) and getattr(size, "ndim", 1)):
        size = (size,)
    shape, count = tuple([PyNumber_Index(extent) for extent in size]), 1
    for extent in shape:
        if extent < 0:
            raise ValueError("negative dimensions are not allowed")
        count *= extent
    require_items(count, bits_each)
    return shape


def shape_of(size: object, bits_each: int) -> tuple[int, ...]:
    return as_shape(size, bits_each)
