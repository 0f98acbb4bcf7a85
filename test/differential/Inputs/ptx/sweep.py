"""Writes the CUDA program that sweeps the rows of mappings/ptx.tsv over edge and random inputs.

  sweep.py MAPPINGS RECORDED   the program for the statements that a recording lists
  sweep.py MAPPINGS            the program to record: a sample of each row that ptxas accepts

To record again, on a GPU of compute capability 9.0:

  python3 sweep.py ../../../../mappings > sweep.cu && nvcc -arch=sm_90 -I. sweep.cu && ./a.out > sweep.txt
"""

import itertools
import re
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

TYPE = re.compile(r"pred|[usbf](8|16|32|64)|b?f16(x2)?|tf32|e[45]m[23]x2")
MEMORY = ("ld", "ldu", "st", "atom", "red", "cp", "prefetch", "prefetchu")
IMMEDIATES = {"lop3": ["0x96", "0xe8", "0xca", "0x1b", "0x01", "0x7e"], "cp": ["16", "8", "4"]}
# PTX defines these instructions only for some values of one source.
DOMAINS = {("fns", 1): "{} & 31", ("fns", 2): "{} % 67 - 33", ("shfl", 2): "{} & 0x1f1f",
           ("match", 0): "{} & 0x100000001", ("cp", 3): "{} % 5"}
# With CUDA 13.0 these add only the lower half of a register.
MISCOMPILED = re.compile(r"noftz\.shared\S*x2")
SAMPLES_OF_A_ROW = 6
CASES_IN_A_KERNEL = 32


@dataclass
class Row:
    pattern: str
    slots: list[list[str]]
    modifiers: list[str]
    results: list[str]
    sources: list[str]
    result: str


@dataclass
class Case:
    """One asm statement, and what the harness must know to feed it and judge it."""
    words: list[str]
    text: str = ""
    outputs: list[str] = field(default_factory=list)
    inputs: list[tuple[str, str]] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)
    result_kind: str = "b64"


def read_table(path: Path) -> list[list[str]]:
    lines = [line for line in path.read_text().splitlines() if line and not line.startswith("#")]
    return [["" if cell == "-" else cell for cell in line.split("\t")] for line in lines[1:]]


def read_rows(mappings: Path) -> list[Row]:
    """The rows whose results are the same on every GPU."""
    sets = {name: [member if "::" in member else member.split(":")[0] for member in members.split()]
            for name, members in read_table(mappings / "ptx-sets.tsv")}

    def choices(slot: str) -> list[str]:
        inner = slot.strip("{}?")
        words = sets[inner] if slot.startswith("{") and "," not in inner else inner.split(",")
        return words + [""] * slot.endswith("?")

    rows = []
    for pattern, modifiers, operands, form, _, result, _ in read_table(mappings / "ptx.tsv"):
        results, _, sources = operands.rpartition("=")
        if form and result not in ("varies", "legacy", "tensor"):
            rows.append(Row(pattern, [choices(slot) for slot in pattern.split(".")],
                            [word for slot in modifiers.split() for word in choices(slot)],
                            results.replace("|", " ").split(), sources.split(), result))
    return rows


def width(kind: str) -> int:
    digits = re.search(r"\d+", kind)
    return 16 if kind.startswith("e") else 32 if kind.endswith("x2") or not digits else int(digits.group())


def constraint(kind: str) -> str:
    return {"f32": "f", "f64": "d"}.get(kind, {16: "h", 64: "l"}.get(width(kind), "r"))


def type_of(spec: str, types: list[str]) -> str:
    spec = spec.strip("[]~")
    if spec == "W":
        return f"u{2 * width(types[0])}"
    return types["TSR".index(spec) if spec in "SR" else 0] if len(spec) == 1 else spec


class Builder:
    """Makes the case for one spelling of a row."""

    def __init__(self, row: Row, words: list[str], variant: int) -> None:
        self.row, self.variant, self.case = row, variant, Case(words)
        self.types = [word for word in words if TYPE.fullmatch(word)]
        self.length = 2 if "v2" in words else 4
        self.before: list[str] = []
        self.after: list[str] = []

    def build(self) -> Case:
        words = self.case.words
        if words[0].startswith("%"):
            name, arguments = "mov.u32", [self.output("u32"), "%" + ".".join(words)]
        else:
            results = [self.result(index, spec) for index, spec in enumerate(self.row.results)]
            if "cc" in words:
                self.after.append(f"addc.u32 {self.output('u32')}, 0, 0;")
            if self.types[:1] in (["f16"], ["bf16"]) and words[0] == "setp":
                results, self.after, self.case.outputs = results[:1], self.after[:1], self.case.outputs[:1]
            name, arguments = ".".join(words), ["|".join(results)] if results else []
            arguments += [self.source(index, spec) for index, spec in enumerate(self.row.sources)]
        if words[0] in ("addc", "subc", "madc"):
            self.before.append(f"add.cc.u32 t, {self.input('r', 'as_r(In[3])')}, 0x80000000;")
        if words[0] == "cp" and len(arguments) > 1:
            self.after.append("cp.async.wait_all;")
        text = " ".join([*self.before, f"{name} {', '.join(arguments)}".strip() + ";", *self.after])
        self.case.text = text
        for registers in (".pred p, q0, q1", ".u32 t"):
            if set(re.findall(r"\w+", registers)[1:]) & set(re.findall(r"\w+", text)):
                self.case.text = f"{{ .reg {registers}; {text} }}"
        return self.case

    def output(self, kind: str) -> str:
        self.case.outputs.append(constraint(kind))
        return f"%{len(self.case.outputs) - 1}"

    def input(self, letter: str, expression: str) -> str:
        self.case.inputs.append((letter, expression))
        return f"%{len(self.case.outputs) + len(self.case.inputs) - 1}"

    def result(self, index: int, spec: str) -> str:
        kind = type_of(spec, self.types)
        if kind == "pred":
            self.after.append(f"selp.b32 {self.output('u32')}, 1, 0, q{index};")
            return f"q{index}"
        if spec == "V":
            return "{" + ", ".join(self.output(kind) for _ in range(self.length)) + "}"
        self.case.result_kind = kind if len(self.row.results) == 1 else "b64"
        return self.output(kind) + ([".b0", ".b1", ".b2", ".b3", ".h0"][self.variant % 5] if spec[0] == "~" else "")

    def value(self, index: int, kind: str) -> str:
        words = self.case.words
        # NVIDIA's GPUs take the operand of an unsigned video .min or .max for signed, against the manual.
        quirk = words[0][0] == "v" and words[1] == "u32" and words[-1] in ("min", "max")
        expression = DOMAINS.get((words[0], index), "{} & 0x7fffffff" if quirk else "{}").format(f"In[{index}]")
        return self.input(constraint(kind), f"as_{constraint(kind)}({expression})")

    def source(self, index: int, spec: str) -> str:
        kind, opcode = type_of(spec, self.types), self.case.words[0]
        self.case.kinds.append(kind)
        if spec.startswith("["):
            shared = index == 0 and any(word.startswith("shared") for word in self.case.words)
            return f"[{self.input('r', 'Cell.Offset') if shared else self.input('l', 'Cell.Global')}+32]"
        if spec == "V":
            return "{" + ", ".join(self.value(part, kind) for part in range(self.length)) + "}"
        if spec == "imm":
            options = IMMEDIATES.get(opcode, ["0"])
            return options[self.variant % len(options)]
        if spec == "mask":
            return "0xffffffff"
        if kind == "pred":
            name = "q1" if self.before else "p"
            self.before.append(f"setp.ne.b32 {name}, {self.input('r', f'as_r(In[{index}] & 1)')}, 0;")
            return name
        selector = ["", ".b1", ".h1", "", ".b3", ".h0"][self.variant * (index + 1) % 6] if spec[0] == "~" else ""
        return self.value(index, kind) + selector


def spellings(row: Row) -> Iterator[list[str]]:
    extras: list[list[str]] = [[]]
    extras += [[word] for word in row.modifiers if word != "L2::cache_hint"]
    extras += [[a, b] for a, b in (("ftz", "sat"), ("global", "nc"), ("global", "acquire"), ("cta", "aligned"))
               if a in row.modifiers and b in row.modifiers]
    for chosen, extra in itertools.product(itertools.product(*row.slots), extras):
        words = [word for word in chosen if word]
        at = next((index for index, word in enumerate(words) if TYPE.fullmatch(word) or word in ("v2", "v4")),
                  len(words))
        at = 1 if words[0] in ("bar", "barrier", "prefetch") and extra[:1] != ["aligned"] else at
        yield words[:at] + extra + words[at:]


def candidates(row: Row) -> list[Case]:
    """Every spelling of a row, in an order that looks random and never changes."""
    cases = {}
    for words in spellings(row):
        variants = range(6) if words[0] in IMMEDIATES else [zlib.crc32(".".join(words).encode())]
        for variant in variants:
            case = Builder(row, words, variant).build()
            cases[case.text] = case
    return sorted(cases.values(), key=lambda case: zlib.crc32(case.text.encode()))


def rejected_by_ptxas(cases: list[Case]) -> set[str]:
    def line(case: Case) -> str:
        letters = case.outputs + [letter for letter, _ in case.inputs]
        return re.sub(r"%(\d+)", lambda m: f"{letters[int(m.group(1))]}{m.group(1)}", case.text).replace("%%", "%")

    head = (".version 8.8\n.target sm_90\n.address_size 64\n.entry k() { .reg .b16 h<9>; .reg .b32 r<9>; "
            ".reg .b64 l<9>; .reg .f32 f<9>; .reg .f64 d<9>;\n")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "all.ptx")
        source.write_text(head + "\n".join(map(line, cases)) + "\n}\n")
        errors = subprocess.run(["ptxas", "-arch=sm_90", "-O0", source, "-o", source.with_suffix(".o")],
                                capture_output=True, text=True).stderr
    return {cases[int(number) - 5].text for number in re.findall(r"line (\d+); error", errors)}


def sample(rows: list[Row]) -> set[str]:
    """A few valid cases of each row, and more until each of its words has been used."""
    by_row = [candidates(row) for row in rows]
    taken = rejected_by_ptxas([case for cases in by_row for case in cases])
    chosen: set[str] = set()
    for cases in by_row:
        used: set[tuple[str, int]] = set()
        valid = [case for case in cases if case.text not in taken and not MISCOMPILED.search(case.text)]
        for number, case in enumerate(valid):
            words = {(word, case.words[:index].count(word)) for index, word in enumerate(case.words)}
            if number < (2 if case.words[0] in MEMORY else SAMPLES_OF_A_ROW) or not words <= used:
                chosen.add(case.text)
                used |= words
        taken |= {case.text for case in valid}
    return chosen


def case_code(number: int, case: Case) -> str:
    names = [f"D{index}" for index in range(len(case.outputs))]
    declared = "".join(f"type_{letter} {name}; " for letter, name in zip(case.outputs, names))
    outputs = ", ".join(f'"={letter}"({name})' for letter, name in zip(case.outputs, names))
    inputs = ", ".join(f'"{letter}"({expression})' for letter, expression in case.inputs)
    kept = "".join(f" Out = fold(Out, {name});" for name in names)
    return (f'  case {number}: {{\n    {declared}\n    asm volatile("{case.text}" : {outputs} : {inputs} : "memory");\n'
            f"   {kept} break;\n  }}")


def program(cases: list[tuple[Row, Case]]) -> Iterator[str]:
    yield '#include "harness.h"'
    for first in range(0, len(cases), CASES_IN_A_KERNEL):
        yield f"SWEEP_BEGIN(sweep{first})"
        for number, (_, case) in enumerate(cases[first:first + CASES_IN_A_KERNEL], first):
            yield case_code(number, case)
        yield "SWEEP_END"
    yield "int main(int Count, char **Arguments) {\n  static const Case Cases[] = {"
    for number, (row, case) in enumerate(cases):
        check = "Approximate" if row.result == "approximate" else "Memory" if case.words[0] in MEMORY else "Exact"
        kinds = ", ".join(f'"{kind}"' for kind in (case.kinds + ["b64"] * 4)[:4])
        kernel = f"sweep{number - number % CASES_IN_A_KERNEL}"
        yield f'    {{"{case.text}", {kernel}, Check::{check}, "{case.result_kind}", {{{kinds}}}}},'
    yield f"  }};\n  return runAll(Cases, {len(cases)}, Count > 1 ? Arguments[1] : nullptr);\n}}"


def main() -> None:
    rows = read_rows(Path(sys.argv[1]))
    if len(sys.argv) > 2:
        wanted = {line.split(" ", 1)[1] for line in Path(sys.argv[2]).read_text().splitlines()}
    else:
        wanted = sample(rows)
    cases = []
    for row in rows:
        own = [case for case in candidates(row) if case.text in wanted]
        if not own:
            sys.exit(f"sweep.py: no recorded statement tests the row {row.pattern}; record again")
        wanted -= {case.text for case in own}
        cases += [(row, case) for case in own]
    print("\n".join(program(cases)))


if __name__ == "__main__":
    main()
