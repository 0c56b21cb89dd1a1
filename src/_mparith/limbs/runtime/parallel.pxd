from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb


# One piece of a job. `worker` is below the count given to `run_tasks`, and no two pieces that run
# at once share it. A task cannot fail, so its scratch must be taken beforehand.
ctypedef void (*Task)(void *job, Py_ssize_t index, int worker) noexcept nogil

# How many threads to give a job of this much work, in all; 0 if the call was cancelled.
cdef int workers_for(Context *context, int64_t work) noexcept nogil

# Run task(job, i, ...) for each i < count, where each costs `work`. Does with fewer threads if the
# pool is busy or cannot grow.
cdef Status run_tasks(Context *context, Task task, void *job, Py_ssize_t count, int64_t work,
                      int workers) noexcept nogil

# Have the system supply the pages of x[:n], whose contents are lost. Left to a task that strides
# across them, that would hold up a signal, and two threads would each clear the same huge page.
cdef Status touch_pages(Context *context, limb *x, Py_ssize_t n, int workers) noexcept nogil
