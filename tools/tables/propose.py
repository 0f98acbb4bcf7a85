"""Lists the rows that each CUDA name could get, from the overrides and from ROCm's names."""

import re
from collections import defaultdict
from dataclasses import replace

from declarations import Declaration, Declarations
from overrides import Overrides, expand_recipe
from tables import Row
from twins import Twins

# For each name, its possible rows, the likeliest first.
Candidates = dict[str, list[Row]]


class Proposer:
    def __init__(self, cuda: Declarations, twins: Twins, overrides: Overrides, names: list[Declaration]) -> None:
        self.cuda = cuda
        self.twins = twins
        self.overrides = overrides
        self.names = {declaration.name: declaration for declaration in names}

    def unsupported(self, name: str) -> Row:
        cells = self.overrides.decision(name)
        note = cells.get("note") if cells.get("status") == "unsupported" else None
        kind = self.names[name].kind if name in self.names else "field"
        return Row(name, kind, status="unsupported", note=note or self.overrides.advice_for(name))

    def _rows(self, name: str, kind: str, targets: list[str]) -> list[Row]:
        cells = self.overrides.decision(name)
        if cells.get("status") == "unsupported":
            return []
        arities = {len(signature.types) for signature in self.cuda[name].signatures} if name in self.cuda else set()
        row = replace(Row(name, kind), **cells | {"recipe": expand_recipe(cells.get("recipe", ""), arities)})
        rows = [row] if "target" in cells else [replace(row, target=target) for target in dict.fromkeys(targets)]
        return [row if "hipshift" in f"{row.target} {row.recipe}".lower() else replace(row, header="") for row in rows]

    def types(self) -> Candidates:
        """Names of one CUDA type must stay names of one type, so the first that has a twin leads the others."""
        types = [declaration for declaration in self.names.values() if declaration.kind == "type"]
        by_name = {d.name: self._rows(d.name, "type", self.twins.by_name(d, self.overrides)) for d in types}
        leaders: dict[str, list[Declaration]] = defaultdict(list)
        for declaration in sorted(types, key=lambda d: "target" not in self.overrides.decision(d.name)):
            if declaration.core and by_name[declaration.name]:
                leaders[declaration.core].append(declaration)

        found: Candidates = {}
        for declaration in types:
            own = [row.target for row in by_name[declaration.name]]
            leader = next((d for d in leaders[declaration.core] if d.is_pointer >= declaration.is_pointer), None)
            if leader:
                aliases = self.twins.by_alias(declaration, leader, by_name[leader.name][0].target)
                own = [target for target in own if leader is declaration or self.twins.same_type(target, aliases)]
            else:
                aliases = [row.target for row in found.get(declaration.body, [])]
            found[declaration.name] = self._rows(declaration.name, "type", own + aliases)
        return found

    def others(self, types: dict[str, Row]) -> Candidates:
        """All but the types, given the types' rows."""
        found: Candidates = {}
        for name, declaration in self.names.items():
            if declaration.kind == "type":
                found |= self._fields(declaration) if types[name].supported else {}
                continue
            targets = self.twins.by_name(declaration, self.overrides)
            if declaration.parent in types:
                targets += self.twins.by_tail(declaration, types[declaration.parent].target)
            found[name] = self._rows(name, declaration.kind, targets)
        return found

    def _fields(self, owner: Declaration) -> Candidates:
        """A struct's fields are listed under the name that programs use, and not under its tag or versions."""
        if re.search(r"_(st|v\d+)$", owner.name):
            return {}
        names = {f"{owner.name}.{member}": member for member in owner.fields if "." not in member}
        return {name: self._rows(name, "field", [member, *self.overrides.spellings(name)])
                for name, member in names.items() if not self.overrides.skips(name)}
