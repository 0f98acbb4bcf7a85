#!/usr/bin/env python3
"""Compares random CUDA kernels with their ports. See docs/random-kernels.md."""

import argparse
import hashlib
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from generator import Generator, Program

LEVELS = {"optimised": "-O3", "debug": "-G"}
MAKEFILE = "".join(f"{name}: main.cu\n\tnvcc {flag} -std=c++17 -arch=sm_80 -w main.cu -o {name}\n"
                   for name, flag in LEVELS.items())
UNSTABLE = "unstable"
RUN_SECONDS = 900


def _run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=RUN_SECONDS).stdout


def _checksums(output: str) -> dict[str, str]:
    return {label: checksum for label, _, checksum in (line.partition(" ") for line in output.splitlines())}


def _heading(seed: int, kernels: int, program: Program) -> str:
    return f"seed {seed} kernels {kernels} source {hashlib.sha256(program.source.encode()).hexdigest()[:16]}"


def _write_project(folder: Path, program: Program) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "main.cu").write_text(program.source)
    (folder / "Makefile").write_text(MAKEFILE)


def _record_seed(options: argparse.Namespace, seed: int) -> None:
    program = Generator(seed).program(options.kernels)
    folder = options.work / str(seed)
    _write_project(folder, program)
    answers = []
    for name, flag in LEVELS.items():
        _run("nvcc", flag, "-std=c++17", f"-arch={options.arch}", "-w", folder / "main.cu", "-o", folder / name)
        answers.append(_checksums(_run(folder / name)))
    first, second = answers
    lines = [f"{label} {first[label] if first[label] == second[label] else UNSTABLE}" for label in program.steps]
    (options.out / f"{seed}.txt").write_text("\n".join([_heading(seed, options.kernels, program), *lines, ""]))


def _record(options: argparse.Namespace) -> int:
    options.out.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for job in [pool.submit(_record_seed, options, seed) for seed in options.seeds]:
            job.result()
    return 0


def _read_recording(path: Path) -> tuple[Program, dict[str, str]]:
    heading, _, rest = path.read_text().partition("\n")
    words = heading.split()
    if len(words) != 6 or not (words[1] + words[3]).isdecimal():
        raise ValueError(f"{path} is not a recording")
    seed, kernels = int(words[1]), int(words[3])
    program = Generator(seed).program(kernels)
    expected = _checksums(rest)
    if heading != _heading(seed, kernels, program) or expected.keys() != program.steps.keys():
        raise ValueError(f"{path} is not a recording of what the generator makes now; record it again")
    return program, expected


class Comparison:
    """Ports programs, and lists and counts the steps whose checksums are not the expected ones."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._options = options
        self._compared = self._unstable = 0
        self._differing: Counter[str] = Counter()

    def port(self, name: str, program: Program) -> Path:
        folder: Path = self._options.work / name
        _write_project(folder / "cuda", program)
        _run(self._options.hipshift, "port", folder / "cuda", "-o", folder / "hip",
             "--offload-arch", self._options.arch)
        return folder / "hip"

    def add(self, name: str, program: Program, expected: dict[str, str], got: dict[str, str]) -> None:
        for label, step in program.steps.items():
            if expected[label] == UNSTABLE:
                self._unstable += 1
                continue
            self._compared += 1
            if got.get(label) != expected[label]:
                self._differing[step.style] += 1
                print(f"{name}:{label} {step.style}: {step.code}", flush=True)

    def finish(self) -> int:
        for style, count in self._differing.most_common():
            print(f"{count} of {style}")
        print(f"{self._compared} steps compared, {self._differing.total()} differ, {self._unstable} left out")
        return 1 if self._differing else 0


def _build_and_run(port: Path, level: str) -> dict[str, str]:
    _run("make", "-s", "-C", port, level)
    return _checksums(_run(port / level))


def _compare(options: argparse.Namespace) -> int:
    comparison = Comparison(options)
    for path in options.recordings:
        program, expected = _read_recording(path)
        comparison.add(path.stem, program, expected, _build_and_run(comparison.port(path.stem, program), "optimised"))
    return comparison.finish()


def _levels(options: argparse.Namespace) -> int:
    comparison = Comparison(options)
    for seed in options.seeds:
        program = Generator(seed).program(options.kernels)
        port = comparison.port(str(seed), program)
        comparison.add(str(seed), program, _build_and_run(port, "debug"), _build_and_run(port, "optimised"))
    return comparison.finish()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)

    record = commands.add_parser("record", help="run the kernels on an NVIDIA GPU, and write their checksums")
    record.set_defaults(command=_record)
    record.add_argument("--arch", default="native", help="nvcc's target (default: native)")
    record.add_argument("--out", type=Path, required=True, help="the folder for the recordings, named SEED.txt")

    compare = commands.add_parser("compare", help="port, build and run the kernels, and list the steps that differ")
    compare.set_defaults(command=_compare)
    compare.add_argument("recordings", nargs="+", type=Path)

    levels = commands.add_parser("levels", help="list the steps that optimising the port changes; needs no recording")
    levels.set_defaults(command=_levels)

    for command in (record, levels):
        command.add_argument("seeds", nargs="+", type=int, help="each seed makes one source file")
        command.add_argument("--kernels", type=int, default=100, help="the kernels in each file (default: 100)")
    for command in (compare, levels):
        command.add_argument("--hipshift", default="hipshift", help="the tool to test (default: the one on PATH)")
        command.add_argument("--arch", default="gfx90a", help="the AMD GPU (default: gfx90a)")
    for command in (record, compare, levels):
        command.add_argument("--work", type=Path, required=True, help="the folder for sources and programs")
    options = parser.parse_args()
    try:
        status: int = options.command(options)
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return status


if __name__ == "__main__":
    sys.exit(main())
