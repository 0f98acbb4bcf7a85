"""Finds the ROCm names that a CUDA name may stand for. Whether one really does is for the probes to say."""

import os
import re
from collections import Counter, defaultdict

from declarations import Declaration, Declarations
from overrides import Overrides

CONSTANTS = ("enumerator", "macro", "variable")


def _key(name: str) -> str:
    """CUDA and HIP differ freely in case, underscores and a final `_t`."""
    return name.removesuffix("_t").replace("_", "").lower()


def _tails(members: list[str]) -> dict[str, str]:
    """An enumeration's members, each without the words that most of them start with."""
    words = {member: re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", member) for member in members}
    shared: list[str] = []
    while len(members) > 1:
        following = Counter(w[len(shared)] for w in words.values() if w[:len(shared)] == shared != w)
        if not following or following.most_common(1)[0][1] < max(2, len(members) * 0.7):
            break
        shared.append(following.most_common(1)[0][0])
    return {member: _key("".join(w[len(os.path.commonprefix([shared, w])):])) for member, w in words.items()}


def enumerations(api: Declarations) -> dict[str, list[str]]:
    members = defaultdict(list)
    for declaration in api.values():
        if declaration.kind == "enumerator":
            members[declaration.parent].append(declaration.name)
    return members


class Twins:
    def __init__(self, cuda: Declarations, hip: Declarations) -> None:
        self.hip = hip
        self.by_key: dict[str, list[str]] = defaultdict(list)
        for name in hip:
            self.by_key[_key(name)].append(name)
        self.cuda_tails = {enum: _tails(members) for enum, members in enumerations(cuda).items()}
        self.hip_by_tail = {enum: {tail: member for member, tail in _tails(members).items()}
                            for enum, members in enumerations(hip).items()}

    def by_name(self, declaration: Declaration, overrides: Overrides) -> list[str]:
        spellings = overrides.spellings(declaration.name)
        names = [name for spelling in spellings for name in sorted(self.by_key.get(_key(spelling), []),
                                                                   key=lambda name: name != spelling)]
        return [name for name in dict.fromkeys(names) if self._fits(declaration, self.hip[name])]

    def by_tail(self, enumerator: Declaration, hip_type: str) -> list[str]:
        """The member of hip_type that ends as the enumerator does, whatever their enumerations' prefixes."""
        if hip_type not in self.hip or enumerator.parent not in self.cuda_tails:
            return []
        members = self.hip_by_tail.get(self.hip[hip_type].core, {})
        twin = members.get(self.cuda_tails[enumerator.parent][enumerator.name])
        return [twin] if twin else []

    def by_alias(self, declaration: Declaration, sibling: Declaration, sibling_target: str) -> list[str]:
        """For another name of a type that has a twin: that twin, or the struct behind it."""
        twin = self.hip.get(sibling_target)
        if not twin:
            return [sibling_target] if sibling.is_pointer == declaration.is_pointer else []
        core = [twin.core] if twin.core in self.hip else []
        return core if twin.is_pointer and not declaration.is_pointer else core * bool(declaration.tag) + [twin.name]

    def same_type(self, name: str, others: list[str]) -> bool:
        return name in self.hip and any(self.hip[name].core == self.hip[other].core
                                        for other in others if other in self.hip)

    @staticmethod
    def _fits(cuda: Declaration, hip: Declaration) -> bool:
        if cuda.kind in CONSTANTS:
            return hip.kind in CONSTANTS
        if cuda.kind == "type" and cuda.core and hip.core:
            return hip.kind == "type" and cuda.is_pointer == hip.is_pointer
        return hip.kind == cuda.kind or (cuda.kind == "function" and hip.kind == "macro")
