"""Compares the two lists in docs/ptx.md with mappings/ptx.tsv."""

import re
import sys
from pathlib import Path


def rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text().splitlines() if line and not line.startswith("#")][1:]


def documented(page: str, heading: str) -> set[str]:
    """The opcodes in the second column of a section's table."""
    section = page.split(f"## {heading}\n")[1].split("\n## ")[0]
    cells = [line.split("|")[2] for line in section.splitlines() if line.startswith("|")]
    return {name.split(".")[0] for cell in cells for name in re.findall(r"`([%a-z][^`]*)`", cell)}


def main() -> None:
    root = Path(sys.argv[1])
    sets = {name: [member.split(":")[0] for member in members.split()]
            for name, members in rows(root / "mappings/ptx-sets.tsv")}
    listed: dict[str, set[str]] = {"What is ported": set(), "What is not": set()}
    for pattern, _, _, form, *_ in rows(root / "mappings/ptx.tsv"):
        opcode = pattern.split(".")[0]
        members = opcode.strip("{}").split(",") if "," in opcode or opcode[0] != "{" else sets[opcode[1:-1]]
        listed["What is not" if form == "-" else "What is ported"].update(members)
    page = (root / "docs/ptx.md").read_text()
    for heading, names in listed.items():
        if difference := names ^ documented(page, heading):
            sys.exit(f"'{heading}' in docs/ptx.md and the table differ in: {' '.join(sorted(difference))}")


if __name__ == "__main__":
    main()
