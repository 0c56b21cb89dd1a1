"""Single bits of a number, as if in two's complement of unlimited width."""
from libc.string cimport memset

from _mparith.bits.word cimport limb, trailing_zeros
from _mparith.integer cimport View, allocate, finish, from_view, length, limbs_of, require_bits
from _mparith.limbs cimport add_1, sub_1
from _mparith.python cimport LIMBS_BETWEEN_PAUSES, copy_bytes, next_piece


cdef inline int fill(limb *z, Py_ssize_t n, bint with_ones) except -1:
    cdef Py_ssize_t piece
    while n > 0:
        piece = next_piece(n, LIMBS_BETWEEN_PAUSES)
        memset(z, -with_ones, piece * sizeof(limb))
        z, n = z + piece, n - piece
    return 0


cdef inline object widened(View x, Py_ssize_t n, Py_ssize_t room):
    # An unfinished mpz whose first n limbs are abs(x). Needs length(x) <= n <= room.
    z = allocate(mpz_kind, room)
    copy_bytes(limbs_of(z), x.limbs, length(x) * sizeof(limb))
    fill(limbs_of(z) + length(x), n - length(x), False)
    return z


cdef inline Py_ssize_t skip(const limb *x, Py_ssize_t i, Py_ssize_t n, limb word) except -1:
    # The first index from i at which x[:n] differs from the word, or n. Needs i <= n.
    cdef Py_ssize_t stop
    while i < n and x[i] == word:
        stop = i + next_piece(n - i, LIMBS_BETWEEN_PAUSES)
        while i + 4 <= stop and not ((x[i] ^ word) | (x[i + 1] ^ word)
                                     | (x[i + 2] ^ word) | (x[i + 3] ^ word)):
            i += 4
        while i < stop and x[i] == word:
            i += 1
    return i


cdef inline Py_ssize_t lowest_limb(View x) except -1:
    return skip(x.limbs, 0, length(x), 0) if x.size < 0 else 0


cdef inline limb limb_at(View x, Py_ssize_t i, Py_ssize_t lowest) noexcept:
    cdef limb word = x.limbs[i] if i < length(x) else 0
    return word if x.size >= 0 else -word if i <= lowest else ~word


cdef inline Py_ssize_t lowest_near(View x, Py_ssize_t i) except -1:
    # Serves as lowest_limb(x) for limbs i and up, if limb i is not 0; and always for limb i.
    if x.size >= 0 or i >= length(x) or i and x.limbs[i - 1]:
        return 0
    return skip(x.limbs, 0, i, 0)


cdef inline bint bit_at(View x, limb position) except -1:
    return limb_at(x, position >> 6, lowest_near(x, position >> 6)) >> (position & 63) & 1


cdef inline bint find_bit(View x, limb *position, bint wanted) except -1:
    # Move the position up to the first such bit, and return whether there is one.
    cdef Py_ssize_t i = position[0] >> 6, n = length(x), lowest = lowest_near(x, i)
    cdef limb flip = <limb>wanted - 1
    cdef limb word = (limb_at(x, i, lowest) ^ flip) >> (position[0] & 63) << (position[0] & 63)
    if not word and i < n:
        if x.size < 0 and i == lowest and not x.limbs[i]:
            i = lowest = skip(x.limbs, i, n, 0)
        else:
            i = skip(x.limbs, i + 1, n, ~flip if x.size < 0 else flip)
        word = limb_at(x, i, lowest) ^ flip
    if word:
        position[0] = 64 * <limb>i + trailing_zeros(word)
    return word != 0


cdef inline object scan(View x, object start, bint wanted):
    cdef limb position = as_count(start)
    return position if find_bit(x, &position, wanted) else None


cdef inline limb step_magnitude(limb *z, Py_ssize_t n, limb step, bint up) noexcept:
    return add_1(z, z, n, step) if up else sub_1(z, z, n, step)


cdef enum Change:
    CLEAR = 0
    SET = 1
    FLIP = 2


cdef inline object change_bit(View x, limb position, Change change):
    cdef int bit = bit_at(x, position)
    if bit == change:
        return from_view(mpz_kind, x)
    cdef Py_ssize_t i = position >> 6, n = max(length(x), i + 1) + 1, piece
    cdef limb carry = <limb>1 << (position & 63)
    if i >= length(x):
        require_bits(min(position, <limb>1 << 61) + 1)
    z = widened(x, n, n)
    while carry:
        piece = next_piece(n - i, LIMBS_BETWEEN_PAUSES)
        carry = step_magnitude(limbs_of(z) + i, piece, carry, bit == (x.size < 0))
        i += piece
    return finish(z, n, x.size < 0)
