"""A pool of threads, started on first use, that help the calling thread through a list of tasks.

Tasks run in rounds of a few milliseconds, and the caller polls only between rounds, with the pool
released. So a signal handler that raises, computes or forks never meets a half-done round.
"""
from posix.signal cimport sigfillset, sigset_t
from posix.time cimport CLOCK_MONOTONIC, CLOCK_REALTIME, clock_gettime, timespec
from posix.unistd cimport sysconf


cdef extern from "<pthread.h>" nogil:
    """
    #include <signal.h>
    #include <unistd.h>
    #define next_ticket(counter) __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED)
    #define peek(counter) __atomic_load_n(counter, __ATOMIC_RELAXED)
    #define poke(counter, value) __atomic_store_n(counter, value, __ATOMIC_RELAXED)
    """
    Py_ssize_t next_ticket(Py_ssize_t *counter)
    int peek(const int *counter)
    void poke(int *counter, int value)

    ctypedef struct pthread_t:
        pass
    ctypedef struct pthread_mutex_t:
        pass
    ctypedef struct pthread_cond_t:
        pass
    int pthread_create(pthread_t *, void *attributes, void *(*run)(void *) noexcept nogil, void *)
    int pthread_detach(pthread_t)
    int pthread_atfork(void *before, void *parent, void (*child)() noexcept nogil)
    int pthread_sigmask(int how, const sigset_t *mask, sigset_t *old)
    int pthread_mutex_init(pthread_mutex_t *, void *attributes)
    int pthread_mutex_lock(pthread_mutex_t *)
    int pthread_mutex_unlock(pthread_mutex_t *)
    int pthread_cond_init(pthread_cond_t *, void *attributes)
    int pthread_cond_signal(pthread_cond_t *)
    int pthread_cond_wait(pthread_cond_t *, pthread_mutex_t *)
    int pthread_cond_timedwait(pthread_cond_t *, pthread_mutex_t *, const timespec *deadline)
    enum: SIG_SETMASK, _SC_NPROCESSORS_ONLN

cdef enum:
    WORK_PER_ROUND = 20_000_000  # for each worker
    IDLE_SECONDS = 1  # then a thread ends, and the process is as it was
    LINGER_NANOSECONDS = 100_000
    PAGE_LIMBS = 512
    HUGE_PAGE_LIMBS = HUGE_PAGE // 8
    WORK_PER_HUGE_PAGE = 5_000_000  # at worst: from small pages, or from a virtual machine's host

cdef struct Pages:
    limb *start
    Py_ssize_t length

cdef struct Round:
    Task task
    void *job
    Py_ssize_t next
    Py_ssize_t stop

cdef struct Pool:
    pthread_mutex_t lock  # guards the other fields
    pthread_cond_t work_offered
    pthread_cond_t work_done
    Round *round  # NULL while the pool is free
    int threads
    # These two may also be peeked at without the lock, as a hint.
    int vacancies  # helpers that the round still wants
    int helping

cdef Pool pool
cdef long processors = max(sysconf(_SC_NPROCESSORS_ONLN), 1)


cdef void reset_pool() noexcept nogil:
    # Also runs in a forked child, which has none of the threads.
    pthread_mutex_init(&pool.lock, NULL)
    pthread_cond_init(&pool.work_offered, NULL)
    pthread_cond_init(&pool.work_done, NULL)
    pool.round = NULL
    pool.threads = pool.vacancies = pool.helping = 0


cdef void work_through(Round *round, int worker) noexcept nogil:
    cdef Py_ssize_t index = next_ticket(&round.next)
    while index < round.stop:
        round.task(round.job, index, worker)
        index = next_ticket(&round.next)


cdef int64_t nanoseconds() noexcept nogil:
    cdef timespec now
    clock_gettime(CLOCK_MONOTONIC, &now)
    return now.tv_sec * <int64_t>1_000_000_000 + now.tv_nsec


cdef void linger(const int *counter, bint for_zero) noexcept nogil:
    # Watch a counter for a moment, without the lock: rounds follow each other sooner than a
    # sleeping thread wakes. Not if that could keep another thread of the pool from its processor.
    if (counter[0] == 0) == for_zero or pool.threads >= processors:
        return
    pthread_mutex_unlock(&pool.lock)
    cdef int64_t deadline = nanoseconds() + LINGER_NANOSECONDS
    while (peek(counter) == 0) != for_zero and nanoseconds() < deadline:
        pass
    pthread_mutex_lock(&pool.lock)


cdef bint wait_for_work() noexcept nogil:
    cdef timespec deadline
    linger(&pool.vacancies, False)
    clock_gettime(CLOCK_REALTIME, &deadline)
    deadline.tv_sec += IDLE_SECONDS
    while not pool.vacancies:
        if pthread_cond_timedwait(&pool.work_offered, &pool.lock, &deadline):
            break
    return pool.vacancies


cdef void *serve(void *unused) noexcept nogil:
    cdef int worker
    pthread_mutex_lock(&pool.lock)
    while wait_for_work():
        worker = pool.vacancies
        poke(&pool.vacancies, worker - 1)
        poke(&pool.helping, pool.helping + 1)
        pthread_mutex_unlock(&pool.lock)
        work_through(pool.round, worker)
        pthread_mutex_lock(&pool.lock)
        poke(&pool.helping, pool.helping - 1)
        if not pool.helping:
            pthread_cond_signal(&pool.work_done)
    pool.threads -= 1
    pthread_mutex_unlock(&pool.lock)
    return NULL


cdef void grow_pool(int threads) noexcept nogil:
    # New threads inherit a full signal mask, so that signals go to Python's threads.
    cdef sigset_t everything, before
    cdef pthread_t thread
    sigfillset(&everything)
    pthread_sigmask(SIG_SETMASK, &everything, &before)
    while pool.threads < threads and pthread_create(&thread, NULL, serve, NULL) == 0:
        pthread_detach(thread)
        pool.threads += 1
    pthread_sigmask(SIG_SETMASK, &before, NULL)


cdef bint offer(Round *round, int helpers) noexcept nogil:
    pthread_mutex_lock(&pool.lock)
    cdef bint free = pool.round == NULL
    if free:
        if pool.threads < helpers:
            grow_pool(helpers)
        pool.round = round
        poke(&pool.vacancies, helpers)
    pthread_mutex_unlock(&pool.lock)
    for _ in range(helpers if free else 0):
        pthread_cond_signal(&pool.work_offered)
    return free


cdef void withdraw() noexcept nogil:
    pthread_mutex_lock(&pool.lock)
    poke(&pool.vacancies, 0)
    linger(&pool.helping, True)
    while pool.helping:
        pthread_cond_wait(&pool.work_done, &pool.lock)
    pool.round = NULL
    pthread_mutex_unlock(&pool.lock)


cdef int workers_for(Context *context, int64_t work) noexcept nogil:
    if charge(context, work):  # the first poll is what learns the thread budget
        return 0
    return max(1, min(context.threads, work // WORK_PER_WORKER))


cdef Status run_tasks(Context *context, Task task, void *job, Py_ssize_t count, int64_t work,
                      int workers) noexcept nogil:
    # Workers beyond the processors take turns, and must not make a round last longer.
    cdef Py_ssize_t done = 0, per_round = min(workers, processors) * max(1, WORK_PER_ROUND // work)
    cdef Round round
    cdef bint shared
    while done < count:
        round = Round(task, job, done, min(done + per_round, count))
        if charge(context, work * (round.stop - done)):
            return FAILED
        shared = workers > 1 and offer(&round, workers - 1)
        work_through(&round, 0)
        if shared:
            withdraw()
        done = round.stop
    return OK


cdef void touch_huge_page(void *opaque, Py_ssize_t page, int worker) noexcept nogil:
    cdef const Pages *pages = <Pages *>opaque
    cdef Py_ssize_t first = page * HUGE_PAGE_LIMBS - <size_t>pages.start % HUGE_PAGE // 8
    cdef Py_ssize_t i = max(first, 0)
    while i < min(first + HUGE_PAGE_LIMBS, pages.length):
        pages.start[i], i = 0, i + PAGE_LIMBS


cdef Status touch_pages(Context *context, limb *x, Py_ssize_t n, int workers) noexcept nogil:
    cdef Pages pages = Pages(x, n)
    if n < 2 * HUGE_PAGE_LIMBS:
        return OK
    return run_tasks(context, touch_huge_page, &pages, n // HUGE_PAGE_LIMBS + 2,
                     WORK_PER_HUGE_PAGE, workers)


reset_pool()
if pthread_atfork(NULL, NULL, reset_pool):
    raise MemoryError("no memory to register a fork handler")
