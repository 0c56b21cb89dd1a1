"""The rules of docs/streams.md in plain Python, at any word width.

The tests count outcomes of these rules over all words of a few bits, and check the real samplers
against them at full width. `take` is a function that gives the next word.
"""


def uint_n(take, n, width=64):
    if n & (n - 1) == 0:
        return take() % n
    while True:
        high, low = divmod(take() * n, 2**width)
        if low >= 2**width % n:
            return high


def bits(take, count, width=64):
    words = [take() for _ in range(max(1, -(-count // width)))]
    return sum(word << width * i for i, word in enumerate(words)) % 2**count


def below(take, n, width=64, head_bits=56):
    if n < 2**width:
        return uint_n(take, n, width)
    tail_bits = n.bit_length() - head_bits
    while True:
        tail = bits(take, tail_bits, width)
        value = uint_n(take, (n >> tail_bits) + 1, width) << tail_bits | tail
        if value < n:
            return value
