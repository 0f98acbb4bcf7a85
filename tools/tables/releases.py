"""Gives a row the ROCm release that added its target, from releases.toml."""

import re
import tomllib
from dataclasses import replace
from pathlib import Path

from tables import Row

NEWEST_PROVED = "7.2"
_KNOWN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())


def _numbers(release: str) -> list[int]:
    return [int(number) for number in release.split(".")]


def dated(row: Row) -> Row:
    """The row as its table should have it. A `versions` cell that it comes with only says that 6.4 lacks it."""
    for release, functions in _KNOWN["later"].items():
        for pattern, target in functions.items():
            if found := re.fullmatch(pattern, row.name):
                return Row(row.name, row.kind, found.expand(target), versions=f"rocm>={release}")
    if not row.versions:
        return row
    names = (row.name, row.name.partition(".")[0], row.target)
    releases = [release for release, patterns in _KNOWN["added"].items()
                if any(re.fullmatch(pattern, name) for pattern in patterns for name in names)]
    latest = max(releases or [NEWEST_PROVED], key=_numbers)
    return replace(row, versions=f"rocm>={latest}")
