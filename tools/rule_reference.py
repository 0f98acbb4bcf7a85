#!/usr/bin/env python3
"""Writes docs/rules.md from mappings/rules/."""

import argparse
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT / "docs/rules.md"
INTRODUCTION = """\
# Rules

Every change and diagnostic belongs to a rule, whose id ends the diagnostic's first line. `hipshift explain ID` prints
the same text as this page. The [user guide](user-guide.md#silencing-a-diagnostic) says how to silence a rule.

This page is generated from `mappings/rules/` by `tools/rule_reference.py`.
"""


def read_rules() -> dict[str, str]:
    files = (ROOT / "mappings/rules").glob("*.md")
    return dict(sorted((file.stem, file.read_text(encoding="utf-8")) for file in files))


def render(rules: dict[str, str]) -> str:
    index = ",\n".join(f"[{rule}](#{rule})" for rule in rules)
    return "\n".join([INTRODUCTION, f"{index}\n", *(f"#{text.strip()}\n" for text in rules.values())])


def find_faults(rules: dict[str, str]) -> list[str]:
    return [f"mappings/rules/{rule}.md must start with '# {rule}', an empty line and a paragraph"
            for rule, text in rules.items() if not re.match(rf"# {rule}\n\n\S", text)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the page is out of date")
    options = parser.parse_args()
    rules = read_rules()
    faults = find_faults(rules)
    if not options.check:
        REFERENCE.write_text(render(rules), encoding="utf-8")
    elif REFERENCE.read_text(encoding="utf-8") != render(rules):
        faults.append("docs/rules.md is out of date; run tools/rule_reference.py")
    for fault in faults:
        print(fault, file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
