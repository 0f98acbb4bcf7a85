"""Chooses the rows of the libraries that have overrides.

Types come first, because a call can only be tried once its parameter types have twins. Each name gets the first
candidate that passes its probes on every ROCm, else the first that passes on the newest, else advice.
"""

import itertools
from dataclasses import dataclass, replace

import declarations
import probes
import releases
import tables
from declarations import Declaration, Declarations
from frontend import Sdk
from overrides import Overrides
from propose import Candidates, Proposer
from tables import Library, Row
from twins import Twins, enumerations

# A list that fills a struct by position is seldom longer.
FIRST_MEMBERS = 10


@dataclass(frozen=True)
class Trial:
    """How a candidate fared: its first error on each ROCm, the newest first, and whether its number differs."""

    row: Row
    errors: tuple[str, ...]
    renumbered: bool

    def rank(self) -> list[bool]:
        return [bool(error) for error in self.errors]


class Generator:
    def __init__(self, cuda: Declarations, sdks: list[Sdk], overrides: list[Overrides],
                 libraries: dict[str, Library]) -> None:
        self.cuda = cuda
        self.members = enumerations(cuda)
        self.overrides = overrides
        self.libraries = libraries
        self.rocm = {sdk: self._read_rocm(sdk) for sdk in sorted(sdks, key=lambda sdk: sdk.version, reverse=True)}
        self.twins = Twins(cuda, next(iter(self.rocm.values())))
        self.rows: dict[str, Row] = {}
        self.prober = probes.Prober(cuda, self.rows)
        # Namesakes that do not fit, and overrides that do not hold.
        self.refusals: list[str] = []
        self.faults: list[str] = []

    def run(self) -> dict[str, list[Row]]:
        proposers = self._proposers()
        types = {library: proposer.types() for library, proposer in proposers.items()}
        for library, found in types.items():
            for rows in found.values():
                rows.sort(key=self._is_missing_somewhere)
            self.rows |= {name: rows[0] if rows else proposers[library].unsupported(name)
                          for name, rows in found.items()}
        result = {}
        # Every library's calls take the runtime's types and constants, so those are settled first.
        for library in sorted(proposers, key=lambda library: library != "runtime"):
            proposer = proposers[library]
            result[library] = self._settle(proposer, types[library] | proposer.others(self.rows))
            self.faults += [f"{library}.toml: no name matches '{pattern}'" for pattern in proposer.overrides.unused()]
        return result

    def _is_missing_somewhere(self, row: Row) -> bool:
        return row.target in self.twins.hip and any(row.target not in names for names in self.rocm.values())

    def _read_rocm(self, sdk: Sdk) -> Declarations:
        libraries = [self.libraries[library.library] for library in self.overrides]
        headers = {header for library in libraries for header in tables.includes(library)}
        defines = sorted({define for library in libraries for define in library.defines})
        return declarations.read(sdk, ["hip/hip_runtime.h", *sorted(headers)], tuple(defines))

    def _proposers(self) -> dict[str, Proposer]:
        """A name belongs to one library, and a table that is written by hand has the first claim."""
        generated = {library.library for library in self.overrides}
        taken = {row.name for name, library in self.libraries.items() if name not in generated for row in library.rows}
        proposers = {}
        for library in self.overrides:
            extra = [self.cuda.get(declaration.name, declaration) for declaration in library.extra_declarations()]
            names = [d for d in (*filter(library.owns, self.cuda.values()), *extra) if d.name not in taken]
            proposers[library.library] = Proposer(self.cuda, self.twins, library, names)
            taken |= {declaration.name for declaration in names}
        return proposers

    def _settle(self, proposer: Proposer, found: Candidates) -> list[Row]:
        # A recipe's conditions may name constants that are not settled yet.
        self.rows |= {name: rows[0] for name, rows in found.items() if rows}
        trials = self._try(self.libraries[proposer.overrides.library], list(itertools.chain(*found.values())))
        for name, rows in found.items():
            best = min((trials[row] for row in rows), key=Trial.rank, default=None)
            if best and not best.errors[0]:
                self.rows[name] = self._accept(best)
                continue
            self.rows[name] = proposer.unsupported(name)
            if best:
                self._note_refusal(proposer.overrides, best)
        return [releases.dated(self._mark_type(self.rows[name])) for name in found
                if "." not in name or self.rows[name.partition(".")[0]].supported]

    def _try(self, library: Library, rows: list[Row]) -> dict[Row, Trial]:
        claims = {row: self.prober.of(row) for row in rows}
        numbers = {row: probe for row in rows if (probe := self.prober.same_number(row))}
        lines = [*itertools.chain(*claims.values()), *numbers.values()]
        headers = tables.includes(library) + sorted({header for row in rows for header in row.header.split()})
        results = {sdk: probes.run(sdk, headers, library.defines, lines) if lines else {} for sdk in self.rocm}

        def error(row: Row, sdk: Sdk) -> str:
            if row.kind != "field" and row.target in self.twins.hip and row.target not in self.rocm[sdk]:
                return f"there is no {row.target}"
            return next(filter(None, (results[sdk][probe] for probe in claims[row])), "")

        return {row: Trial(row, tuple(error(row, sdk) for sdk in self.rocm),
                           row in numbers and any(results[sdk][numbers[row]] for sdk in self.rocm
                                                  if not error(row, sdk))) for row in rows}

    def _accept(self, trial: Trial) -> Row:
        row = trial.row
        self._check_order(row)
        return replace(row, versions=tables.ROCM_7 if any(trial.errors) else "",
                       status="renumbered" if trial.renumbered and row.status == "exact" else row.status)

    def _note_refusal(self, overrides: Overrides, trial: Trial) -> None:
        message = f"{trial.row.name} -> {trial.row.target}: {trial.errors[0]}"
        if overrides.decision(trial.row.name).keys() & {"target", "recipe"}:
            self.faults.append(f"{overrides.library}.toml: {message}")
        elif trial.row.kind != "field":
            self.refusals.append(message)

    def _check_order(self, row: Row) -> None:
        """Two parameters of one type can change places and still compile; only their names show it."""
        ours, theirs = self.cuda.get(row.name), self.twins.hip.get(row.target)
        if row.recipe or not ours or not theirs or len(ours.signatures) != 1 or len(theirs.signatures) != 1:
            return
        before, after = ([name.lower() for name in d.signatures[0].names] for d in (ours, theirs))
        moved = [name for place, name in enumerate(before) if name in after and after.index(name) != place]
        if len(moved) > 1 and len(set(before)) == len(before):
            self.faults.append(f"{row.name} -> {row.target}: {' and '.join(moved)} are in other places")

    def _mark_type(self, row: Row) -> Row:
        """An enumeration is renumbered when one of its members is, and a struct when its members change places."""
        declaration = self.cuda.get(row.name)
        if row.status != "exact" or row.kind != "type" or not declaration or declaration.is_pointer:
            return row
        members = [self.rows[name] for name in self.members.get(declaration.core, []) if name in self.rows]
        if any(member.status == "renumbered" for member in members) or self._is_reordered(declaration, row.target):
            return replace(row, status="renumbered")
        return row

    def _is_reordered(self, struct: Declaration, target: str) -> bool:
        if target not in self.twins.hip or self.cuda.get(struct.core, struct).tag == "union":
            return False
        theirs = list(self.twins.hip[target].fields)
        ours = [name for name in struct.fields if "." not in name][:FIRST_MEMBERS]
        places = [theirs.index(name) for name in ours if name in theirs]
        return places != sorted(places)
