from cpython.object cimport PyObject

from _mparith.integer cimport Kind


# Give a sibling of Rational, which derives from it and has no fields, its layout, constructor and
# public name. Its parts will be of the given kind. There is room for one sibling.
cdef Family *make_family(type cls, const char *name, Kind *parts) except NULL

# The family of a rational of ours, or NULL.
cdef Family *family_of(object x) noexcept

# Rational(numerator, denominator), in any family. The denominator may be None.
cdef object construct(Family *family, object numerator, object denominator)
# The same, with the arguments of tp_vectorcall.
cdef object call_slot(object cls, PyObject *const *arguments, size_t count_and_flags,
                      PyObject *names)
