#!/usr/bin/env python3
"""Measures what the simulator's checks cost, beside a run with --no-checks.

Prints a Markdown table of processor seconds, and exits 1 if a checked run takes more than five times as long.
It needs a HIP compiler and no GPU.
"""

import sys
import tempfile
from pathlib import Path

from timing import parser_with_tool, run

LIMIT = 5
WORKLOADS = {
    "stream": "Adding vectors",
    "tiles": "A matrix product through shared memory",
    "reduce": "A reduction with barriers",
    "atomics": "A histogram by atomics",
    "maths": "Sines and exponentials",
}


def main() -> int:
    parser = parser_with_tool(__doc__)
    parser.add_argument("--compiler", default="hipcc", help="the HIP compiler (default: hipcc)")
    parser.add_argument("--runs", type=int, default=3, help="take the best of this many")
    options = parser.parse_args()
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "workloads")
        source = Path(__file__).with_name("checking_workloads.hip")
        run([options.compiler, "--offload-arch=gfx90a", "-O3", "-gline-tables-only", "-w", source, "-o", program])

        def seconds(name: str, *flags: str) -> float:
            command = [options.tool, "run", "--simulate", "-j1", *flags, program, name]
            return min(run(command).processor for _ in range(options.runs))

        print("| Workload | `--no-checks` | Checked | Ratio |\n| --- | --- | --- | --- |")
        for name, title in WORKLOADS.items():
            plain, checked = seconds(name, "--no-checks"), seconds(name)
            worst = max(worst, checked / plain)
            print(f"| {title} | {plain:.2f} s | {checked:.2f} s | {checked / plain:.1f} |")
    return int(worst > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
