"""The rules of docs/streams.md in plain Python, at any word width.

The tests count outcomes of these rules over all words of a few bits, and check the real samplers
against them at full width. `take` is a function that gives the next word.
"""

from bisect import bisect_right
from fractions import Fraction
from itertools import accumulate, islice


def scaled(take, n, width):
    while True:
        high, low = divmod(take() * n, 2**width)
        if low >= 2**width % n:
            return high


def uint_n(take, n, width=64):
    return scaled(take, n, width) if n & (n - 1) else take() % n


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


def piece_size(n):
    return next(size for size, bits in ((1, 5), (2, 14), (3, 21), (4, 32), (8, 64)) if n <= 2**bits)


def batch(take, spans):
    queue = bytearray()

    def piece(size):
        if len(queue) < size:
            queue.extend(take().to_bytes(8, "little"))
        value = int.from_bytes(queue[:size], "little")
        del queue[:size]
        return value

    def draw(n):
        if n > 2**64:
            return below(take, n)
        return scaled(lambda: piece(piece_size(n)), n, 8 * piece_size(n))

    return [draw(n) for n in spans]


def order(distances, n):
    """0 to n - 1, after swapping each place in turn with the one so many further on."""
    items = list(range(n))
    for i, distance in enumerate(distances):
        items[i], items[i + distance] = items[i + distance], items[i]
    return items


def shuffle(take, n):
    return order(batch(take, range(n, 1, -1)), n)


def sample(take, n, k, width=64):
    return order([below(take, n - i, width) for i in range(k)], n)[:k]


def coin(take, p, width=64):
    while True:
        digit, p = divmod(p * 2**width, 1)
        word = take()
        if word != digit or p == 0:
            return word < digit


def alias_table(weights):
    """For each column, the chance that it gives its own index, and the index it gives otherwise."""
    total = sum(map(Fraction, weights))
    left = [Fraction(weight) * len(weights) / total for weight in weights]
    light = [i for i, share in enumerate(left) if share < 1]
    heavy = [i for i, share in enumerate(left) if share >= 1]
    table = [(0, i) for i in range(len(weights))]
    while light:
        i, donor = light.pop(), heavy[-1]
        table[i] = left[i], donor
        left[donor] -= 1 - left[i]
        if left[donor] < 1:
            light.append(heavy.pop())
    return table


def pick(take, table, width=64):
    column = uint_n(take, len(table), width)
    chance, alias = table[column]
    return column if coin(take, chance, width) else alias


def prime(take, length, safe, is_prime, width=64):
    low = 0 if length <= 3 else 3 if safe else 1
    while True:
        p = bits(take, length, width) | 2 ** (length - 1) | low
        if is_prime(p) and (not safe or is_prime(p // 2)):
            return p


def invert(take, weights, width=64):
    """The index in whose part of the total a uniform real number falls."""
    ends = list(accumulate(map(Fraction, weights)))
    low, length = Fraction(0), ends[-1]
    while True:
        length /= 2**width
        low += take() * length
        index = bisect_right(ends, low)
        if low + length <= ends[index]:
            return index


def weighted_sample(take, weights, k, width=64):
    left, drawn = list(weights), []
    for _ in range(k):
        drawn.append(invert(take, left, width))
        left[drawn[-1]] = 0
    return drawn


def reservoir(take, n, k, width=64):
    kept = list(range(k))
    for i in range(n if k else 0):
        j = below(take, i + 1, width)
        if i < k:
            kept[i], kept[j] = kept[j], kept[i]
        elif j < k:
            kept[j] = i
    return kept


def shuffled_lines(take, lines, n):
    distances = iter(batch(take, [*range(n, 1, -1)] * lines))
    return [order(islice(distances, max(n - 1, 0)), n) for _ in range(lines)]
