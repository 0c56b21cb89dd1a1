from libc.string cimport memcpy
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

from _mparith.bits.word cimport limb
from _mparith.integer cimport signal_check_seconds
from _mparith.python cimport STEPS_BETWEEN_PAUSES, pause
from _mparith.python.threads cimport PyEval_RestoreThread, PyEval_SaveThread


# Beside a busy thread, getting the GIL back takes Python's switch interval, which is half of this.
cdef double SECONDS_BETWEEN_PAUSES = 0.01


cdef double now() noexcept nogil:
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec + 1e-9 * time.tv_nsec


cdef int poll(Feed *feed) except -1 nogil:
    feed.credit = STEPS_BETWEEN_PAUSES
    if feed.released and now() < feed.deadline:
        return 0
    close_feed(feed)
    if pause_and_seize(feed):
        feed.deadline = now() + min(SECONDS_BETWEEN_PAUSES, signal_check_seconds)
        feed.released = PyEval_SaveThread()
    return 0


cdef bint pause_and_seize(Feed *feed) except -1 with gil:
    pause()
    return feed.may_release and (<Source>feed.source).seize()


cdef int come_back(Feed *feed) except -1 nogil:
    PyEval_RestoreThread(feed.released)
    feed.released = NULL
    with gil:
        # Seizing it again at once would starve a thread that waits. The GIL is shared out fairly.
        feed.may_release = not (<Source>feed.source).let_go()
    return 0


cdef int fill_with_gil(Feed *feed, void *target, Py_ssize_t n) except -1 nogil:
    with gil:
        return (<Source>feed.source).fill(target, n)


cdef int take_bytes(Source source, void *target, Py_ssize_t count) except -1:
    cdef char *place = <char *>target
    cdef Py_ssize_t n
    cdef limb last
    cdef Feed feed
    if count >= 8 * LONG_JOB:
        open_feed(&feed, source, count >> 3)
        while count >= 8:
            n = min(count >> 3, <Py_ssize_t>STEPS_BETWEEN_PAUSES)
            take_words(&feed, place, n)
            place, count = place + 8 * n, count - 8 * n
        close_feed(&feed)
    elif count >= 8:
        source.fill(place, count >> 3)
    if count & 7:
        last = next_word(source)
        memcpy(place + (count & ~7), &last, count & 7)
    return 0
