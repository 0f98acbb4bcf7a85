"""Reads and writes the tables in mappings/, whose format docs/mappings.md gives."""

import re
from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from frontend import ROOT, TableError

MAPPINGS = ROOT / "mappings"
SUPPORT_PREFIX = "hipshift/"
ROCM_7 = "rocm>=7.0"


@dataclass(frozen=True)
class Row:
    name: str
    kind: str
    target: str = ""
    status: str = "exact"
    versions: str = ""
    header: str = ""
    recipe: str = ""
    note: str = ""

    @property
    def supported(self) -> bool:
        return self.status != "unsupported"

    def applies_to(self, version: tuple[int, int]) -> bool:
        return version >= tuple(map(int, re.findall(r"\d+", self.versions)))


@dataclass(frozen=True)
class Alternative:
    """One form of a recipe. A condition is an argument's number, `=` or `~`, and the text after it."""

    arity: int | None
    conditions: tuple[tuple[int, str, str], ...]
    result: str


def alternatives(row: Row) -> list[Alternative]:
    parsed = []
    for text in filter(None, row.recipe.split(" ; ")):
        form = re.fullmatch(r"(\d+|\*)(?: if (.*?))?: (.+)", text)
        if not form:
            raise TableError(f"{row.name}: '{text}' is not a recipe")
        conditions = tuple((int(number), test, word) for condition in (form[2] or "").split(" and ")
                           for number, test, word in re.findall(r"^\$(\d+)([=~])(.*)", condition))
        parsed.append(Alternative(None if form[1] == "*" else int(form[1]), conditions, form[3]))
    return parsed


def read(path: Path) -> list[dict[str, str]]:
    """The rows of a table, by column name."""
    lines = [(number, line) for number, line in enumerate(path.read_text().splitlines(), 1)
             if line and not line.startswith("#")]
    columns = lines[0][1].split("\t")
    rows = []
    for number, line in lines[1:]:
        cells = ["" if cell == "-" else cell for cell in line.split("\t")]
        if len(cells) != len(columns):
            raise TableError(f"{path}:{number}: {len(cells)} cells for {len(columns)} columns")
        rows.append(dict(zip(columns, cells)))
    return rows


def format_names(rows: Iterable[Row], comment: str) -> str:
    lines = [f"# {comment}", "\t".join(column.name for column in fields(Row))]
    lines += ["\t".join(cell or "-" for cell in astuple(row)) for row in sorted(rows, key=lambda row: row.name)]
    return "\n".join(lines) + "\n"


@dataclass
class Library:
    name: str
    about: dict[str, str]
    rows: list[Row]
    headers: list[dict[str, str]]

    @property
    def defines(self) -> tuple[str, ...]:
        return tuple(f"-D{macro}" for macro in self.about["defines"].split())


def load(folder: Path = MAPPINGS) -> dict[str, Library]:
    libraries = {}
    for about in read(folder / "libraries.tsv"):
        name = about["library"]
        names, headers = (read(path) if path.exists() else []
                          for path in (folder / "api" / f"{name}.tsv", folder / "headers" / f"{name}.tsv"))
        libraries[name] = Library(name, about, [Row(**cells) for cells in names], headers)
    for path in [*folder.glob("api/*.tsv"), *folder.glob("headers/*.tsv")]:
        if path.stem not in libraries:
            raise TableError(f"{path}: libraries.tsv has no library '{path.stem}'")
    return libraries


def includes(library: Library) -> list[str]:
    """What a port includes when its original included all the library's headers."""
    rows = [row for row in library.headers if row["status"] != "unsupported" and "*" not in row["target"]]
    own = [header for row in rows for header in row["target"].split()]
    return list(dict.fromkeys(["hip/hip_runtime.h", *own]))
