import copy
import gc
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.stats import qmc

from mparith.random import PCG, ChaCha8, Generator
from tests.random.support import SEED


@pytest.fixture(params=[lambda: PCG(1, 2), lambda: ChaCha8(SEED)], ids=["pcg", "chacha8"])
def make(request):
    return request.param


def test_numpy_as_our_source():
    bit_generator = np.random.PCG64(7)
    generator = Generator(bit_generator)
    drawn = [generator.uint64(), bit_generator.random_raw(), generator.uint64()]
    assert drawn == np.random.PCG64(7).random_raw(3).tolist()
    assert generator.source is bit_generator


def test_a_32_bit_source_gives_whole_words():
    high, low = np.random.MT19937(7).random_raw(2).tolist()
    assert Generator(np.random.MT19937(7)).uint64() == high << 32 | low


def test_numpy_draws_on_our_state(make):
    source, expected = make(), Generator(make())
    theirs = np.random.Generator(source.as_numpy())
    assert theirs.random(200).tolist() == [expected.random() for _ in range(200)]
    assert Generator(source).uint64() == expected.uint64()
    assert theirs.integers(2**32, dtype=np.uint32) == expected.uint32()
    assert theirs.bit_generator.random_raw() == expected.uint64()
    Generator(source).setstate(Generator(make()).getstate())
    assert theirs.random() == Generator(make()).random()


def test_the_view_keeps_its_source(make):
    theirs = np.random.default_rng(make().as_numpy())
    with pytest.raises(TypeError, match="cannot be replaced"):
        theirs.bit_generator.__init__(make())
    gc.collect()
    assert theirs.random() == Generator(make()).random()


def test_numpy_generators_pickle_copy_and_spawn(make):
    theirs = np.random.Generator(make().as_numpy())
    spawned = [child.random() for child in Generator(make()).spawn(2)]
    assert [child.random() for child in theirs.spawn(2)] == spawned
    twins = [pickle.loads(pickle.dumps(theirs)), copy.deepcopy(theirs)]
    twins.append(np.random.Generator(copy.copy(theirs.bit_generator)))
    expected = theirs.normal(size=5).tolist()
    assert all(twin.normal(size=5).tolist() == expected for twin in twins)


def test_bad_states(make):
    view = make().as_numpy()
    before = view.state
    for state in (np.random.PCG64(1).state, before | {"state": b"?"}):
        with pytest.raises(ValueError, match="state"):
            view.state = state
    assert view.state == before


def test_scipy_derives_its_own_generators(make):
    def points(source):
        return qmc.LatinHypercube(2, seed=np.random.Generator(source.as_numpy())).random(4).tolist()

    assert points(make()) == points(make()) != points(PCG(5, 6))


def sobol(view):
    return qmc.Sobol(2, seed=np.random.Generator(view)).random(2).tolist()


def test_fresh_views_go_on_where_one_view_would(make):
    view, source = make().as_numpy(), make()
    expected = [sobol(view) for _ in range(3)]
    assert [sobol(source.as_numpy()) for _ in range(3)] == expected
    assert expected[0] != expected[1] != expected[2]
    assert source.to_bytes() == make().to_bytes()
    assert view.seed_seq.entropy == int.from_bytes(source.to_bytes(), "little")


@pytest.mark.parametrize(
    "clone", [lambda x: pickle.loads(pickle.dumps(x)), copy.deepcopy, copy.copy]
)
def test_copies_count_the_children_too(make, clone):
    source = make()
    first = sobol(source.as_numpy())
    twins = [clone(clone(source.as_numpy())), clone(source).as_numpy()]
    twins.append(clone(Generator(source)).source.as_numpy())
    twins.append(copy.deepcopy(np.random.Generator(source.as_numpy())).bit_generator)
    second = sobol(source.as_numpy())
    assert first != second and all(sobol(twin) == second for twin in twins)


def test_a_new_state_starts_its_children_afresh(make):
    generator, twin = Generator(make()), Generator(make())
    start, first = generator.getstate(), sobol(generator.source.as_numpy())
    generator.setstate(start)
    assert sobol(generator.source.as_numpy()) == first
    assert generator.uint64() == twin.uint64()
    assert pickle.dumps(generator) == pickle.dumps(twin)
    assert sobol(generator.source.as_numpy()) == sobol(twin.source.as_numpy()) != first


def test_fresh_views_spawn_new_children(make):
    source = make()
    assert len({source.as_numpy().spawn(1)[0].random_raw() for _ in range(3)}) == 3


def test_a_stored_count_of_children():
    stored = (
        b"\x80\x03cbuiltins\ngetattr\ncmparith.random\nPCG\nX\n\x00\x00\x00from_bytes\x86R"
        b"C\x14pcg:\0\0\0\0\0\0\0\x01\0\0\0\0\0\0\0\x02\x85RK\x01K\x07\x86b."
    )
    source = pickle.loads(stored)
    assert source.to_bytes() == PCG(1, 2).to_bytes()
    assert source.as_numpy().seed_seq.n_children_spawned == 7
    for state, cause in (((2, 7), "format 2"), ((1, -1), "damaged"), ((1, "7"), "damaged")):
        with pytest.raises(ValueError, match=cause):
            source.__setstate__(state)


@pytest.mark.once
def test_threads_that_spawn_at_once_get_different_children(make):
    source, interval = make(), sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            broods = list(pool.map(lambda _: source.as_numpy().seed_seq.spawn(100), range(8)))
    finally:
        sys.setswitchinterval(interval)
    assert sorted(child.spawn_key for x in broods for child in x) == [(i,) for i in range(800)]
    stored = pickle.dumps(broods[0][0])
    assert b"mparith" not in stored and pickle.loads(stored).state == broods[0][0].state
