"""What a set of headers declares, read from Clang's AST into plain values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from clang.cindex import AvailabilityKind, CursorKind, TypeKind  # type: ignore[import]

import frontend
from frontend import Sdk

RECORDS = (CursorKind.STRUCT_DECL, CursorKind.UNION_DECL, CursorKind.CLASS_DECL)


@dataclass(frozen=True)
class Signature:
    result: str
    types: tuple[str, ...]
    names: tuple[str, ...] = field(compare=False)
    required: int
    template: tuple[str, ...]
    device_only: bool


@dataclass
class Declaration:
    """A name at namespace scope. A macro that only stands for another name takes that name's facts."""

    name: str
    kind: str
    header: str
    signatures: list[Signature] = field(default_factory=list)
    # An enumerator's number, and its enumeration.
    value: int | None = None
    parent: str = ""
    # A macro's text, or the type that a typedef stands for.
    body: str = ""
    # "struct", "union" or "enum", where the name may follow that word.
    tag: str = ""
    # The struct or enumeration behind a type, under all its typedefs and pointers.
    core: str = ""
    is_pointer: bool = False
    fields: dict[str, str] = field(default_factory=dict)
    deprecated: bool = False


Declarations = dict[str, Declaration]


def _has_default(parameter: Any) -> bool:
    return any(child.kind.is_expression() for child in parameter.get_children()) and "[" not in parameter.type.spelling


def _signature(cursor: Any) -> Signature:
    children = list(cursor.get_children())
    kinds = {child.kind for child in children}
    parameters = [child for child in children if child.kind == CursorKind.PARM_DECL]
    template = tuple(child.spelling if child.kind == CursorKind.TEMPLATE_TYPE_PARAMETER else "?" for child in children
                     if child.kind in (CursorKind.TEMPLATE_TYPE_PARAMETER, CursorKind.TEMPLATE_NON_TYPE_PARAMETER))
    return Signature(cursor.result_type.spelling, tuple(p.type.spelling for p in parameters),
                     tuple(p.spelling for p in parameters), sum(not _has_default(p) for p in parameters), template,
                     CursorKind.CUDADEVICE_ATTR in kinds and CursorKind.CUDAHOST_ATTR not in kinds)


def _fields(record: Any) -> Iterator[tuple[str, str]]:
    """Members in order; those of an unnamed inner struct as `outer.inner`."""
    for member in record.get_fields():
        inner = member.type.get_canonical()
        if inner.kind != TypeKind.RECORD or not inner.get_declaration().is_anonymous():
            yield member.spelling, member.type.spelling
            continue
        named = member.spelling.isidentifier()
        if named:
            yield member.spelling, ""
        yield from ((f"{member.spelling}.{name}" if named else name, spelling) for name, spelling in _fields(inner))


def _describe_type(declaration: Declaration, cursor: Any) -> None:
    canonical = cursor.type.get_canonical()
    if cursor.kind in (CursorKind.TYPEDEF_DECL, CursorKind.TYPE_ALIAS_DECL):
        declaration.body = cursor.underlying_typedef_type.spelling
    elif not re.search(r"@[SEU]A@", cursor.get_usr()):  # Clang's mark of a struct that only a typedef names.
        declaration.tag = {CursorKind.ENUM_DECL: "enum", CursorKind.UNION_DECL: "union"}.get(cursor.kind, "struct")
    if canonical.kind == TypeKind.RECORD:
        declaration.fields = dict(_fields(canonical))
    declaration.is_pointer = canonical.kind == TypeKind.POINTER
    core = canonical.get_pointee() if declaration.is_pointer else canonical
    if core.kind in (TypeKind.RECORD, TypeKind.ENUM):
        declaration.core = core.get_declaration().spelling


class _Collector:
    def __init__(self, sdk: Sdk) -> None:
        self.prefix = f"{sdk.include}/"
        self.found: Declarations = {}
        self.macros: Declarations = {}

    def visit(self, parent: Any) -> None:
        for cursor in parent.get_children():
            kind = cursor.kind
            if kind in (CursorKind.MACRO_INSTANTIATION, CursorKind.INCLUSION_DIRECTIVE):
                continue
            if kind == CursorKind.LINKAGE_SPEC:
                self.visit(cursor)
            elif (file := cursor.location.file) and file.name.startswith(self.prefix):
                self.add(cursor, file.name.removeprefix(self.prefix))

    def entry(self, cursor: Any, kind: str, header: str) -> Declaration:
        declaration = self.found.setdefault(cursor.spelling, Declaration(cursor.spelling, kind, header))
        declaration.deprecated |= cursor.availability == AvailabilityKind.DEPRECATED
        return declaration

    def add(self, cursor: Any, header: str) -> None:
        kind = cursor.kind
        if kind == CursorKind.ENUM_DECL:
            for member in cursor.get_children():
                if member.kind == CursorKind.ENUM_CONSTANT_DECL:
                    enumerator = self.entry(member, "enumerator", header)
                    enumerator.value, enumerator.parent = member.enum_value, cursor.spelling
        if not cursor.spelling.isidentifier():
            return
        if kind == CursorKind.MACRO_DEFINITION:
            body = " ".join(token.spelling for token in list(cursor.get_tokens())[1:40])
            self.macros[cursor.spelling] = Declaration(cursor.spelling, "macro", header, body=body)
        elif kind in (CursorKind.FUNCTION_DECL, CursorKind.FUNCTION_TEMPLATE):
            signatures = self.entry(cursor, "function", header).signatures
            if (signature := _signature(cursor)) not in signatures:
                signatures.append(signature)
        elif kind in (*RECORDS, CursorKind.ENUM_DECL, CursorKind.TYPEDEF_DECL, CursorKind.TYPE_ALIAS_DECL):
            _describe_type(self.entry(cursor, "type", header), cursor)
        elif kind == CursorKind.VAR_DECL:
            self.entry(cursor, "variable", header)

    def alias_of(self, macro: Declaration) -> Declaration | None:
        """The function or type behind `#define cuMemAlloc cuMemAlloc_v2` and `#define f WRAP(f_v2)`."""
        spelled = re.fullmatch(r"(\w+)|\w+ \( (\w+) \)", macro.body)
        other = self.found.get(spelled[1] or spelled[2]) if spelled else None
        return other if other and other.kind in ("function", "type") else None

    def result(self) -> Declarations:
        for name, macro in self.macros.items():
            if other := self.alias_of(macro):
                self.found[name] = replace(other, name=name, body=other.body or other.name)
            else:
                self.found.setdefault(name, macro)
        return self.found


def read(sdk: Sdk, headers: list[str], flags: tuple[str, ...] = ()) -> Declarations:
    """All that the SDK declares in those of the headers that it has, when they are included together."""
    present = [header for header in headers if sdk.has(header)]

    def collect() -> Declarations:
        unit = frontend.parse("".join(f"#include <{h}>\n" for h in present), sdk.flags + flags, macros=True)
        for diagnostic in unit.diagnostics:
            if diagnostic.severity == diagnostic.Fatal:
                raise frontend.TableError(str(diagnostic))
        collector = _Collector(sdk)
        collector.visit(unit.cursor)
        return collector.result()

    files = [Path(__file__), *(sdk.include / header for header in present)]
    return frontend.cached((sdk, present, flags, frontend.stamp(files)), collect)
