"""Prints what cub.cu must print, by the definitions of CUB's algorithms. It draws the same inputs in the same order."""

import struct
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate

COUNT = 5000
MASK = 2**64 - 1


def random_bits() -> Iterator[int]:
    seed = 7
    while True:
        seed = (seed * 6364136223846793005 + 1442695040888963407) & MASK
        yield seed ^ seed >> 32


BITS = random_bits()


def signed(bits: int) -> int:
    return (bits + 2**31) % 2**32 - 2**31


def make(count: int, fill: Callable[[int], int] = signed) -> list[int]:
    return [fill(next(BITS)) for _ in range(count)]


def show(name: str, words: Iterable[int]) -> None:
    digest = 0
    for byte in b"".join(struct.pack("<i", signed(word)) for word in words):
        digest = ((digest ^ digest >> 31 ^ byte) * 0x9e3779b97f4a7c15 + 1) & MASK
    print(f"{digest >> 32:08x} {name}")


def digits(begin: int, end: int, flip: int = 2**31) -> Callable[[int], int]:
    return lambda key: (key % 2**32 ^ flip) % 2**end >> begin


def sorts() -> None:
    keys, _ = make(COUNT), make(COUNT)
    show("top bits", sorted(keys, key=digits(20, 32)))
    show("middle bits", sorted(keys, key=digits(3, 17)))
    show("top bits of a few", sorted(keys[:100], key=digits(28, 32)))
    show("top bits of a double buffer", sorted(keys, key=digits(24, 32)))
    reals = make(COUNT, lambda bits: int(struct.unpack("<i", struct.pack("<f", (bits % 2001 - 1000) / 8))[0]))
    _, values = make(COUNT), make(COUNT)
    pairs = sorted(zip(reals, values), key=lambda pair: -digits(22, 32, 2**32 - 1 if pair[0] < 0 else 2**31)(pair[0]))
    show("top bits of floats", (real for real, _ in pairs))
    show("their values", (value for _, value in pairs))


def segmented_sorts() -> None:
    make(2 * 4000)
    keys, out = make(4000 * 8), make(4000 * 8)
    for name, into, segments, begin, end in (("top bits of segments", out, 4000, 29, 32),
                                             ("top bits of a few segments", out, 10, 28, 32),
                                             ("items between segments", keys, 10, 0, 8)):
        for index in range(segments):
            segment = slice(index * 8, index * 8 + (8 if index % 2 else 5))
            into[segment] = sorted(keys[segment], key=digits(begin, end, 0))
        show(name, into)


def scans() -> None:
    lengths, _ = make(COUNT, lambda bits: bits % 256), make(COUNT)
    show("inclusive sum of bytes", accumulate(lengths))
    show("exclusive sum of bytes", accumulate(lengths[:-1], initial=0))
    items = make(COUNT)
    show("largest", [max(items)])
    show("largest so far", accumulate(items[:-1], max, initial=12))


def histogram(samples: list[int], bins: int, lower: int, upper: int) -> list[int]:
    places = [(sample - lower) * bins // (upper - lower) for sample in samples]
    return [places.count(place) for place in range(bins)]


def histograms() -> None:
    samples = make(COUNT, lambda bits: bits % 140 - 30)
    sixty_fourths, _ = make(COUNT, lambda bits: bits % 1000 - 3 * 64), make(32)
    show("uneven bins", histogram(samples, 7, -3, 97))
    show("even bins", histogram(samples, 10, 0, 100))
    show("more bins than values", histogram(samples, 12, 0, 5))
    show("floats between integer levels", histogram(sixty_fourths, 16, 0, 8 * 64))
    show("rows", histogram([sample for index, sample in enumerate(samples) if index % 50 < 45], 7, 0, 100))
    pixels = make(COUNT, lambda bits: bits % 256)
    show("channels", histogram(pixels[0::4], 6, 0, 256) + histogram(pixels[1::4], 3, 10, 200))


def collectives() -> None:
    firsts = [thread * 37 % 101 for thread in range(128)]
    items = sorted((item for first in firsts for item in (first, 3)), key=lambda item: -(item >> 2))
    reserved = 128 + max(firsts)
    sums = [reserved + total for total in accumulate(items)]
    out = [3 * 32, sums[-1]]
    for thread in range(128):
        out += [thread, 128, max(firsts[:thread], default=0), sum(sums[1::2][:thread]), sum(sums[1::2]),
                0 if thread else sum(sums)]
    show("collectives", out)
    print(f"callers {out[0]}")


for part in (sorts, segmented_sorts, scans, histograms, collectives, collectives):
    part()
