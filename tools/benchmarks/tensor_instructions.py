#!/usr/bin/env python3
"""Counts the instructions that a wavefront runs for each mma.m16n8k16 of a 4 x 4 tile, in tensor_loops.hip.

It follows the usual path: every lane is active and no factor is subnormal. Waits are not counted. It prints a
Markdown table, and exits 1 if a count is above 30. It needs a HIP compiler and no GPU.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
LIMIT = 30
CASES: dict[str, list[str]] = {
    "Nothing": [],
    "Full wavefronts": ["-DFULL_WAVEFRONTS"],
    "Full wavefronts, no subnormals": ["-DFULL_WAVEFRONTS", "-DHIPSHIFT_TENSOR_FLUSH_SUBNORMALS"],
}

KERNEL = re.compile(r"^(w?mma)_(\d+):(.*?)^\.Lfunc_end", re.MULTILINE | re.DOTALL)
BLOCK_START = re.compile(r"^(?=\.LBB\w+:|; %bb\.\d+:)", re.MULTILINE)
IN_LOOP = re.compile(r"Loop Header: Depth=1|in Loop: Header=\w+ Depth=1")
INSTRUCTION = re.compile(r"^\t(?!s_nop|s_waitcnt|s_trap)([a-z]\w+)", re.MULTILINE)
FOR_SUBNORMALS = re.compile(r"v_mfma_f32_16x16x4_?f32")


def assemble(compiler: str, arch: str, flags: list[str]) -> str:
    command = [compiler, "-std=c++17", "-O3", "-S", "--cuda-device-only", f"--offload-arch={arch}", *flags,
               "-Wno-unused-command-line-argument", *(f"-I{group}" for group in HERE.parents[1].glob("support/*")),
               "-x", "hip", str(HERE / "tensor_loops.hip"), "-o", "-"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def usual_path(kernel: str) -> list[str]:
    """The instructions of the shortest trip through the loop that avoids inner loops and the products of floats."""
    blocks = BLOCK_START.split(kernel)
    labels = {block.split(":")[0]: number for number, block in enumerate(blocks)}
    header = next(number for number, block in enumerate(blocks) if "Loop Header: Depth=1" in block)
    # A trip must make every product, which a path through LLVM's flow blocks need not.
    products = len(re.findall(r"v_mfma_f32_16x16x16_?f16", kernel))
    paths: list[tuple[int, list[str]]] = [(header, [])]
    seen = set()
    while paths:
        paths.sort(key=lambda entry: -len(entry[1]))
        number, path = paths.pop()
        made = sum(name.startswith("v_mfma") for name in path)
        if number == header and path and made == products:
            return path
        block = blocks[number]
        if (number, made) in seen or not IN_LOOP.search(block) or FOR_SUBNORMALS.search(block):
            continue
        seen.add((number, made))
        for jump in re.finditer(r"s_c?branch\w* (\.\S+)", block):
            paths.append((labels[jump[1]], path + INSTRUCTION.findall(block[:jump.end()])))
        if "s_branch" not in block and number + 1 < len(blocks):
            paths.append((number + 1, path + INSTRUCTION.findall(block)))
    raise ValueError("the loop has no path through the matrix instructions")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", default="hipcc", help="the HIP compiler (default: hipcc)")
    parser.add_argument("arch", nargs="*", default=["gfx90a", "gfx942"], help="targets (default: gfx90a gfx942)")
    options = parser.parse_args()

    worst = 0.0
    print("| Target | Known | mma.sync | wmma |\n| --- | --- | --- | --- |")
    for arch in options.arch:
        for case, flags in CASES.items():
            try:
                counts = {name: len(usual_path(body)) / int(products)
                          for name, products, body in KERNEL.findall(assemble(options.compiler, arch, flags))}
            except (OSError, subprocess.CalledProcessError, ValueError) as error:
                print(f"error: cannot measure {arch}: {error}", file=sys.stderr)
                return 2
            worst = max(worst, *counts.values())
            print(f"| {arch} | {case} | {counts['mma']:.1f} | {counts['wmma']:.1f} |")
    return 0 if worst <= LIMIT else 1


if __name__ == "__main__":
    sys.exit(main())
