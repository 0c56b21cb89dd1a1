"""The GIL, locks and signals, without Cython's knowledge. Checked on CPython 3.10 to 3.14."""
from cpython.pystate cimport PyThreadState
from cpython.pythread cimport PyThread_type_lock


cdef extern from "Python.h" nogil:
    """
    /* Exported by every version, but in no public header from 3.13. The `_thread` module's answer
     * will not do: eventlet and gevent replace it. */
    PyAPI_FUNC(int) _PyOS_IsMainThread(void);
    #ifdef Py_GIL_DISABLED
    #define HAS_GIL 0
    #else
    #define HAS_GIL 1
    #endif
    """
    const bint HAS_GIL
    bint on_main_thread "_PyOS_IsMainThread"()  # needs the GIL
    unsigned long this_thread "PyThread_get_thread_ident"()

    # Between these two, nothing may touch a reference count.
    PyThreadState *PyEval_SaveThread()
    void PyEval_RestoreThread(PyThreadState *state)

    # Needs the GIL. Returns -1 with an exception set, which Cython leaves alone.
    int run_signal_handlers "PyErr_CheckSignals"()

    enum: PY_LOCK_ACQUIRED
    int PyThread_acquire_lock_timed(PyThread_type_lock lock, long long microseconds, int interrupt)
