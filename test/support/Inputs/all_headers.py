"""Writes forward.cu and reverse.cu, which include every support header that a port can name.

Arguments: the root of the sources, and the output folder. The other headers are parts of these.
"""

import re
import shutil
import sys
from pathlib import Path

# CUDA's cublas.h and cublas_v2.h exclude each other, so a program cannot need both.
ONLY_FOR_AMD = {"blas_legacy.h"}
# A port puts this before every other header.
FIRST = "host_layout.h"


def include(name: str) -> str:
    line = f'#include "hipshift/{name}"\n'
    return f"#ifndef __NVCC__\n{line}#endif\n" if name in ONLY_FOR_AMD else line


root, output = map(Path, sys.argv[1:])
(output / "hipshift").mkdir()
headers = {Path(shutil.copy(header, output / "hipshift")).name for header in root.glob("support/*/*.h")}
users = [*root.glob("mappings/**/*.tsv"), *root.glob("src/**/*.cpp")]
named = {name for user in users for name in re.findall(r"hipshift/(\w+\.h)", user.read_text())}
lines = [include(name) for name in sorted(named & headers - {FIRST})]
(output / "forward.cu").write_text(include(FIRST) + "".join(lines))
(output / "reverse.cu").write_text(include(FIRST) + "".join(reversed(lines)))
