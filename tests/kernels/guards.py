"""Operands placed against pages that fault, for a kernel in this process or in another."""

from mmap import PAGESIZE as PAGE

SIZE = 7 * PAGE
GUARDS = range(0, SIZE, 2 * PAGE)  # the offsets of the pages that must be made to fault


def call_guarded(send, memory, base, edge, name, *arguments):
    """Call send(name, *words), with each (value, limbs) argument at that edge of its own page.

    The kernel sees `memory` at `base`. "z" repeats the first argument. Returns the result, and then
    what each placed value has become.
    """
    words, regions = [], []
    for argument in arguments:
        if isinstance(argument, tuple):
            value, size = argument[0], 8 * argument[1]
            start = (2 * len(regions) + 1) * PAGE + (edge == "end") * (PAGE - size)
            memory[start : start + size] = value.to_bytes(size, "little")
            regions.append(slice(start, start + size))
            argument = base + start
        words.append(words[0] if argument == "z" else argument)
    returned = send(name, *words)
    return returned, *(int.from_bytes(memory[region], "little") for region in regions)
