import copy
import hashlib
import json
import pickle
import pickletools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mparith import Integer
from mparith.random import PCG, ChaCha8, Generator, Replay, SystemSource, default_rng
from tests.random.support import SEED, assert_spread, hostile_words, untouched
from tests.support import B

STATEFUL = {
    "pcg": lambda: PCG(1, 2),
    "chacha8": lambda: ChaCha8(SEED),
    "replay": lambda: Replay(hostile_words(2000)),
    "numpy": lambda: np.random.MT19937(1),
}


@pytest.fixture(params=STATEFUL)
def generator(request):
    return Generator(STATEFUL[request.param]())


class Labelled(Generator):
    def __init__(self, label):
        super().__init__(PCG(1, 2))
        self.label = label


def words(generator, count=3):
    return [generator.uint64() for _ in range(count)]


def key(tag, payload):
    return hashlib.sha256(b"mparith/1/" + tag + b":" + payload).digest()


@pytest.mark.parametrize("name", STATEFUL)
@given(counts=st.lists(st.sampled_from([0, 1, 3, 120, 123, 124, 125, 127, 128, 252]), max_size=5))
def test_bulk_words_are_single_words(name, counts):
    bulk, single = Generator(STATEFUL[name]()), Generator(STATEFUL[name]())
    for count in counts:
        assert np.frombuffer(bulk.randbytes(8 * count), "<u8").tolist() == words(single, count)
        assert pickle.dumps(bulk.getstate()) == pickle.dumps(single.getstate())


@given(st.lists(st.integers(0, 20) | st.integers(0, 3000), max_size=8))
def test_reads_join_up(counts):
    source = ChaCha8(SEED)
    assert b"".join(map(source.read, counts)) == Generator(ChaCha8(SEED)).randbytes(sum(counts))


@given(st.integers(0, 500), st.integers(-(2**200), 2**200))
def test_advance(count, detour):
    jumped, walked = PCG(3, 4), PCG(3, 4)
    Generator(walked).randbytes(8 * count)
    jumped.advance(detour)
    jumped.advance(Integer(count - detour))
    assert jumped.to_bytes() == walked.to_bytes()


def test_advance_by_half_the_period_flips_the_top_bit():
    source = PCG(3, 4)
    source.advance(2**127)
    assert source.to_bytes() == PCG(3 + 2**63, 4).to_bytes()


def test_copies_continue_the_stream_on_their_own(generator):
    words(generator, 130)
    twins = [copy.copy(generator), copy.deepcopy(generator)]
    twins += [pickle.loads(pickle.dumps(generator, protocol)) for protocol in range(6)]
    state, source = generator.getstate(), generator.source
    expected = words(generator, 130)
    assert all(words(twin, 130) == expected for twin in twins)
    generator.setstate(state)
    assert words(generator, 130) == expected and generator.source is source


def test_pickles_name_only_the_public_module(generator):
    for value in (generator, SystemSource(), PCG(1, 2).as_numpy()):
        names = [text for _, text, _ in pickletools.genops(pickle.dumps(value, 4))]
        assert "mparith.random" in names
        assert not any("_mparith" in name for name in names if isinstance(name, str))


def test_a_stored_pickle_loads():
    stored = (
        b"cmparith.random\n_load_generator\n(I1\ncmparith.random\nGenerator\n"
        b"cbuiltins\ngetattr\n(cmparith.random\nPCG\nVfrom_bytes\ntR(C\x14pcg:%btRtR."
    ) % (B + 2).to_bytes(16, "big")
    assert words(pickle.loads(stored)) == words(Generator(PCG(1, 2)))
    with pytest.raises(ValueError, match="format 2"):
        pickle.loads(stored.replace(b"I1", b"I2"))


def test_a_subclass_keeps_its_type_and_attributes():
    for twin in (copy.copy(Labelled("a")), copy.deepcopy(Labelled("a"))):
        assert (type(twin), twin.label, words(twin)) == (Labelled, "a", words(Labelled("b")))


FRESH = b"chacha8:" + bytes(8) + SEED


@pytest.mark.parametrize(
    ("name", "state", "cause"),
    [
        ("pcg", (1, b"pcg:" + bytes(15)), "length is 19"),
        ("pcg", (1, FRESH), "pcg:"),
        ("pcg", (2, b"pcg:" + bytes(16)), "format 2"),
        ("pcg", (1,), "not a pair"),
        ("chacha8", (1, FRESH + b"!"), "length is 49"),
        ("chacha8", (1, FRESH[1:]), "missing"),
        ("chacha8", (1, b"chacha8:" + (125).to_bytes(8, "big") + SEED), "125 words"),
        ("chacha8", (1, b"readbuf:"), "queue"),
        ("chacha8", (1, b"readbuf:\x05abc"), "queue"),
        ("chacha8", (1, b"readbuf:\x09" + bytes(9) + FRESH), "queue"),
        ("replay", (1, b"replay:abc"), "whole words"),
    ],
)
def test_damaged_states(name, state, cause):
    generator = Generator(STATEFUL[name]())
    words(generator)
    with untouched(generator), pytest.raises(ValueError, match=cause):
        generator.setstate(state)


def test_a_damaged_numpy_state_is_not_half_loaded():
    generator = Generator(np.random.SFC64(1))
    damaged = np.random.SFC64(2).state
    del damaged["uinteger"]
    with pytest.raises(ValueError, match="uinteger"):
        generator.setstate((1, damaged))
    assert words(generator) == np.random.SFC64(1).random_raw(3).tolist()


def test_loading_replaces_the_read_queue():
    generator = Generator(ChaCha8(SEED))
    for queue in (b"", b"12345678"):
        generator.setstate((1, b"readbuf:" + bytes([len(queue)]) + queue + FRESH))
        assert generator.source.read(9) == (queue + ChaCha8(SEED).read(9))[:9]
    generator.setstate((1, FRESH))
    assert generator.source.to_bytes() == FRESH


@pytest.mark.parametrize(
    ("make", "arguments", "error", "cause"),
    [
        (PCG, [-1, 0], OverflowError, "seed1"),
        (PCG, [0, B], OverflowError, "seed2"),
        (ChaCha8, [bytes(31)], ValueError, "32 bytes, not 31"),
        (ChaCha8, [32], TypeError, "must be bytes"),
        (ChaCha8.from_bytes, ["chacha8:"], TypeError, "must be bytes"),
        (ChaCha8.__new__, [ChaCha8], TypeError, "argument"),
        (ChaCha8.__base__, [], TypeError, "only PCG and ChaCha8"),
        (Replay, [[1, B]], OverflowError, "replayed word"),
        (Generator, [1], TypeError, "default_rng"),
        (Generator, [np.random.default_rng()], TypeError, "bit generator"),
        (default_rng, [1.5], TypeError, "not float"),
    ],
)
def test_bad_construction(make, arguments, error, cause):
    with pytest.raises(error, match=cause):
        make(*arguments)


def test_half_built_objects():
    blank = Generator.__new__(Generator)
    for use in (blank.uint64, blank.getstate, lambda: blank.source, lambda: blank.below(B**20)):
        with pytest.raises(ValueError, match="no source"):
            use()
    generator = Generator(ChaCha8(SEED))
    with pytest.raises(TypeError):
        generator.__init__(None)
    generator.source.__init__(b"short")
    assert words(generator) == words(Generator(ChaCha8(SEED)))


def test_a_bound_that_replaces_the_source():
    generator = default_rng(1)

    class Bound:
        def __index__(self):
            generator.__init__(PCG(1, 2))
            return 2**200

    assert generator.below(Bound()) == default_rng(1).below(2**200)


def test_a_spent_replay_raises():
    generator = Generator(Replay([0x5EED5EED, 0]))
    assert generator.uint64() == 0x5EED5EED
    with pytest.raises(EOFError, match="spent"):
        generator.below(3)


@pytest.mark.parametrize(
    ("seed", "tag", "payload"),
    [
        (0, b"integer", b"+"),
        (np.int16(258), b"integer", b"+\x02\x01"),
        (Integer(-B), b"integer", b"-" + bytes(8) + b"\x01"),
        ("\xe9\ud800", b"text", b"\xc3\xa9\xed\xa0\x80"),
        (bytearray(b"+"), b"bytes", b"+"),
        ([], b"list", b""),
        ([0, Integer(-258)], b"list", b"\1\0\0\0\0\0\0\0+\3\0\0\0\0\0\0\0-\2\1"),
        (np.array([5], np.uint8), b"list", b"\2\0\0\0\0\0\0\0+\5"),
        (np.random.SeedSequence(5), b"sequence", np.random.SeedSequence(5).generate_state(8)),
    ],
)
def test_seeds_become_keys(seed, tag, payload):
    assert default_rng(seed).source.to_bytes() == ChaCha8(key(tag, bytes(payload))).to_bytes()


def test_no_seed_means_a_fresh_one():
    assert words(default_rng()) != words(default_rng())


def test_spawn(generator):
    twin = copy.copy(generator)
    material = twin.randbytes(32)
    for index, child in enumerate(generator.spawn(3)):
        expected = key(b"spawn", material + index.to_bytes(8, "little"))
        if isinstance(generator.source, PCG):
            source = PCG(*np.frombuffer(expected, "<u8")[:2])
        else:
            source = ChaCha8(expected)
        assert child.source.to_bytes() == source.to_bytes()
    assert index == 2 and words(generator) == words(twin)


def test_system_source():
    generator = Generator(SystemSource())
    assert len(set(words(generator, 50))) == 50
    assert type(generator.spawn(1)[0].source) is SystemSource
    with pytest.raises(NotImplementedError, match="no state"):
        generator.getstate()


def test_children_are_uniform_side_by_side():
    assert_spread([child.uint64() for child in default_rng(1).spawn(3000)], B)


def test_a_generator_can_be_annotated_with_its_source():
    assert Generator[PCG].__args__ == (PCG,)
    assert Generator[PCG](PCG(1, 2)).uint64() == Generator(PCG(1, 2)).uint64()


@pytest.mark.parametrize("seed", [1.5, [1.5], [[1]], np.ones(2), {1}])
def test_bad_seeds(seed):
    with pytest.raises(TypeError, match="seed"):
        default_rng(seed)


@pytest.mark.parametrize(
    "make",
    [
        lambda seed: PCG(seed, 2),
        lambda seed: default_rng(seed).source,
        lambda seed: Replay(range(seed, seed + 999)),
        lambda seed: PCG(seed, 2).as_numpy(),
        *(getattr(np.random, name) for name in ("PCG64", "MT19937", "Philox", "SFC64")),
    ],
)
def test_state_goes_through_json(make):
    generator, other = Generator(make(1)), Generator(make(2))
    generator.uint64()
    other.state = json.loads(json.dumps(generator.state))
    assert other.state == generator.state and words(other) == words(generator)


def test_a_stored_state():
    stored = {"format": 1, "source": "PCG", "state": {"hex": "7063673a" + f"{B + 2:032x}"}}
    generator = Generator(PCG(1, 2))
    assert generator.state == stored
    for state, error, cause in (
        (stored | {"format": 2}, ValueError, "format 2"),
        (stored | {"source": "ChaCha8"}, ValueError, "state of a ChaCha8"),
        (stored | {"state": {"hex": "70"}}, ValueError, "not a saved PCG state"),
        (stored | {"state": {"hex": "?"}}, ValueError, "hexadecimal"),
        (np.random.PCG64().state, ValueError, "keys"),
        (generator.getstate(), TypeError, "dict"),
    ):
        with pytest.raises(error, match=cause):
            generator.state = state
    assert generator.state == stored
