#!/usr/bin/env python3
"""Counts the instructions in the loops of warp_loops.hip, ported beside native.

Prints a Markdown table, and exits 1 if a ported loop is more than 1.1 times as long as the native one.
It needs a HIP compiler and no GPU.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
LIMIT = 1.1

KERNEL = re.compile(r"^((?:ported|native)_\w+):(.*?)^\.Lfunc_end", re.MULTILINE | re.DOTALL)
BLOCK_START = re.compile(r"^(?=\.LBB\w+:|; %bb\.\d+:)", re.MULTILINE)
IN_LOOP = re.compile(r"Loop Header|in Loop:")
INSTRUCTION = re.compile(r"^\t[a-z]", re.MULTILINE)


def assemble(compiler: str, arch: str) -> str:
    command = [compiler, "-std=c++17", "-O3", "-S", "--cuda-device-only", f"--offload-arch={arch}",
               "-Wno-unused-command-line-argument", *(f"-I{group}" for group in HERE.parents[1].glob("support/*")),
               "-x", "hip", str(HERE / "warp_loops.hip"), "-o", "-"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def loop_lengths(assembly: str) -> dict[str, int]:
    """Each kernel's instructions in the basic blocks that LLVM's comments place in a loop."""
    lengths = {
        name: sum(len(INSTRUCTION.findall(block)) for block in BLOCK_START.split(body) if IN_LOOP.search(block))
        for name, body in KERNEL.findall(assembly)
    }
    if not lengths or 0 in lengths.values():
        raise ValueError(f"the assembly lacks a kernel's loop: {lengths}")
    return lengths


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", default="hipcc", help="the HIP compiler (default: hipcc)")
    parser.add_argument("arch", nargs="*", default=["gfx90a", "gfx1100"], help="targets (default: gfx90a gfx1100)")
    options = parser.parse_args()

    worst = 0.0
    print("| Target | Loop | Ported | Native | Ratio |\n| --- | --- | --- | --- | --- |")
    for arch in options.arch:
        try:
            lengths = loop_lengths(assemble(options.compiler, arch))
        except (OSError, subprocess.CalledProcessError, ValueError) as error:
            print(f"error: cannot measure {arch}: {error}", file=sys.stderr)
            return 2
        for loop in (name.removeprefix("ported_") for name in lengths if name.startswith("ported_")):
            ported, native = lengths[f"ported_{loop}"], lengths[f"native_{loop}"]
            worst = max(worst, ported / native)
            print(f"| {arch} | {loop.replace('_', ' ')} | {ported} | {native} | {ported / native:.2f} |")
    return 0 if worst <= LIMIT else 1


if __name__ == "__main__":
    sys.exit(main())
