from _mparith.integer.call cimport Call, begin, end
from _mparith.integer.layout cimport View, limbs_of
from _mparith.integer.pyint cimport Operand, read_index
from _mparith.integer.storage cimport allocate, finish, integer_kind
from _mparith.limbs.square_root cimport square_root


cdef object root_of(object n, bint with_remainder):
    cdef Operand operand
    _keep_alive = read_index(n, &operand)
    cdef View x = operand.view
    if x.size < 0:
        raise ValueError("a negative number has no integer square root")
    cdef Py_ssize_t size = (x.size + 1) // 2
    cdef Call call
    root = allocate(integer_kind, size)
    rest = allocate(integer_kind, size + 1) if with_remainder else None
    if size:
        end(&call, square_root(begin(&call), limbs_of(root),
                               limbs_of(rest) if with_remainder else NULL, x.limbs, x.size))
    root = finish(root, size, False)
    return (root, finish(rest, size + (size > 0), False)) if with_remainder else root


def isqrt(n: SupportsIndex, /) -> Integer:
    """Return the greatest integer whose square is at most n.

    >>> isqrt(10**41)
    Integer(316227766016837933199)
    """
    return root_of(n, False)


def isqrt_rem(n: SupportsIndex, /) -> tuple[Integer, Integer]:
    """Return (root, rest), where root is isqrt(n) and rest is n - root**2.

    >>> isqrt_rem(200)
    (Integer(14), Integer(4))
    """
    return root_of(n, True)
