"""Checks a table of Thrust's headers with the compiler command that follows it."""

import csv
import subprocess
import sys


def compile_text(text, *flags):
    command = [*sys.argv[2:], "-std=c++17", "--cuda-host-only", *flags, "-x", "hip", "-"]
    return subprocess.run(command, input=text, text=True, stdout=subprocess.PIPE, check=True).stdout


def include(stem):
    return f"#include <thrust/{stem}.h>\n"


with open(sys.argv[1]) as table:
    rows = list(csv.DictReader((line for line in table if not line.startswith("#")), delimiter="\t"))
read = {row["header"]: compile_text(include(row["header"]), "-M") for row in rows}
for row in rows:
    for outer in set(row["within"].split()) - {"-"}:
        # Thrust declares the copying algorithms a second time, in detail/.
        paths = ["detail/copy", "detail/copy_if"] if row["header"] == "copy" else [row["header"]]
        assert all(f"/thrust/{path}.h" in read[outer] for path in paths), f"{outer} lacks {row['header']}"
names = [name for row in rows for name in row["names"].split()]
compile_text("".join(include(row["header"]) for row in rows)
             + "".join("namespace p = thrust::placeholders;\n" if name == "placeholders" else f"using thrust::{name};\n"
                       for name in names), "-fsyntax-only")
print(len(rows), "headers checked")
