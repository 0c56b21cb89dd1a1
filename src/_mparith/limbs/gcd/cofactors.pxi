from _mparith.bits.contract cimport require, unlikely
from _mparith.kernels cimport kernels


cdef Status open_matrix(Context *context, Matrix *m, int rows, Py_ssize_t limit) noexcept nogil:
    m.first_row, m.n, m.quotients = 2 - rows, 1, NULL
    if rows == 0:
        return OK
    cdef Py_ssize_t room = limit + 2
    cdef int row, column
    cdef limb *entries = take(context, 2 * rows * room)
    if not entries:
        return FAILED
    for row in range(m.first_row, 2):
        for column in range(2):
            m.entry[row][column] = entries
            entries[0] = row == column
            entries += room
    return OK


cdef inline void note_step(Quotients *quotients, int reduced, const limb *q,
                           Py_ssize_t qn) noexcept nogil:
    # Steps in a row on the same number are parts of one quotient.
    cdef limb *last = quotients.last
    cdef Py_ssize_t n = last[0]
    if reduced != quotients.reduced:
        last += n + 1
        quotients.last, quotients.reduced, quotients.count = last, reduced, quotients.count + 1
        last[0], last[1] = qn, q[0]
        copy(last + 2, q + 1, qn - 1)
        return
    if n < qn:
        clear(last + 1 + n, qn - n)
        n = qn
    last[1 + n] = add(last + 1, last + 1, n, q, qn)
    last[0] = n + last[1 + n]


cdef void note_words(Quotients *quotients, WordMatrix w) noexcept nogil:
    # The steps that made W are those that take the sums of its rows to (1, 1).
    cdef limb a = w.m00 + w.m01, b = w.m10 + w.m11, q
    while a != b:
        if a > b:
            q, a = (a - 1) // b, (a - 1) % b + 1
            note_step(quotients, 0, &q, 1)
        if b > a:
            q, b = (b - 1) // a, (b - 1) % a + 1
            note_step(quotients, 1, &q, 1)


cdef void append_words(Matrix *m, const WordMatrix *w) noexcept nogil:
    cdef limb grew = 0
    cdef int row
    if unlikely(m.quotients != NULL):
        note_words(m.quotients, w[0])
    for row in range(m.first_row, 2):
        kernels.times_matrix(m.entry[row][0], m.entry[row][1], m.n, w)
        grew |= m.entry[row][0][m.n] | m.entry[row][1][m.n]
    m.n += grew != 0


cdef void store_entry(Matrix *m, int row, int column, const limb *x, Py_ssize_t n) noexcept nogil:
    cdef int i, j
    n = trimmed(x, n)
    if n > m.n:
        for i in range(m.first_row, 2):
            for j in range(2):
                clear(m.entry[i][j] + m.n, n - m.n)
        m.n = n
    copy_padded(m.entry[row][column], m.n, x, n)


cdef Status append_quotient(Context *context, Matrix *m, int reduced,
                            const limb *q, Py_ssize_t qn) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef limb *total
    cdef Py_ssize_t n, used
    cdef int row
    if m.quotients:
        note_step(m.quotients, reduced, q, qn)
    for row in range(m.first_row, 2):
        n, used = m.n, trimmed(m.entry[row][reduced], m.n)
        if not used:
            continue
        total = take(context, n + qn)
        if not total or multiply(context, total, m.entry[row][reduced], used, q, qn):
            return FAILED
        clear(total + used + qn, n - used)
        add(total, total, n + qn, m.entry[row][1 - reduced], n)
        store_entry(m, row, 1 - reduced, total, n + qn)
        release(context, mark)
    return OK


cdef Status append_matrix(Context *context, Matrix *m, const Matrix *other) noexcept nogil:
    require(other.first_row == 0)
    cdef int row, column, k
    if m.first_row == 2:
        return OK
    if m.first_row == 0 and is_identity(m):
        for row in range(2):
            for column in range(2):
                copy(m.entry[row][column], other.entry[row][column], other.n)
        m.n = other.n
        return OK

    cdef Py_ssize_t n = m.n, size = n + other.n
    cdef Mark mark = context.scratch
    cdef limb *term = take(context, 3 * (size + 1))
    cdef Mark before_multiplier = context.scratch
    cdef Multiplier by_entry
    cdef limb *total
    if not term:
        return FAILED
    for row in range(m.first_row, 2):
        for k in range(2):
            if make_multiplier(context, &by_entry, m.entry[row][k], n, other.n, True):
                return FAILED
            for column in range(2):
                total = term + (column + 1) * (size + 1)
                if multiply_by(context, term if k else total, other.entry[k][column], other.n,
                               &by_entry):
                    return FAILED
                total[size] = add_n(total, total, term, size) if k else 0
            release(context, before_multiplier)
        for column in range(2):
            store_entry(m, row, column, term + (column + 1) * (size + 1), size + 1)
    release(context, mark)
    return OK
