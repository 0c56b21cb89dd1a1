"""Signals and the GIL inside NumPy's loops.

NumPy may cut one long job into a million short loops, so the work since the last poll is counted
for each thread. It keeps the GIL for a job of few items, however costly, and a poll gives that up.
"""
from libc.stdint cimport int64_t
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

from _mparith.integer cimport current_threads, signal_check_seconds
from _mparith.limbs cimport (
    NO_MEMORY, OK, POLL_INTERVAL, Context, Failure, Status, close_context, open_context,
)
from _mparith.python.dtypes cimport (
    PyGILState_Ensure, PyGILState_LOCKED, PyGILState_Release, PyGILState_STATE,
)
from _mparith.python.threads cimport PyEval_RestoreThread, PyEval_SaveThread, run_signal_handlers


cdef struct Pace:
    int64_t credit
    double next_check
    int threads

cdef extern from * nogil:
    """
    static _Thread_local union { double aligned; char bytes[24]; } pace_of_thread;
    """
    void *own_pace "(&pace_of_thread)"

ctypedef int (*Unchecked)() noexcept nogil


cdef inline void start_job() noexcept nogil:
    (<Pace *>own_pace)[0] = Pace(POLL_INTERVAL, 0, 1)


cdef bint loop_interrupted(Context *context) noexcept nogil:
    cdef LoopCall *call = <LoopCall *>context
    cdef Pace *pace = <Pace *>own_pace
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    cdef double now = time.tv_sec + 1e-9 * time.tv_nsec
    if now < pace.next_check:
        return False
    cdef PyGILState_STATE state = PyGILState_Ensure()
    cdef int threads = (<Unchecked><void *>current_threads)()
    cdef bint raised = threads < 0 or run_signal_handlers() < 0
    PyGILState_Release(state)
    if state == PyGILState_LOCKED:
        call.released = PyEval_SaveThread()
    clock_gettime(CLOCK_MONOTONIC, &time)
    pace.next_check = time.tv_sec + 1e-9 * time.tv_nsec + signal_check_seconds
    pace.threads = context.threads = max(threads, 1)
    return raised


cdef Context *begin_loop(LoopCall *call) noexcept nogil:
    cdef Pace *pace = <Pace *>own_pace
    call.released = NULL
    open_context(&call.context, call.scratch, LOCAL_SCRATCH, loop_interrupted)
    call.context.credit, call.context.threads = pace.credit, max(pace.threads, 1)
    call.context.failure = <Failure>0
    return &call.context


cdef int end_loop(LoopCall *call, Status status) noexcept nogil:
    (<Pace *>own_pace).credit = call.context.credit
    if call.context.scratch.block or call.context.spare:
        close_context(&call.context)
    if call.released:
        PyEval_RestoreThread(call.released)
    if status == OK:
        return 0
    return report(NO_ROOM, NULL, 0, False) if call.context.failure == NO_MEMORY else -1
