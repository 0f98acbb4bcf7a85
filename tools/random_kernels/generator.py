"""Makes the source of a file of random kernels. The same seed gives the same text with any Python."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence, TypeVar

from expressions import FAMILIES, LEAVES, OPERATIONS, TYPES
from styles import STYLES, Needs

STEPS = 4  # As in harness.h.
BLOCKS = ["32", "64", "96", "128", "dim3(32, 3)", "dim3(16, 8)", "dim3(8, 4, 2)"]
RETURNS = ["t >= threads - `5;32;40` && t > 3", "lane `== 0;> 20`", "warp == `0;1` && threads > 64", "um % 4 == 0"]
POSITION = """\
  const int threads = blockDim.x * blockDim.y * blockDim.z;
  const int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const int lane = t % warpSize, warp = t / 32, id = blockIdx.x * Most + t;
  const Inputs &in = *inputs;
"""
VARIABLES = {
    "i0": "const int i0 = in.i[id]", "i1": "const int i1 = in.i[id + Threads]", "im": "const int im = in.im[id]",
    "u0": "const unsigned u0 = in.i[id + 7]", "u1": "const unsigned u1 = in.i[id + 101]",
    "um": "const unsigned um = in.im[id + Threads] + 40",
    "l0": "const long long l0 = in.l[id]", "l1": "const long long l1 = in.l[id + Threads]",
    "w0": "const Word w0 = in.l[id + 7]", "w1": "const Word w1 = in.l[id + 101]",
    "f0": "const float f0 = in.f[id]", "f1": "const float f1 = in.f[id + Threads]",
    "fm": "const float fm = in.fm[id]", "fn": "const float fn = in.fm[id + Threads]",
    "d0": "const double d0 = in.d[id]", "d1": "const double d1 = in.d[id + Threads]",
    "dm": "const double dm = in.fm[id + 7]",
    "mine": "Word *mine = &out->Own[id]", "cells": "Word *cells = out->Cells[blockIdx.x]",
}

Item = TypeVar("Item")


@dataclass(frozen=True)
class Step:
    style: str
    code: str


@dataclass(frozen=True)
class Program:
    source: str
    steps: dict[str, Step]  # By the label that the program prints, such as 17.2.


class Generator:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._draws = 0

    def program(self, kernels: int) -> Program:
        steps: dict[str, Step] = {}
        parts = [(Path(__file__).parent / "harness.h").read_text()]
        launches = []
        for number in range(kernels):
            parts.append(self._kernel(number, steps))
            launches.append(f"  k{number}<<<Blocks, {self._pick(BLOCKS)}, Most * 8>>>(run.In, run.Out);\n"
                            f"  run.report({number});\n")
        parts.append("int main(int count, char **) {\n  Runner run(count > 1);\n" + "".join(launches) + "}\n")
        return Program("\n".join(parts), steps)

    def _below(self, limit: int) -> int:
        self._draws += 1
        return int.from_bytes(hashlib.sha256(f"{self._seed} {self._draws}".encode()).digest()[:8], "big") % limit

    def _pick(self, items: Sequence[Item]) -> Item:
        return items[self._below(len(items))]

    def _kernel(self, number: int, steps: dict[str, Step]) -> str:
        returns_before = self._below(3 * STEPS)
        body = ""
        for index in range(STEPS):
            if index == returns_before:
                body += f"  if ({self._expand(self._pick(RETURNS), 0)}) return;\n"
            step = steps[f"{number}.{index}"] = self._step(index >= returns_before)
            body += f"  {{ Keeper keep; {step.code} out->Kept[{index}][id] = keep.Sum; }} // {step.style}\n"
        used = "".join(f"  {text};\n" for name, text in VARIABLES.items() if re.search(rf"\b{name}\b", body))
        return f"__global__ void k{number}(const Inputs *inputs, Outputs *out) {{\n{POSITION}{used}{body}}}\n"

    def _step(self, some_have_returned: bool) -> Step:
        style = self._pick([style for style in STYLES for _ in range(style.weight)
                            if not (some_have_returned and style.needs is Needs.ALL)])
        code = self._pick("iiulwffd")
        pattern = style.pattern.replace("$T", TYPES[code]).replace("$v", f"${code}")
        pattern = pattern.replace("$W", self._pick(["4", "8", "16", "32", "32"]))
        if style.needs is Needs.ANY and self._below(4) == 0:
            pattern = f"if ({self._expression('b', 0)}) {{ {pattern} }}"
        # A step that is one expression has room for a deeper one.
        return Step(style.name, self._expand(pattern, 2 if re.fullmatch(r"keep\(\$.\);", style.pattern) else 1))

    def _expand(self, pattern: str, depth: int) -> str:
        chosen = re.sub(r"`([^`]*)`", lambda match: str(self._pick(match[1].split(";"))), pattern)
        return re.sub(r"\$([a-z])", lambda match: self._expression(match[1], depth), chosen)

    def _expression(self, code: str, depth: int) -> str:
        code = self._pick(FAMILIES.get(code, code))
        if depth == 0 or (depth == 1 and self._below(3) == 0):
            return self._expand(self._pick(LEAVES[code]), 0)
        return f"({self._expand(self._pick(OPERATIONS[code]), depth - 1)})"
