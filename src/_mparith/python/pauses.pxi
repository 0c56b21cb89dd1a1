# On entering an interpreted function, Python runs signal handlers, and gives up the GIL only if
# another thread has asked for it. The C API has no call that does both.
cdef object checkpoint = eval("lambda: None", {})


cdef int pause() except -1:
    checkpoint()
    return 0


cdef int copy_many_bytes(char *target, const char *source, Py_ssize_t count) except -1:
    cdef Py_ssize_t piece
    while count:
        piece = next_piece(count, 8 * LIMBS_BETWEEN_PAUSES)
        memcpy(target, source, piece)
        target, source, count = target + piece, source + piece, count - piece
    return 0
