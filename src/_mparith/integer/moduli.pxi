"""Programs take most remainders by one modulus, so the last one is watched, and in time prepared.

The GIL guards this state, so builds without one do not use it.
"""
from _mparith.bits.word cimport limb
from _mparith.limbs cimport REPEATED_LIMBS, USES_TO_PREPARE, Repeated, prepare_repeated
from _mparith.python.threads cimport HAS_GIL


cdef Repeated prepared
cdef limb last_print  # tells most moduli apart, for less than a copy costs
cdef int uses_in_a_row


cdef int prepare_modulus(View m) except -1:
    # The work is far too short to poll, so the GIL stays held.
    cdef Call call
    cdef Repeated fresh
    global prepared
    end(&call, prepare_repeated(begin(&call), &fresh, m.limbs, m.size))
    prepared = fresh
    return 0


cdef inline bint is_prepared(View x, View m) except -1:
    # Whether `prepared` can take x modulo m. If not, this counts as a use of m.
    global last_print, uses_in_a_row
    cdef Py_ssize_t i
    if not (HAS_GIL and 2 <= m.size <= REPEATED_LIMBS and m.size <= length(x) <= 2 * m.size + 1):
        return False
    if m.size == prepared.n:
        for i in range(m.size):
            if m.limbs[i] != prepared.d[i]:
                break
        else:
            uses_in_a_row = 0
            return True
    cdef limb fingerprint = m.limbs[0] + 3 * m.limbs[m.size - 1]
    uses_in_a_row = uses_in_a_row + 1 if fingerprint == last_print else 1
    last_print = fingerprint
    if uses_in_a_row == USES_TO_PREPARE:
        uses_in_a_row = 0
        prepare_modulus(m)
    return False
