"""The relations that a sieve has found.

A *relation* says that root**2 is congruent to a product of primes of the base, of -1, and of two
*large* factors. Its *record* is 32-bit words: how many primes it has; the two large factors, either
of which may be 1; the root, in two words for each limb of the modulus; and the primes, with 0 for
-1. Checkpoints hold records, so this is a stored format.

Large factors are the vertices of a graph, and relations are its edges. Around a *cycle*, each
occurs twice. So a cycle is as good as a relation with none, which is itself a loop at 1.
"""
from libc.stdint cimport uint32_t


cdef enum:
    RECORD_HEAD = 3

cdef struct Relations:
    Py_ssize_t count
    Py_ssize_t loops
    Py_ssize_t cycles  # independent ones, loops included
    Py_ssize_t root_words
    const uint32_t **records
    # The rest is private.
    Py_ssize_t room
    Py_ssize_t vertex_count
    # Three tables of 2 * room slots. A vertex is known by the slot that holds its large factor.
    uint32_t *large
    uint32_t *parents  # which lead to one vertex for each connected part
    uint32_t *by_root  # 1 more than the index of a record
    uint32_t *free
    uint32_t *free_end


cdef inline Py_ssize_t record_words(const Relations *relations,
                                    const uint32_t *record) noexcept nogil:
    return RECORD_HEAD + relations.root_words + <Py_ssize_t>record[0]
