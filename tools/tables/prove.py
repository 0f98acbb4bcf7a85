"""Checks every table in mappings/ against one installed ROCm, and against CUDA's headers if it has them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import probes
import tables
from declarations import Declarations
from frontend import Sdk
from overrides import Overrides
from tables import Library, Row
from twins import enumerations

NAME = r"[A-Za-z_]\w*(?:::\w+)*"


@dataclass(frozen=True)
class Claim:
    """Holds if any of the probes compiles."""

    subject: str
    fault: str
    probes: tuple[str, ...]


def _exists(name: str) -> tuple[str, ...]:
    scope, _, member = name.rpartition("::")
    if not scope:
        return (f"\n#if !defined({name}) && !__has_builtin({name})\nusing ::{name};\n#endif\n",
                f"namespace alias = ::{name};", f"using alias = {name};")
    return f"using ::{name};", f"namespace alias = ::{name};", f"struct S : ::{scope} {{ using ::{name}; }};"


def _written_names(row: Row) -> list[str]:
    """The functions and constants that a row's recipe writes."""
    results = [row.recipe] if row.kind == "field" else [form.result for form in tables.alternatives(row)]
    words = [found for result in results for found in re.findall(rf"(?<![\w.$])({NAME})(\(|$)?", result)]
    return [name for name, call in words if (call or name in results or name.lower().startswith("hip"))
            and not re.fullmatch(r"__attribute__|aligned|sizeof|decltype|\w+_cast|int|unsigned|float|double", name)]


def _target_claims(row: Row, rows: dict[str, Row]) -> Iterator[Claim]:
    for name in dict.fromkeys(_written_names(row)):
        yield Claim(row.name, f"its recipe names {name}, which does not exist", _exists(name))
    fault = f"{row.target} does not exist"
    if row.kind == "macro" and "_NO_" in row.name:
        return  # A switch that projects define and headers only test.
    if row.kind == "field":
        owner = rows[row.name.partition(".")[0]]
        yield Claim(row.name, fault, (f"using alias = decltype(any<{owner.target}>().{row.target});",))
    elif re.fullmatch(NAME, row.target):
        yield Claim(row.name, fault, _exists(row.target))
    elif row.target and "*" not in row.name:
        yield Claim(row.name, fault, (f"using alias = decltype({row.target});", f"using alias = {row.target};",
                                      f"{row.target} int f();"))


def _guard_claims(library: Library) -> Iterator[Claim]:
    for header in library.headers:
        for guard in header["guards"].split():
            macro = guard.partition("=")[2]
            yield Claim(header["name"], f"{macro} is not defined", (f"\n#ifndef {macro}\n#error undefined\n#endif\n",))


def _signature_claims(row: Row, prober: probes.Prober) -> Iterator[Claim]:
    for probe in prober.of(row):
        yield Claim(row.name, f"does not fit {row.target or 'nothing'}", (probe,))
    if row.status == "exact" and (same := prober.same_number(row)):
        yield Claim(row.name, f"has another number than {row.target}, and is not marked renumbered", (same,))


def _switch_claims(rows: list[Row], cuda: Declarations) -> Iterator[Claim]:
    """A switch with a label for each of an enumeration's values still compiles once it is ported."""
    targets = {row.name: row.target for row in rows}
    for enumeration, members in enumerations(cuda).items():
        labels = {cuda[name].value: targets[name] for name in members if name in targets}
        cases = "".join(f"case (int)({target}):" for target in labels.values())
        if len(labels) > 1 and enumeration.isidentifier():
            yield Claim(enumeration, "two of its values become one", (f"void f(int n) {{ switch (n) {{{cases};}} }}",))


class Proof:
    def __init__(self, sdk: Sdk, libraries: dict[str, Library]) -> None:
        self.sdk = sdk
        self.libraries = libraries
        self.rows = {row.name: row for library in libraries.values() for row in library.rows}
        self.proved = 0

    def _live_rows(self, library: Library) -> list[Row]:
        return [row for row in library.rows if row.supported and row.applies_to(self.sdk.version)]

    def _headers(self, library: Library) -> list[str]:
        needed = [header for row in self._live_rows(library) for header in row.header.split()]
        return list(dict.fromkeys(tables.includes(library) + needed))

    def _check(self, library: Library, claims: list[Claim], bodies: bool) -> Iterator[str]:
        if not claims:
            return
        lines = [probe for claim in claims for probe in claim.probes]
        errors = probes.run(self.sdk, self._headers(library), library.defines, lines, bodies)
        self.proved += len(claims)
        for claim in claims:
            if all(errors[probe] for probe in claim.probes):
                detail = f" ({errors[claim.probes[0]]})" if bodies else ""
                yield f"{library.name}: {claim.subject}: {claim.fault}{detail}"

    def _missing_headers(self, library: Library) -> Iterator[str]:
        for header in self._headers(library):
            folder, slash, _ = header.partition("/")
            ours = header.startswith(tables.SUPPORT_PREFIX) or slash and self.sdk.has(folder)
            if ours and not probes.is_available(self.sdk, header):
                yield f"{library.name}: there is no header {header}"

    def _second_port(self, library: Library) -> Iterator[str]:
        """Porting a port changes nothing only if what a row writes is left alone."""
        for row in library.rows:
            for name in [row.target] * (row.kind != "field") + _written_names(row):
                other = self.rows.get(name, Row(name, "", name))
                if row.supported and other is not row and (other.target != name or not other.supported):
                    yield f"{library.name}: {row.name}: writes {name}, which is a CUDA name too"

    def targets(self, library: Library) -> Iterator[str]:
        """Faults that need only ROCm to find."""
        if library.rows and not self._live_rows(library):
            return
        yield from self._missing_headers(library)
        yield from self._second_port(library)
        yield from (f"{library.name}: {row.name}: is {row.status}, and has no note" for row in library.rows
                    if row.status in ("differs", "unsupported") and not row.note and not library.about["note"])
        claims = [claim for row in self._live_rows(library) for claim in _target_claims(row, self.rows)]
        yield from self._check(library, [*claims, *_guard_claims(library)], bodies=False)

    def signatures(self, library: Library, cuda: Declarations, overrides: Overrides) -> Iterator[str]:
        """Faults that need CUDA's declarations too."""
        yield from (f"{library.name}: {name}: has no row" for name, declaration in cuda.items()
                    if overrides.owns(declaration) and name not in self.rows)
        rows, prober = self._live_rows(library), probes.Prober(cuda, self.rows)
        claims = [claim for row in rows for claim in _signature_claims(row, prober)]
        yield from self._check(library, [*claims, *_switch_claims(rows, cuda)], bodies=True)
