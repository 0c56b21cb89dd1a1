from libc.math cimport INFINITY
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

from _mparith.limbs cimport NO_MEMORY, close_context
from _mparith.python.threads cimport (
    PyEval_RestoreThread, PyEval_SaveThread, on_main_thread, run_signal_handlers,
)


ctypedef int (*Unchecked)() noexcept nogil

# Retaking the GIL can wait a switch interval, 5 ms by default, so it must not happen too often.
signal_check_seconds = 0.025


def check_signals_every(double seconds) -> float:
    """For tests: set that interval, and return what it was."""
    global signal_check_seconds
    before, signal_check_seconds = signal_check_seconds, seconds
    return before


cdef double now() noexcept nogil:
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec + 1e-9 * time.tv_nsec


cdef bint interrupted(Context *context) noexcept nogil:
    cdef Call *call = <Call *>context
    cdef bint raised
    if not call.released:
        context.threads = (<Unchecked><void *>current_threads)()
        # Checking now serves a loop of calls that each end before their first timed check.
        if context.threads < 0 or run_signal_handlers() < 0:
            return True
        call.next_signal_check = now() + signal_check_seconds if on_main_thread() else INFINITY
        call.released = PyEval_SaveThread()
        return False
    if now() < call.next_signal_check:
        return False
    PyEval_RestoreThread(call.released)
    raised = run_signal_handlers() < 0
    call.released = PyEval_SaveThread()
    call.next_signal_check = now() + signal_check_seconds
    return raised


cdef int end_slowly(Call *call, Status status) except -1:
    close_context(&call.context)
    if call.released:
        PyEval_RestoreThread(call.released)
    if status == OK:
        return 0
    if call.context.failure == NO_MEMORY:
        raise MemoryError("no memory for the working space of an integer operation")
    return -1  # with the exception that `interrupted` left
