#!/usr/bin/env python3
"""Ports generated trees of the shapes that tend to turn quadratic, at one size and at ten times that size.

Prints a Markdown table. The precompiled headers are built first, so that their fixed cost hides nothing.
"""

import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import Cost, best, parser_with_tool

Tree = dict[str, str]

HEADER = """#pragma once
#include <cstdio>
#include <cuda_runtime.h>
#define CHECK(call) do { cudaError_t e = (call); if (e != cudaSuccess) puts(cudaGetErrorString(e)); } while (0)
#define CALL(name, ...) CHECK(cuda##name(__VA_ARGS__))
"""
FUNCTIONS = """// Scales the values, and sums each warp's.
__global__ void scale{n}(float *data, int count) {{
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = at < count ? data[at] * {n}.0f : 0.0f;
  for (int delta = 16; delta > 0; delta /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, delta);
  if (at < count)
    data[at] = sum;
}}

void run{n}(float *host, int count, cudaStream_t stream) {{
  float *data = nullptr;
  cudaDeviceProp device;
  CHECK(cudaGetDeviceProperties(&device, 0));
  CHECK(cudaMalloc(&data, count * sizeof(float)));
  CHECK(cudaMemcpy(data, host, count * sizeof(float), cudaMemcpyHostToDevice));
  scale{n}<<<(count + 255) / 256, 8 * device.warpSize, 0, stream>>>(data, count);
  CHECK(cudaFree(data));
}}

"""
FUNCTION_LINES = FUNCTIONS.count("\n")
PROJECT = "cmake_minimum_required(VERSION 3.25)\nproject(generated CXX CUDA)\n"


def unit(first: int, lines: int) -> str:
    return '#include "common.h"\n' + "".join(FUNCTIONS.format(n=first + n) for n in range(lines // FUNCTION_LINES))


def library(sources: Tree) -> Tree:
    return {**sources, "common.h": HEADER, "CMakeLists.txt": f"{PROJECT}add_library(all {' '.join(sources)})\n"}


def many_lines(lines: int, each: int = 2000) -> Tree:
    return library({f"unit{n}.cu": unit(n * each, each) for n in range(lines // each)})


def many_uses(uses: int) -> Tree:
    body = "  CALL(Free, data);\n" * 100
    return library({"uses.cu": '#include "common.h"\n'
                    + "".join(f"void use{n}(void *data) {{\n{body}}}\n" for n in range(uses // 100))})


def many_targets(count: int) -> Tree:
    targets = "".join(f"add_library(part{n} unit{n}.cu)\ntarget_link_libraries(part{n} CUDA::cudart part{n // 2})\n"
                      for n in range(1, count))
    return {**many_lines(count * FUNCTION_LINES, FUNCTION_LINES),
            "CMakeLists.txt": f"{PROJECT}find_package(CUDAToolkit)\nadd_library(part0 unit0.cu)\n{targets}"}


SHAPES: dict[str, tuple[str, int, Callable[[int], Tree]]] = {
    "lines": ("Lines, in units of 2,000", 1_000_000, many_lines),
    "file": ("Lines in one file", 200_000, lambda lines: many_lines(lines, lines)),
    "uses": ("Uses of one pasting macro", 100_000, many_uses),
    "targets": ("Targets, with a unit each and one header", 1000, many_targets),
}


def write(tree: Tree, folder: Path) -> None:
    folder.mkdir(parents=True)
    for name, text in tree.items():
        (folder / name).write_text(text)


def measure(tool: Path, tree: Tree, scratch: Path, lexical: bool) -> Cost:
    """Each tree gets a folder of its own, which makes it new to the cache."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    write(tree, folder / "in")
    return best([tool, "port", folder / "in", "-o", folder / "out", "--strict", *["--lexical"] * lexical],
                3 if lexical else 1, lambda: shutil.rmtree(folder / "out", ignore_errors=True))


def main() -> None:
    parser = parser_with_tool(__doc__)
    parser.add_argument("--shape", action="append", choices=SHAPES, help="the default is all")
    parser.add_argument("--lexical", action="store_true", help="leaves out the full ports")
    parser.add_argument("--write", type=Path, metavar="DIR", help="only writes the large trees there, for speed.py")
    options = parser.parse_args()
    shapes = {name: SHAPES[name] for name in options.shape or SHAPES}
    if options.write:
        for name, (_, size, make) in shapes.items():
            write(make(size), options.write / name)
        return

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = str(Path(scratch, "cache"))
        measure(options.tool, many_lines(2000), Path(scratch), options.lexical)
        print("| Shape | Size | Port | Seconds at a tenth | Seconds | Ratio | Peak MB |\n" + "| --- " * 7 + "|")
        for title, size, make in shapes.values():
            for lexical in (True,) if options.lexical else (True, False):
                small, large = (measure(options.tool, make(n), Path(scratch), lexical) for n in (size // 10, size))
                print(f"| {title} | {size:,} | {'lexical' if lexical else 'full'} | {small.wall:.2f} | "
                      f"{large.wall:.2f} | {large.wall / small.wall:.1f} | {large.megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
