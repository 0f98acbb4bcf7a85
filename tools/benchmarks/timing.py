"""Runs commands and measures them."""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]
MANUAL_WORK_LEFT = 3  # Such a port is complete, and counts.


@dataclass(frozen=True, order=True)
class Cost:
    wall: float = 0
    processor: float = 0  # Of the command and all that it started.
    megabytes: float = 0  # The peak of the largest of those processes.

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.wall + other.wall, self.processor + other.processor, max(self.megabytes, other.megabytes))


def run(command: Command, may_fail: bool = False) -> Cost:
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in (0, MANUAL_WORK_LEFT) and not may_fail:
            log.seek(0)
            raise SystemExit(f"{command[0]} exited with {child.returncode}:\n{log.read()[-2000:]}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def total(commands: Iterable[Command], may_fail: bool = False) -> Cost:
    return sum((run(command, may_fail) for command in commands), Cost())


def best(command: Command, runs: int, before: Callable[[], object] = lambda: None) -> Cost:
    def once() -> Cost:
        before()
        return run(command)
    return min(once() for _ in range(runs))


def parser_with_tool(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", type=Path, default=Path(__file__).resolve().parents[2] / "build/bin/hipshift")
    return parser
