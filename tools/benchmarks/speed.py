#!/usr/bin/env python3
"""Times hipshift and its rivals on the same tree, in one run, and prints a Markdown table.

hipify-perl must be on the PATH. The Clang rival needs clang++-22 and a CUDA Toolkit. TREE is only read.
"""

import os
import re
import shutil
import tempfile
from pathlib import Path

from timing import Command, Cost, best, parser_with_tool, run, total

SOURCES = {".cu", ".cuh", ".c", ".cc", ".cpp", ".h", ".hpp"}
CUDA_NAME = re.compile(rb"\bcu(da)?[A-Z]")
SMALL_BYTES = 5000


def row(work: str, ours: Cost, rival: str, theirs: float) -> None:
    print(f"| {work} | {ours.wall:.3f} | {ours.processor:.3f} | {ours.megabytes:.0f} | {rival} | {theirs:.3f} | "
          f"{theirs / ours.wall:.1f} |", flush=True)


def main() -> None:
    parser = parser_with_tool(__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("-I", dest="folders", action="append", default=[], help="an include folder for the Clang rival")
    parser.add_argument("--every", type=int, default=1, metavar="N",
                        help="gives the rivals only every Nth file, and scales their times")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        tree, out, copy = (Path(scratch, name) for name in ("tree", "out", "copy"))
        os.environ["XDG_CACHE_HOME"] = str(Path(scratch, "cache"))
        shutil.copytree(options.tree, tree, symlinks=True)
        shutil.copytree(tree, copy, symlinks=True)
        files = sorted(path for path in copy.rglob("*") if path.suffix in SOURCES)
        kernels = sorted(tree.rglob("*.cu"))
        if not kernels:
            parser.error(f"{options.tree} has no .cu file")
        units = kernels + [path for path in sorted(tree.rglob("*.cpp")) if CUDA_NAME.search(path.read_bytes())]
        small = min(kernels, key=lambda path: abs(path.stat().st_size - SMALL_BYTES))
        port: Command = [options.tool, "port", tree, "-o", out]
        perl: Command = ["hipify-perl", "-quiet-warnings"]
        clang = ["clang++-22", "-xcuda", "-fsyntax-only", "--cuda-host-only", "-nocudalib"]
        clang += [f"-I{each}" for each in options.folders]

        def no_port() -> None:
            shutil.rmtree(out, ignore_errors=True)

        print(f"{len(files)} sources, {sum(path.read_bytes().count(10) for path in files)} lines, {len(units)} units\n")
        print("| Work | Seconds | Processor seconds | Peak MB | Against | Its seconds | Times faster |")
        print("| --- " * 7 + "|")
        row("One small file, `convert --lexical`", best([options.tool, "convert", "--lexical", small], 20),
            "hipify-perl", best([*perl, small], 5).wall)
        chosen = files[::options.every]
        row("The tree, `port --lexical`", best([*port, "--lexical"], 3, no_port),
            "hipify-perl", run([*perl, "-inplace", *chosen]).wall * len(files) / len(chosen))
        cold = best(port, 1, no_port)
        chosen = units[::options.every]
        # Clang rejects some CUDA files, but has spent its time on them by then.
        parses = total(([*clang, path] for path in chosen), may_fail=True)
        row("The tree, `port`, cold cache", cold,
            "One Clang parse of each unit", parses.wall * len(units) / len(chosen))
        row("Again, after one file changed",
            best(port, 3, lambda: small.write_bytes(small.read_bytes() + b"\nstatic_assert(true, \"\");\n")),
            "The cold run", cold.wall)


if __name__ == "__main__":
    main()
