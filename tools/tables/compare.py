"""Counts the tables' names against those that hipify-perl renames. Nothing of hipify's reaches a table."""

import re
from pathlib import Path

from frontend import Sdk, TableError
from tables import Library, Row


def _hipify_renames(script: Path) -> dict[str, str]:
    """What the script renames when it is given no flag."""
    body = re.search(r"^sub simpleSubstitutions \{(.*?)^\}", script.read_text(), re.DOTALL | re.MULTILINE)
    if not body:
        raise TableError(f"{script}: this is not a hipify-perl that can be read")
    return dict(re.findall(r'subst\("([\w:]+)", "([\w:]+)"', body[1]))


def _words_of(sdk: Sdk) -> set[str]:
    """Every identifier outside a comment in the headers that ROCm has for AMD."""
    headers = [path for path in sdk.include.rglob("*.h*") if not re.search("nvidia|nvcc", str(path)) and path.is_file()]
    return {word for path in headers
            for word in re.findall(r"//.*|/\*(?s:.*?)\*/|(\w+)", path.read_text(errors="replace"))}


def report(libraries: dict[str, Library], script: Path, sdk: Sdk, verbose: bool) -> list[str]:
    rows = {row.name: row for library in libraries.values() for row in library.rows}

    def is_ported(name: str) -> bool:
        row: Row | None = rows.get(name) or rows.get(name.rpartition("::")[0])
        return bool(row and row.supported)

    renames, words = _hipify_renames(script), _words_of(sdk)
    real = {name for name, target in renames.items() if target.rpartition("::")[2] in words}
    missed = sorted(name for name in real if not is_ported(name))
    only_ours = [row for row in rows.values() if row.supported and row.name not in real]
    rewritten = [row for row in only_ours if row.kind != "field" and (row.target != row.name or row.recipe)]
    return [
        f"hipify-perl renames {len(renames)} names, {len(real)} of them to a name in ROCm's headers",
        f"the tables port {len(real) - len(missed)} of those ({1 - len(missed) / len(real):.1%})",
        f"they port {len(only_ours)} more, of which {len(rewritten)} are no field and change their spelling",
        *(f"missed: {name} -> {renames[name]}" for name in missed if verbose),
    ]
