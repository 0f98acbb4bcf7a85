#!/usr/bin/env python3
"""Counts the instructions of ported kernels beside those of hand-written HIP.

FOLDER holds pairs of projects, NAME-cuda and NAME-hip, each with one .cu file. The first is ported and compiled with
the flags that hipshift names; the second is compiled with -O3. Kernels of the same name are compared. Prints a
Markdown table, and exits 1 if the geometric mean of the projects' ratios is above 1.05. It needs a HIP compiler and
no GPU.
"""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

LIMIT = 1.05

KERNEL_NAME = re.compile(r"^\s*\.amdhsa_kernel (\S+)", re.MULTILINE)
FUNCTION = re.compile(r"^(\w+):.*?^\.Lfunc_end", re.MULTILINE | re.DOTALL)
INSTRUCTION = re.compile(r"^\t[a-z]", re.MULTILINE)
SIBLING = re.compile(r"-I\s*(\.\./\S+)")
FLAGS = re.compile(r"Flags for the HIP compiler: (.*)")


class Unmeasurable(Exception):
    """One pair cannot be compared."""


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        cause = next((line for line in done.stderr.splitlines() if "error" in line), f"exit {done.returncode}")
        raise Unmeasurable(f"{Path(command[0]).name}: {cause}")
    return done


def only_source(project: Path) -> Path:
    sources = sorted(project.glob("*.cu"))
    if len(sources) != 1:
        raise Unmeasurable(f"{project.name} has {len(sources)} .cu files")
    return sources[0]


def outside_folders(project: Path) -> list[str]:
    """Flags for the folders beside the project from which its Makefile takes headers."""
    makefile = project / "Makefile"
    folders = SIBLING.findall(makefile.read_text(errors="replace")) if makefile.exists() else []
    return [f"-idirafter{project / folder}" for folder in folders]


def kernel_lengths(options: argparse.Namespace, source: Path, flags: list[str]) -> dict[str, int]:
    assembly = run(options.compiler, "-std=c++17", "-w", "-S", "--cuda-device-only", f"--offload-arch={options.arch}",
                   *flags, "-x", "hip", source, "-o", "-").stdout
    kernels = set(KERNEL_NAME.findall(assembly))
    return {found[1]: len(INSTRUCTION.findall(found[0]))
            for found in FUNCTION.finditer(assembly) if found[1] in kernels}


def compare(options: argparse.Namespace, cuda: Path, hip: Path, port: Path) -> tuple[int, int, int]:
    """The number of kernels that both have, and the instructions of those in the port and in the hand-written HIP."""
    source = only_source(cuda)
    run(options.hipshift, "port", cuda, "-o", port, f"--offload-arch={options.arch}")
    told = FLAGS.search(run(options.hipshift, "scan", cuda, f"--offload-arch={options.arch}").stdout)
    if not told:
        raise Unmeasurable("hipshift names no flags")
    ported = kernel_lengths(options, port / source.name,
                            [*shlex.split(told[1]), f"-idirafter{port}", *outside_folders(cuda)])
    native = kernel_lengths(options, only_source(hip), ["-O3", *outside_folders(hip)])
    shared = ported.keys() & native.keys()
    if not shared:
        raise Unmeasurable("no kernel has the same name in both")
    return len(shared), sum(ported[name] for name in shared), sum(native[name] for name in shared)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--hipshift", default="hipshift", help="the executable (default: hipshift)")
    parser.add_argument("--compiler", default="hipcc", help="the HIP compiler (default: hipcc)")
    parser.add_argument("--arch", default="gfx90a", help="the GPU (default: gfx90a)")
    options = parser.parse_args()

    ratios = []
    print("| Project | Kernels | Ported | Hand-written | Ratio |\n| --- | --- | --- | --- | --- |")
    for cuda in sorted(options.folder.glob("*-cuda")):
        name = cuda.name.removesuffix("-cuda")
        try:
            with tempfile.TemporaryDirectory() as scratch:
                kernels, ported, native = compare(options, cuda, cuda.with_name(f"{name}-hip"), Path(scratch, "port"))
        except Unmeasurable as error:
            print(f"{name} is left out: {error}", file=sys.stderr)
            continue
        except OSError as error:
            print(f"error: {error}", file=sys.stderr)
            return 2
        ratios.append(ported / native)
        print(f"| {name} | {kernels} | {ported} | {native} | {ratios[-1]:.2f} |", flush=True)
    if not ratios:
        print(f"error: {options.folder} has no pair that can be compared", file=sys.stderr)
        return 2
    print(f"\nGeometric mean of {len(ratios)} projects: {geometric_mean(ratios):.3f}")
    return 0 if geometric_mean(ratios) <= LIMIT else 1


if __name__ == "__main__":
    sys.exit(main())
