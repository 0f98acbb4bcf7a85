"""Compares standard input with a recording. A word VALUE~BOUND matches a value within that bound of it."""

import sys
from itertools import zip_longest
from pathlib import Path


def matches(recorded: str, found: str) -> bool:
    if "~" not in recorded or "~" not in found:
        return recorded == found
    value, bound = map(float, recorded.split("~"))
    return abs(float(found.split("~")[0]) - value) <= bound


def main() -> None:
    lines = zip_longest(Path(sys.argv[1]).read_text().splitlines(), sys.stdin.read().splitlines(), fillvalue="")
    wrong = [f"- {recorded}\n+ {found}" for recorded, found in lines
             if not all(matches(*words) for words in zip_longest(recorded.split(), found.split(), fillvalue=""))]
    if wrong:
        sys.exit("\n".join(wrong))


if __name__ == "__main__":
    main()
