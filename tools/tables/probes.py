"""Asks the HIP compiler about rows. A probe is a piece of C++ that compiles only if its claim is true.

A call is proved by making it: CUDA's parameter types are renamed by the tables, and arguments of those types go to
the target, or through the recipe. So overloads, default arguments and support headers count as they do in a port.
"""

import bisect
import itertools
import re
from collections.abc import Iterator
from typing import Any

import frontend
import tables
from declarations import Declaration, Declarations, Signature
from frontend import Sdk
from tables import Row

SUPPORT = {header.name: header for header in sorted(frontend.ROOT.glob("support/*/*.h"))}
FLAGS = ("-Werror=shorten-64-to-32", "-Werror=float-conversion", "-Werror=implicit-float-conversion",
         "-Wno-deprecated-declarations", "-Wno-unused-result", "-Wno-unused-value",
         *sorted({f"-I{header.parent}" for header in SUPPORT.values()}))
PRELUDE = "template <class T> using Is = T; template <class T> __host__ __device__ T &any();"
NO_TWIN = "HipHasNo_"
KERNEL_PARAMETERS = ("func", "entry", "kernel", "f", "functionSymbol")


def spelled_include(header: str) -> str:
    return f"#include <{header.removeprefix(tables.SUPPORT_PREFIX)}>"


def is_available(sdk: Sdk, header: str) -> bool:
    """Whether ROCm or support/ has the header. The others are the system's, and need not be installed."""
    if header.startswith(tables.SUPPORT_PREFIX):
        return header.removeprefix(tables.SUPPORT_PREFIX) in SUPPORT
    return sdk.has(header)


def _support_text(name: str) -> str:
    """A support header with all that it includes, or nothing for any other header."""
    text = SUPPORT[name].read_text() if name in SUPPORT else ""
    return text + "".join(map(_support_text, re.findall(r'#include "(.*)"', text)))


def _line_in_probes(diagnostic: Any) -> int | None:
    """Where a diagnostic arose, or else the outermost place that instantiated what it complains of."""
    for place in (diagnostic, *reversed(list(diagnostic.children))):
        if place.location.file and place.location.file.name == frontend.MAIN_FILE:
            return int(place.location.line)
    return None


def run(sdk: Sdk, headers: list[str], flags: tuple[str, ...], probes: list[str], bodies: bool = True) -> dict[str, str]:
    """Maps each probe to its first error, or to nothing if it compiles."""
    unique = list(dict.fromkeys(probes))
    top = [*(spelled_include(header) for header in headers if is_available(sdk, header)), PRELUDE]
    source = "\n".join([*top, *(f"namespace probe{n} {{ {probe} }}" for n, probe in enumerate(unique))])
    starts = list(itertools.accumulate((probe.count("\n") + 1 for probe in unique), initial=len(top) + 1))

    def compile_all() -> dict[str, str]:
        errors = dict.fromkeys(unique, "")
        for diagnostic in frontend.parse(source, sdk.flags + FLAGS + flags, bodies=bodies).diagnostics:
            if diagnostic.severity < diagnostic.Error:
                continue
            line = _line_in_probes(diagnostic)
            if line is None or line <= len(top) or diagnostic.severity == diagnostic.Fatal:
                raise frontend.TableError(f"with ROCm {sdk.version[0]}.{sdk.version[1]}: {diagnostic}")
            probe = unique[min(bisect.bisect(starts, line), len(unique)) - 1]
            errors[probe] = errors[probe] or diagnostic.spelling
        return errors

    installed = frontend.stamp(sdk.include / header for header in headers if sdk.has(header))
    ours = [_support_text(header.removeprefix(tables.SUPPORT_PREFIX)) for header in headers]
    return frontend.cached((sdk, FLAGS, flags, source, installed, ours), compile_all)


class Prober:
    """Writes the probes that compare a row with CUDA's declaration."""

    def __init__(self, cuda: Declarations, rows: dict[str, Row]) -> None:
        self.cuda = cuda
        self.rows = rows

    def rename(self, text: str) -> str:
        """CUDA's spelling of a type or a constant, as a port would write it."""
        def word(found: re.Match[str]) -> str:
            row, declaration = self.rows.get(found[0]), self.cuda.get(found[0])
            if row:
                return row.target if row.supported else NO_TWIN + row.name
            return self.rename(declaration.body) if declaration and declaration.body else found[0]

        return re.sub(r"\b[A-Za-z_]\w*", word, re.sub(r"\b(struct|enum|union) ", "", text))

    def of(self, row: Row) -> list[str]:
        """The claims that a supported row makes, its number aside."""
        owner, _, member = row.name.partition(".")
        declaration = self.cuda.get(owner)
        if not declaration or not row.target:
            return []
        if row.kind == "field":
            return [self._field(row, self.rename(owner), declaration.fields.get(member, ""))]
        if row.kind == "function":
            return [probe for signature in self._reachable(declaration) for probe in self._calls(row, signature)]
        if row.kind == "enumerator" and (owner_row := self.rows.get(declaration.parent)) and owner_row.supported:
            return [f"void f() {{ {owner_row.target} value = {row.target}; }}"]
        if row.kind == "type" and "(*)" in declaration.body:
            return [f"static_assert(__is_same({row.target}, Is<{self.rename(declaration.body)}>));"]
        if row.kind == "type" and declaration.tag and not declaration.body and re.fullmatch(r"hip\w+", row.target):
            return [f"{declaration.tag} {row.target} *f(); ::{row.target} *g() {{ return f(); }}"]
        return []

    def same_number(self, row: Row) -> str | None:
        """A probe that fails if the target has another value than the CUDA name, for a row that has a value."""
        declaration = self.cuda.get(row.name)
        if not declaration or not row.target or row.recipe:
            return None
        if declaration.value is not None:
            return f"static_assert((int)({row.target}) == (int){declaration.value}LL);"
        value = self._expand(declaration.body)
        if declaration.kind != "macro" or not re.fullmatch(r"[( -]*(\w+ (\* )?\) [( -]*)?\d.*", value):
            return None
        same = f"({self.rename(value)}) == ({row.target})"
        return f"static_assert(__builtin_constant_p({same}) ? {same} : false);"

    def _expand(self, text: str) -> str:
        def word(found: re.Match[str]) -> str:
            declaration = self.cuda.get(found[0])
            if declaration and declaration.value is not None:
                return str(declaration.value)
            return self._expand(declaration.body) if declaration and declaration.kind == "macro" else found[0]

        return re.sub(r"\b[A-Za-z_]\w*", word, text)

    def _field(self, row: Row, owner: str, spelling: str) -> str:
        access = f"any<{owner}>().{row.target}"
        if row.recipe:
            return f"void f() {{ {access} = {row.recipe.replace('$0', access)}; }}"
        if not spelling or re.search(r"\[|_st$", spelling):
            return f"void f() {{ (void){access}; }}"
        return f"void f() {{ {access} = any<{self.rename(spelling)}>(); }}"

    def _reachable(self, declaration: Declaration) -> list[Signature]:
        """Without overloads that differ from another only in taking a type that has no twin."""
        forms = host_forms(declaration)
        portable = [form for form in forms if NO_TWIN not in self.rename(" ".join(form.types))]
        return [form for form in forms
                if form in portable or not any(len(other.types) == len(form.types) for other in portable)]

    def _calls(self, row: Row, signature: Signature) -> Iterator[str]:
        if "?" in signature.template or re.search(r"\.\.\.|enable_if", " ".join((signature.result, *signature.types))):
            return
        types = [self._parameter(signature, spelling, name) for spelling, name in zip(signature.types, signature.names)]
        result = self._parameter(signature, signature.result, "")
        deduced = all(any(re.search(rf"\b{name}\b", t) for t in signature.types) for name in signature.template)
        for arity in range(signature.required, len(types) + 1):
            for call in _forms(row, types[:arity], "" if deduced else "<float>", self):
                statement = call if re.match("void$|typename ", result) else f"Is<{result}> result = {call}"
                yield f"{'__device__ ' * signature.device_only}void f() {{ {statement}; }}"

    def _parameter(self, signature: Signature, spelling: str, name: str) -> str:
        if name == "sharedMem":  # Never more than 32 bits, whatever its type.
            return "unsigned"
        is_kernel = name in KERNEL_PARAMETERS
        for parameter in signature.template:
            if is_kernel and re.search(rf"\b{parameter}\b", spelling):
                return "void (*)(float *)"
            spelling = re.sub(rf"\b{parameter}\b", "int (*)(int)" if "Unary" in parameter else "float", spelling)
        return self.rename(re.sub(r"^(.*?) ?\[\d*\]$", r"\1 *", spelling))


def host_forms(declaration: Declaration) -> list[Signature]:
    """Without specializations, or the device-side copies of host calls, which belong to device-side launches."""
    forms = [s for s in declaration.signatures if s.types or s.template
             or not any(other.template and not other.types for other in declaration.signatures)]
    return [s for s in forms if not s.device_only] or forms


def _forms(row: Row, types: list[str], template: str, prober: Prober) -> Iterator[str]:
    """Every call that a port can write for arguments of these types."""
    values = [f"any<{spelling}>()" for spelling in types]
    for form in tables.alternatives(row):
        if form.arity not in (None, len(types)) or any(number > len(types) for number, _, _ in form.conditions):
            continue
        if not all(re.search(words, types[number - 1]) for number, test, words in form.conditions if test == "~"):
            continue
        spelled = {number: word.split("|")[0] for number, test, word in form.conditions if test == "="}
        arguments = [value if number not in spelled else "{}" if spelled[number] == "null"
                     else prober.rename(spelled[number]) for number, value in enumerate(values, 1)]
        if re.fullmatch(r"[\w:]+", form.result):
            yield f"{form.result}{template}({', '.join(arguments)})"
        elif form.result != "!":
            yield re.sub(r"\$(\d+)", lambda found: arguments[int(found[1]) - 1], form.result)
        if not spelled:
            return
    yield f"{row.target}{template}({', '.join(values)})"
