"""Draws from a population: any sequence, or a range of any length."""


cdef bint is_sequence(object x) except -1
cdef object size_of(object population)

# `k` as a count of the population's items that the size limit allows. The name is for the message.
cdef Py_ssize_t count_of(object population, object k, str name) except -1

cdef object choice(Source source, object population)
cdef list choices(Source source, object population, object weights, object cum_weights, object k)
cdef list sample(Source source, object population, object k, object counts, object weights)
cdef object reservoir(Source source, object iterable, object k)
cdef object shuffled(Source source, object population)
