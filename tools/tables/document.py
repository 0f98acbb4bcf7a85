"""Renders the supported-API pages in docs/api/ from the tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import tables
from tables import Library, Row

NOTICE = "<!-- Generated from mappings/ by `tools/tables document`. -->"
SECTIONS = {"namespace": "Namespaces", "function": "Functions", "type": "Types", "enumerator": "Enumerators",
            "macro": "Macros", "variable": "Variables", "field": "Fields"}


def _code(text: str) -> str:
    return "`" + text.replace("|", "\\|") + "`"


def _prose(text: str) -> str:
    return re.sub(r"([\\|*<_\[])", r"\\\1", text)


def _table(columns: list[str], rows: Iterable[list[str]]) -> list[str]:
    return ["| " + " | ".join(cells) + " |" for cells in (columns, ["---"] * len(columns), *rows)]


def _remarks(row: Row) -> str:
    has_refused_form = row.kind != "field" and any(form.result == "!" for form in tables.alternatives(row))
    remarks = {
        f"Needs ROCm {row.versions.removeprefix('rocm>=')}": row.versions,
        "Has another number": row.status == "renumbered",
        "Some uses are rewritten": row.recipe,
        f"Warning: {_prose(row.note)}": row.status == "differs",
        f"Some forms are errors: {_prose(row.note)}": has_refused_form and row.status != "differs",
    }
    return ". ".join(text for text, applies in remarks.items() if applies)


def _header_cells(header: dict[str, str]) -> list[str]:
    target = ", ".join(map(_code, header["target"].split())) or "Removed"
    return [_code(header["name"]), "Not ported" if header["status"] == "unsupported" else target,
            _prose(header["note"])]


def _page(library: Library) -> Iterator[list[str]]:
    about = library.about
    yield [NOTICE, f"# {about['title']}"]
    yield [f"Ported to {about['counterpart']}."]
    if library.headers:
        yield ["## Headers"]
        yield _table(["CUDA", "Port", "Remarks"], map(_header_cells, library.headers))
    for kind, title in SECTIONS.items():
        if rows := [row for row in library.rows if row.kind == kind and row.supported]:
            yield [f"## {title}"]
            yield _table(["CUDA", "Port", "Remarks"], (
                [_code(row.name), _code(row.target) if row.target else "Removed", _remarks(row)] for row in rows))
    by_advice = defaultdict(list)
    for row in library.rows:
        if not row.supported:
            by_advice[row.note].append(_code(row.name))
    if by_advice:
        yield ["## Not ported"]
        yield _table(["What to do", "CUDA"], ([_prose(note), ", ".join(names)] for note, names in by_advice.items()))


def _counts(library: Library) -> list[str]:
    counts = Counter(row.status for row in library.rows)
    return [str(counts["exact"] + counts["renumbered"]), str(counts["differs"]), str(counts["unsupported"])]


def _index(ported: list[Library], others: list[Library]) -> Iterator[list[str]]:
    yield [NOTICE, "# Supported API"]
    yield ["Each page lists a library's headers and names, and what a port writes for them. `hipshift explain NAME`",
           "gives one entry. The counts are rows of the tables, which [a proof](../tables.md) checks against ROCm."]
    yield _table(["Library", "Ported to", "Ported", "With a warning", "Not ported"], (
        [f"[{_prose(library.about['title'])}]({library.name}.md)", library.about["counterpart"], *_counts(library)]
        for library in ported))
    yield ["## Recognised and not ported"]
    yield ["A file that uses one of these gets one error, with this advice."]
    yield _table(["Library", "Headers", "Advice"], (
        [_prose(library.about["title"]), ", ".join(_code(header["name"]) for header in library.headers),
         _prose(library.about["note"])] for library in others))


def pages(libraries: dict[str, Library]) -> dict[str, str]:
    """Each page's text, by file name."""
    ported = [library for library in libraries.values()
              if library.about["status"] != "unsupported" and (library.rows or library.headers)]
    others = [library for library in libraries.values() if library.about["status"] == "unsupported"]
    blocks = {"README.md": _index(ported, others), **{f"{library.name}.md": _page(library) for library in ported}}
    return {name: "\n\n".join(map("\n".join, page)) + "\n" for name, page in blocks.items()}


def stale(folder: Path, wanted: dict[str, str]) -> list[Path]:
    """The pages that are missing, differ, or were generated for a library that is gone."""
    present = {path.name: path.read_text() for path in folder.glob("*.md")}
    generated = {name for name, text in present.items() if text.startswith(NOTICE)}
    return [folder / name for name in sorted(generated | wanted.keys()) if present.get(name) != wanted.get(name)]
