"""untested.py RULES TESTS: fails, and names them, if some pages of RULES have ids that no test asserts."""

import re
import sys
from pathlib import Path

DIRECTIVE = re.compile(r"^\W*[A-Z][A-Z0-9_-]*:(.*)", re.MULTILINE)


def asserted_ids(test: Path) -> set[str]:
    """The ids in a lit test's directives, in an expected diagnostic, or in a unit test's code. Prose does not count."""
    text = test.read_text(errors="replace")
    if "unit" in test.parts and test.suffix == ".cpp":
        return {re.sub(r"(?<!^)(?=[A-Z])", "-", name).lower() for name in re.findall(r"\bRule::(\w+)", text)}
    in_directives = re.findall(r"(?<![\w./-])[a-z][a-z0-9-]*(?![\w./-])", "\n".join(DIRECTIVE.findall(text)))
    in_brackets = re.findall(r"\[([a-z0-9-]+)\\?\]", text)
    in_comments = re.findall(r"// (?:error|warning) ([a-z0-9-]+)", text)
    return {*in_directives, *in_brackets, *in_comments}


def main(rules: str, tests: str) -> None:
    untested = {page.stem for page in Path(rules).glob("*.md")}
    for test in Path(tests).rglob("*"):
        if test.is_file():
            untested -= asserted_ids(test)
    if untested:
        sys.exit(f"no test asserts: {' '.join(sorted(untested))}")


main(*sys.argv[1:])
