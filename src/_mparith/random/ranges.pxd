"""Uniform draws from ranges of any size.

Arguments are anything with __index__, and are checked before a word is taken. A draw is an int,
unless an argument is of one of our kinds.
"""
from _mparith.random.source cimport Source


cdef object below(Source source, object n)
cdef object between(Source source, object start, object stop, bint endpoint)
cdef object stepped(Source source, object start, object stop, object step)
cdef object random_bits(Source source, object count)

# x as exactly an int or exactly a kind, so that arithmetic on it runs no code of the caller's.
cdef object exact_integer(object x)
