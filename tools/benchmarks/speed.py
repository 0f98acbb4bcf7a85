#!/usr/bin/env python3
"""Times hipshift and its rivals on the same tree, in one run, and prints a Markdown table.

    tools/benchmarks/speed.py TREE [-I FOLDER]...

hipify-perl must be on the PATH. The Clang rival needs clang++-22 and a CUDA Toolkit. TREE is only read.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

SOURCES = {".cu", ".cuh", ".c", ".cc", ".cpp", ".h", ".hpp"}
Command = Sequence[str | Path]


def seconds(commands: Sequence[Command], before: Callable[[], object] = lambda: None, runs: int = 1) -> float:
    """The least wall time in which the commands ran, one after another."""
    times = []
    for _ in range(runs):
        before()
        start = time.perf_counter()
        for command in commands:
            # Clang rejects some CUDA files, but has spent its time on them by then.
            subprocess.run(command, capture_output=True, check=command[0] != "clang++-22")
        times.append(time.perf_counter() - start)
    return min(times)


def row(work: str, ours: float, rival: str, theirs: float) -> None:
    print(f"| {work} | {ours:.3f} s | {rival} | {theirs:.3f} s | {theirs / ours:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tree", type=Path)
    parser.add_argument("-I", dest="folders", action="append", default=[], help="an include folder for the Clang rival")
    parser.add_argument("--tool", type=Path, default=Path(__file__).resolve().parents[2] / "build/bin/hipshift")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        tree, out, copy = (Path(scratch, name) for name in ("tree", "out", "copy"))
        os.environ["XDG_CACHE_HOME"] = str(Path(scratch, "cache"))
        shutil.copytree(options.tree, tree, symlinks=True)
        files = sorted(path for path in tree.rglob("*") if path.suffix in SOURCES)
        units = [path for path in files if path.suffix == ".cu"]
        small = min(units, key=lambda path: abs(path.stat().st_size - 5000))
        port: Command = [options.tool, "port", tree, "-o", out]
        perl: Command = ["hipify-perl", "-quiet-warnings"]

        def fresh() -> None:
            for folder in (out, copy):
                shutil.rmtree(folder, ignore_errors=True)
            shutil.copytree(tree, copy, symlinks=True)

        print("| Work | hipshift | Against | Its time | Times faster |\n| --- | --- | --- | --- | --- |")
        row("One small file, `convert --lexical`", seconds([[options.tool, "convert", "--lexical", small]], runs=10),
            "hipify-perl", seconds([[*perl, small]], runs=5))
        row("The tree, `port --lexical`", seconds([[*port, "--lexical"]], fresh, runs=3), "hipify-perl",
            seconds([[*perl, "-inplace", *(copy / path.relative_to(tree) for path in files)]], fresh))
        cold = seconds([port], fresh)
        clang = ["clang++-22", "-fsyntax-only", "--cuda-host-only", "-nocudalib"]
        clang += [f"-I{each}" for each in options.folders]
        row("The tree, `port`, cold cache", cold, "One Clang parse of each `.cu` file",
            seconds([[*clang, path] for path in units]))
        small.write_bytes(small.read_bytes() + b"\nint addedForTheBenchmark;\n")
        row("Again, after one file changed", seconds([port]), "The cold run", cold)


if __name__ == "__main__":
    main()
