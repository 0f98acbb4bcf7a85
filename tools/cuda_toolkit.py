"""Finds the CUDA Toolkit, for the tools and tests that compare with it or hide it."""

import re
import shutil
import subprocess
from pathlib import Path


def find_toolkit() -> Path | None:
    """Asks nvcc, because the one on PATH is often a script that lies elsewhere."""
    if not shutil.which("nvcc"):
        return None
    plan = subprocess.run(["nvcc", "--dryrun", "-E", "-x", "cu", "/dev/null"], capture_output=True, text=True)
    top = re.search(r"^#\$ TOP=(.+)$", plan.stderr, re.MULTILINE)
    return Path(top.group(1)).resolve() if top else None
