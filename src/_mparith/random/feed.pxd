"""Words in bulk, for loops that touch no Python object.

    cdef Feed feed
    open_feed(&feed, source, steps)
    ... take_words(&feed, target, n), charge(&feed, steps) ...
    close_feed(&feed)

A long job seizes the source and releases the GIL, unknown to Cython, so between opening and closing
call only what is declared nogil. Every few milliseconds it gives both back and pauses. Whatever
raises has closed the feed. A closed feed may be used again.
"""
from cpython.object cimport PyObject
from cpython.pystate cimport PyThreadState

from _mparith.bits.contract cimport likely, unlikely
from _mparith.python.threads cimport HAS_GIL


cdef enum:
    LONG_JOB = 1 << 15  # steps, of about a nanosecond or a word each
    KEEP_GIL = 0  # as the length of a job that moves references, or touches objects between draws

cdef struct Feed:
    PyObject *source  # borrowed
    PyThreadState *released  # NULL while the GIL is held
    bint may_release
    Py_ssize_t credit  # steps until the next poll
    double deadline  # of the next pause, in seconds

cdef int poll(Feed *feed) except -1 nogil
cdef int fill_with_gil(Feed *feed, void *target, Py_ssize_t n) except -1 nogil
cdef int come_back(Feed *feed) except -1 nogil

# Write the next `count` bytes of the words, lowest first, and drop the rest of the last word.
cdef int take_bytes(Source source, void *target, Py_ssize_t count) except -1


cdef inline void open_feed(Feed *feed, Source source, Py_ssize_t steps) noexcept:
    feed.source, feed.released, feed.may_release = <PyObject *>source, NULL, steps >= LONG_JOB
    feed.credit = 0 if feed.may_release else LONG_JOB


cdef inline int charge(Feed *feed, Py_ssize_t steps) except -1 nogil:
    # For work that is about to be done. Words are charged for as they are taken.
    feed.credit -= steps
    return poll(feed) if unlikely(feed.credit < 0) else 0


cdef inline int take_words(Feed *feed, void *target, Py_ssize_t n) except -1 nogil:
    charge(feed, n)
    if feed.released or HAS_GIL and likely((<Source>feed.source).free):
        (<Source>feed.source).steps(<char *>target, n)
        return 0
    return fill_with_gil(feed, target, n)


cdef inline int close_feed(Feed *feed) except -1 nogil:
    return come_back(feed) if unlikely(feed.released != NULL) else 0
