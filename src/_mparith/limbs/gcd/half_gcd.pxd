# Take the steps of Euclid's algorithm that the limbs from `skip` up can predict, recorded in m.
# That removes up to half of those limbs, and leaves both numbers positive if they were.
cdef Status reduce_by_top(Context *context, Pair *pair, Matrix *m, Py_ssize_t skip) noexcept nogil

# As `lehmer` with no target, but in less than quadratic time.
cdef Status reduce_to_floor(Context *context, Pair *pair, Matrix *m,
                            Py_ssize_t floor) noexcept nogil
