"""The expected values here are outputs of Go's math/rand/v2."""

import pytest

from mparith.random import PCG, ChaCha8, Generator
from tests.random.support import SEED

FIRST_KEY = SEED.hex()
SECOND_KEY = "084212b4bb686f103266452b1d1d8e24fde27ed0bee7555b41d638792044bcbf"


def pcg():
    return Generator(PCG(1, 2))


def chacha():
    return Generator(ChaCha8(SEED))


def skipped(start, words):
    generator = start()
    generator.randbytes(8 * words)
    return generator


@pytest.mark.parametrize(
    ("start", "skip", "expected"),
    [
        (pcg, 0, [14192431797130687760, 11371241257079532652, 14470142590855381128]),
        (pcg, 1000003, [1161505975873710528, 2944595801037051585, 16655327914960683289]),
        (chacha, 0, [12537355132343524571, 11147319424196738781, 2781058919287139840]),
        (chacha, 123, [7053860951501379351, 7333627332515303615, 13837653776835850180]),
        (chacha, 1000003, [6111475964109898005, 8966076854034450966, 5946103051181026345]),
    ],
)
def test_words(start, skip, expected):
    generator = skipped(start, skip)
    assert [generator.uint64() for _ in expected] == expected
    assert skipped(start, skip).uint32() == expected[0] >> 32


@pytest.mark.parametrize(
    ("start", "n", "expected"),
    [
        (pcg, 1000, [769, 616, 784]),
        (pcg, 2**31 + 1, [1652216515, 1323786711, 1684546307]),
        (pcg, 2**63, [4969059760275911952, 2147869220224756844, 5246770554000605320]),
        (chacha, 1000, [679, 604, 150]),
        (chacha, 2**31 + 1, [1459540233, 1297718778, 323757869]),
    ],
)
def test_bounded(start, n, expected):
    for method in ["uint64n", "below", "randrange"] + ["uint32n"] * (n < 2**32):
        draw = getattr(start(), method)
        assert [draw(n) for _ in expected] == expected
    assert start().randint(5, n + 4) == start().randrange(5, n + 5) == expected[0] + 5


def test_floats():
    assert pcg().random() == float.fromhex("0x1.5a58656eef51p-01")
    assert chacha().random() == float.fromhex("0x1.da2112e419cdbp-01")


def test_perm():
    generator = pcg()
    assert generator.go_perm(0) == [] and generator.go_perm(1) == [0]
    assert generator.go_perm(10) == [4, 2, 3, 6, 9, 1, 8, 0, 5, 7]
    assert generator.uint64() == 3389241988064777392
    assert chacha().go_perm(10) == [4, 2, 9, 8, 7, 1, 3, 0, 5, 6]


def test_read():
    source = skipped(chacha, 121).source
    assert [source.read(13).hex() for _ in range(2)] == [
        "c99741e0df5e31671883e68fc8",
        "747ae117173d952959e461bf90",
    ]


def test_saved_pcg():
    assert skipped(pcg, 1).source.to_bytes().hex() == "7063673ae299ad9c2bef30ba9b113a4837016dd9"


@pytest.mark.parametrize(
    ("skip", "read", "queue", "used", "key", "following"),
    [
        (0, 0, "", 0, FIRST_KEY, 12537355132343524571),
        (124, 0, "", 124, FIRST_KEY, 7333627332515303615),
        (125, 0, "", 1, SECOND_KEY, 13837653776835850180),
        (248, 0, "", 124, SECOND_KEY, 5128231522832781158),
        (0, 7, "01ad", 1, FIRST_KEY, 11147319424196738781),
        (124, 3, "05253447c665", 1, SECOND_KEY, 13837653776835850180),
    ],
)
def test_saved_chacha(skip, read, queue, used, key, following):
    source = skipped(chacha, skip).source
    source.read(read)
    front = b"readbuf:" + bytes.fromhex(queue) if queue else b""
    saved = front + b"chacha8:" + used.to_bytes(8, "big") + bytes.fromhex(key)
    assert source.to_bytes() == ChaCha8.from_bytes(saved).to_bytes() == saved
    assert Generator(ChaCha8.from_bytes(saved)).uint64() == following
