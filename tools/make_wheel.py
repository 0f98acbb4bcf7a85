"""Packs an installation of hipshift as a wheel. CPack runs this.

The wheel has no Python in it: pip puts the executable among the environment's scripts, and the rest under its
prefix, where the executable looks for it.
"""

import argparse
import base64
import csv
import hashlib
import io
import platform
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# A wheel cannot hold links, so this stands for one that has the name of a hipify tool.
FRONT_END = '#!/bin/sh\nexec "$(dirname "$(readlink -f "$0")")/../../bin/hipshift" {name} "$@"\n'


@dataclass(frozen=True)
class Member:
    name: str
    contents: bytes
    executable: bool = False


def installed(prefix: Path, stem: str) -> Iterator[Member]:
    for path in sorted(prefix.rglob("*")):
        inside = path.relative_to(prefix)
        name = f"{stem}.data/scripts/{path.name}" if inside.parts[0] == "bin" else f"{stem}.data/data/{inside}"
        if path.is_symlink() and inside.parts[0] == "libexec":
            yield Member(name, FRONT_END.format(name=path.name).encode(), executable=True)
        elif path.is_file():
            yield Member(name, path.read_bytes(), executable=bool(path.stat().st_mode & 0o100))


def descriptions(options: argparse.Namespace, stem: str, tag: str) -> Iterator[Member]:
    metadata = ["Metadata-Version: 2.1", "Name: hipshift", f"Version: {options.version}", f"Summary: {options.summary}",
                "License: Apache-2.0 WITH LLVM-exception", "Description-Content-Type: text/markdown", "",
                options.readme.read_text(encoding="utf-8")]
    wheel = ["Wheel-Version: 1.0", "Generator: hipshift", "Root-Is-Purelib: false", f"Tag: {tag}", ""]
    yield Member(f"{stem}.dist-info/METADATA", "\n".join(metadata).encode())
    yield Member(f"{stem}.dist-info/WHEEL", "\n".join(wheel).encode())


def record(members: list[Member], stem: str) -> Member:
    name, text = f"{stem}.dist-info/RECORD", io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for member in members:
        digest = base64.urlsafe_b64encode(hashlib.sha256(member.contents).digest()).rstrip(b"=").decode()
        rows.writerow([member.name, f"sha256={digest}", len(member.contents)])
    rows.writerow([name, "", ""])
    return Member(name, text.getvalue().encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="the installation")
    parser.add_argument("folder", type=Path, help="where to write the wheel")
    parser.add_argument("--version", required=True)
    parser.add_argument("--summary", required=True)
    parser.add_argument("--glibc", required=True, help="the oldest that it runs on, as 2.28")
    parser.add_argument("--readme", type=Path, required=True)
    options = parser.parse_args()

    stem = f"hipshift-{options.version}"
    tag = f"py3-none-manylinux_{options.glibc.replace('.', '_')}_{platform.machine()}"
    members = [*installed(options.prefix, stem), *descriptions(options, stem, tag)]
    with zipfile.ZipFile(options.folder / f"{stem}-{tag}.whl", "w") as wheel:
        for member in [*members, record(members, stem)]:
            entry = zipfile.ZipInfo(member.name)
            entry.external_attr = (0o100755 if member.executable else 0o100644) << 16
            wheel.writestr(entry, member.contents, zipfile.ZIP_DEFLATED, compresslevel=4)


if __name__ == "__main__":
    main()
