import copy
import ctypes
import operator
import pickle
import threading

import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mparith import SizeLimitError, config
from mparith.compat import gmpy2 as ours
from mparith.compat.gmpy2 import mpz, xmpz
from tests.support import integers, patterns

numbers = st.integers(-20, 20) | integers
positions = st.none() | st.integers(-70, 400)
slices = st.builds(slice, positions, positions, st.sampled_from([None, None, -1, 2, -3, 64]))


def steps(names, *arguments):
    return st.tuples(
        st.sampled_from([getattr(operator, name) for name in names.split()]), *arguments
    )


edits = st.one_of(
    steps("iadd isub imul iand ior ixor", numbers),
    steps("ifloordiv imod", numbers.filter(bool)),
    steps("ilshift irshift", st.integers(0, 130)),
    steps("ipow", st.integers(0, 2)),
    steps("neg abs invert pos"),
    steps("setitem", st.integers(0, 700), st.integers(0, 1)),
    steps("setitem", slices, numbers),
)


@given(numbers, st.lists(st.tuples(edits, st.booleans()), max_size=8))
def test_changes_agree_with_gmpy2_and_leave_other_values_alone(start, plan):
    x, model, kept = xmpz(start), gmpy2.xmpz(start), []
    for (edit, *arguments), keep in plan:
        if keep:
            kept += [(mpz(x), int(model)), (x.copy(), int(model))]
        hash(mpz(x))
        assert (edit(x, *arguments) is x) == (edit(model, *arguments) is model)
        assert repr(x) == repr(model) and x == int(model) and hash(mpz(x)) == hash(int(model))
    assert all(value == expected for value, expected in kept)


@given(numbers, numbers.filter(bool), slices)
def test_other_operators_agree_with_int(a, b, index):
    for name in ("add", "sub", "mul", "floordiv", "mod", "and_", "or_", "xor"):
        operation = getattr(operator, name)
        for pair in ((xmpz(a), b), (a, xmpz(b)), (mpz(a), xmpz(b)), (xmpz(a), xmpz(b))):
            assert repr(operation(*pair)) == f"mpz({operation(a, b)})"
    assert (xmpz(a) < b, pow(xmpz(a), 3, b), divmod(a, xmpz(b))) == (a < b, a**3 % b, divmod(a, b))
    assert xmpz(a)[index] == int(gmpy2.xmpz(a)[index])
    for base in (2, 8, 16, -16, -2, 62):
        assert xmpz(a).digits(base) == gmpy2.xmpz(a).digits(base)


@given(numbers, st.integers(0, 200), st.integers(-1, 300))
def test_iterators(a, start, stop):
    span = range(start, max(a.bit_length(), 1) if stop == -1 else stop)
    assert list(xmpz(a).iter_bits(start, stop)) == [bool(a >> i & 1) for i in span]
    assert list(xmpz(a).iter_set(start, stop)) == [i for i in span if a >> i & 1]
    assert list(xmpz(a).iter_clear(start, stop)) == [i for i in span if not a >> i & 1]


def test_a_sieve_sees_its_own_changes():
    limit, crossed = 10**7, xmpz(3)
    for p in crossed.iter_clear(2, 3163):
        crossed[p * p : limit : p] = -1
    assert limit - crossed.bit_count() == 664_579


def test_an_xmpz_may_be_its_own_operand():
    x = xmpz(2**130 + 5)
    x += x
    x[3:200] = x
    assert x == (2**131 + 10) << 3 | 2


def test_a_failed_change_leaves_the_value():
    x = xmpz(2**999)
    with config(max_bits=1000):
        for edit, *arguments in [
            (operator.iadd, 2**999),
            (operator.ilshift, 1),
            (operator.setitem, 1000, 1),
            (operator.setitem, slice(0, 2**63), -1),
            (xmpz.limbs_write, 2**60),
        ]:
            with pytest.raises(SizeLimitError):
                edit(x, *arguments)
        x[2**62] = x[1000 : 2**62] = 0
    with pytest.raises(IndexError):
        x[-1001] = 1
    with pytest.raises(ValueError):
        x.limbs_finish(1)
    assert x == 2**999


def test_written_limbs_reach_no_other_value():
    x = xmpz(5)
    before, word = mpz(x), ctypes.c_uint64.from_address(x.limbs_modify(3))
    word.value += 1
    x.limbs_finish(-3)
    after = mpz(x)
    word.value = 9
    assert (before, after) == (5, -6)


def test_copies_pickles_and_the_binary_format():
    x = xmpz(-(2**70))
    assert ours.to_binary(x) == gmpy2.to_binary(gmpy2.xmpz(x))
    stored = b"cmparith.compat.gmpy2\nxmpz\n(I-5\ntR."
    assert repr(pickle.loads(stored)) == "xmpz(-5)"
    for twin in (copy.copy(x), pickle.loads(pickle.dumps(x)), ours.from_binary(ours.to_binary(x))):
        twin += 1
        assert type(twin) is xmpz and twin == x + 1
    with pytest.raises(TypeError):
        hash(x)


def while_changing(x, change, work):
    done, count = threading.Event(), []

    def keep_changing():
        while not done.is_set():
            count.append(change(x) is x)

    thread = threading.Thread(target=keep_changing)
    thread.start()
    try:
        results = [work(x) for _ in range(8)]
    finally:
        done.set()
        thread.join()
    assert count and all(count)
    return results, len(count)


def test_a_long_call_sees_one_value():
    a = mpz(patterns(20_000)[2])
    squares, _ = while_changing(xmpz(a), lambda x: operator.ixor(x, 1), lambda x: x**2)
    assert set(squares) <= {a * a, (a ^ 1) ** 2}


def test_no_change_is_lost_or_starved():
    # Adding the modulus leaves the residue, and each step of the other thread adds 1 to it.
    modulus = mpz(patterns(20_000)[2])
    x = xmpz(modulus**2)

    def reduce_and_grow(x):
        x %= modulus
        x += modulus**2

    _, count = while_changing(x, lambda x: operator.iadd(x, 1), reduce_and_grow)
    assert x % modulus == count
