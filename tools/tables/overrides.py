"""The decisions in overrides/LIBRARY.toml that the headers cannot make. docs/tables.md gives the format."""

import fnmatch
import itertools
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from declarations import Declaration
from frontend import TableError

FOLDER = Path(__file__).resolve().parent / "overrides"


def expand_braces(word: str) -> list[str]:
    """`cublas{S,D}dot` stands for `cublasSdot` and `cublasDdot`."""
    group = re.search(r"\{([^{}]*)\}", word)
    if not group:
        return [word]
    return [name for choice in group[1].split(",")
            for name in expand_braces(word[:group.start()] + choice + word[group.end():])]


def expand_recipe(text: str, arities: set[int]) -> str:
    """Spells out a recipe's shorthands, for a function that CUDA declares with these numbers of parameters."""
    def arguments(found: re.Match[str]) -> str:
        last = min(arities) if found[2] == "n" else int(found[2])
        return ", ".join(f"${number}" for number in range(int(found[1]), last + 1))

    text = re.sub(r"(?<==)[\w{},]*[}]\w*", lambda found: "|".join(dict.fromkeys(expand_braces(found[0]))), text)
    forms = [form for form in re.split(r" ; |\n", text) if form]
    if len(arities) < 2:
        forms = [form for form in forms if not form.startswith("fewest:")]
    forms = [re.sub("^fewest", lambda _: str(min(arities)), form) for form in forms]
    return re.sub(r"\$(\d+)\.\.\$(\d+|n)", arguments, " ; ".join(forms))


@dataclass
class Overrides:
    library: str
    include: list[str] = field(default_factory=list)
    declared_in: list[str] = field(default_factory=list)
    names: str = ".*"
    suffix: str = ""
    skip: list[str] = field(default_factory=list)
    extra: dict[str, str] = field(default_factory=dict)
    rename: dict[str, list[str]] = field(default_factory=dict)
    rows: dict[str, dict[str, str]] = field(default_factory=dict)
    advice: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        patterns = [self.names, *self.skip, *self.rename, *self.rows, *self.advice]
        self._regex = {pattern: re.compile(pattern) for pattern in patterns}
        self._used: set[str] = set()

    def owns(self, declaration: Declaration) -> bool:
        return (any(fnmatch.fnmatchcase(declaration.header, glob) for glob in self.declared_in)
                and bool(self._regex[self.names].fullmatch(declaration.name)) and not self.skips(declaration.name))

    def skips(self, name: str) -> bool:
        return any(self._regex[pattern].fullmatch(name) for pattern in self.skip)

    def extra_declarations(self) -> list[Declaration]:
        return [Declaration(name, kind, "") for kind, words in self.extra.items()
                for word in words.split() for name in expand_braces(word)]

    def spellings(self, name: str) -> list[str]:
        """The names that ROCm may have for a CUDA name, the likeliest first."""
        return [found.expand(template) for form in self._forms(name) for pattern, templates in self.rename.items()
                if (found := self._regex[pattern].fullmatch(form)) for template in templates]

    def _forms(self, name: str) -> list[str]:
        """A name with a version suffix also gets what is said of the name without it."""
        return list(dict.fromkeys([name, re.sub(f"(?:{self.suffix})$", "", name)]))

    def decision(self, name: str) -> dict[str, str]:
        """The cells that are set for a name. The first pattern that sets a cell wins."""
        cells: dict[str, str] = {}
        for form, (pattern, row) in itertools.product(self._forms(name), self.rows.items()):
            if found := self._regex[pattern].fullmatch(form):
                self._used.add(pattern)
                cells = {column: found.expand(text) for column, text in row.items()} | cells
        return cells

    def advice_for(self, name: str) -> str:
        for pattern, text in self.advice.items():
            if found := self._regex[pattern].match(name):
                return found.expand(text)
        raise TableError(f"{FOLDER / self.library}.toml: no advice for {name}")

    def unused(self) -> list[str]:
        return [pattern for pattern in self.rows if pattern not in self._used]


def load() -> list[Overrides]:
    loaded = []
    for path in sorted(FOLDER.glob("*.toml")):
        try:
            loaded.append(Overrides(path.stem, **tomllib.loads(path.read_text())))
        except (tomllib.TOMLDecodeError, TypeError, re.error) as error:
            raise TableError(f"{path}: {error}") from error
    return loaded
