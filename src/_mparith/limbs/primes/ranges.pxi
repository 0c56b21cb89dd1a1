"""A range that is short beside its square root is sieved only part of the way, and what is left is
tested. Below B, that test is a proof.
"""
from _mparith.bits.word cimport trailing_zeros
from _mparith.kernels.sieve_table cimport WORD_SPAN, spoke
from _mparith.limbs cimport (
    FAILED, OK, Mark, baillie_psw, charge, release, run_tasks, take, workers_for,
)


cdef enum:
    # Both for each byte of a window.
    DEEPEST_FULL_SIEVE = 1500
    PARTIAL_DEPTH = 32
    PIECE = 1 << 14  # words
    WORK_PER_LISTED_WORD = 200  # mostly for fresh pages

cdef struct Listing:
    const Window *window
    limb *z
    const limb *starts  # in z, of each piece


cdef Status test_marked(Context *context, const Window *window) noexcept nogil:
    cdef limb bits, bit, candidate, low = window.low // 30 * 30
    cdef Py_ssize_t i
    cdef bint passed
    for i in range(window_words(window)):
        bits = window.words[i]
        while bits:
            bit, bits = trailing_zeros(bits), bits & (bits - 1)
            candidate = low + i * WORD_SPAN + 30 * (bit >> 3) + spoke(bit & 7)
            if baillie_psw(context, &passed, &candidate, 1) or charge(context, 1000):
                return FAILED
            window.words[i] ^= <limb>(not passed) << bit
    return OK


cdef inline Py_ssize_t piece_words(const Window *window, Py_ssize_t index) noexcept nogil:
    return min(window_words(window) - index * PIECE, <Py_ssize_t>PIECE)


cdef Status count_marked(Context *context, const Window *window, limb *count,
                         limb *starts) noexcept nogil:
    # Unless it is NULL, `starts` gets the count before each piece.
    cdef Py_ssize_t i
    count[0] = 0
    for i in range((window_words(window) - 1) // PIECE + 1):
        if charge(context, 2 * piece_words(window, i)):
            return FAILED
        if starts:
            starts[i] = count[0]
        count[0] += loops.count_bits(window.words + i * PIECE, piece_words(window, i))
    return OK


cdef Status mark_primes(Context *context, const Window *window, limb *count) noexcept nogil:
    cdef limb root = word_root(window.last), n = window_bytes(window)
    if root // DEEPEST_FULL_SIEVE <= n:
        if sift_window(context, window, root):
            return FAILED
    elif sift_window(context, window, PARTIAL_DEPTH * n) or test_marked(context, window):
        return FAILED
    return count_marked(context, window, count, NULL)


cdef void list_piece(void *job, Py_ssize_t index, int worker) noexcept nogil:
    cdef const Listing *listing = <Listing *>job
    cdef const Window *window = listing.window
    loops.list_bits(listing.z + listing.starts[index], window.words + index * PIECE,
                    piece_words(window, index), window.low // 30 * 30 + index * PIECE * WORD_SPAN)


cdef Status list_marked(Context *context, limb *z, const Window *window) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Py_ssize_t pieces = (window_words(window) - 1) // PIECE + 1
    cdef limb *starts = take(context, pieces)
    cdef limb count
    if not starts or count_marked(context, window, &count, starts):
        return FAILED
    cdef Listing listing = Listing(window, z, starts)
    cdef int workers = workers_for(context, window_words(window) * WORK_PER_LISTED_WORD)
    if not workers or run_tasks(context, list_piece, &listing, pieces,
                                piece_words(window, 0) * WORK_PER_LISTED_WORD, workers):
        return FAILED
    release(context, mark)
    return OK
