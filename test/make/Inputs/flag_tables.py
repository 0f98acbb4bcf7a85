"""Holds a port's hip-cc and CMake module to the flag tables.

usage: flag_tables.py conform|compile PORT
"""

import shlex
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
TABLES = HERE.parents[2] / "mappings/build"

# What stands for the value of one of nvcc's flags, where `1` will not do.
VALUES = {"--Werror": "return-type", "--define-macro": "A", "--undefine-macro": "B", "--machine": "64",
          "--std": "c++17", "--pre-include": "empty.h", "--options-file": "empty.h", "--compiler-bindir": "g++",
          "--compiler-options": "-Wall", "--x": "cu", "--dependency-output": "k.d", "--output-file": "k.o",
          "--ftemplate-depth": "900", "--optimization-info": "inline", "--output-directory": ".", "--library": "m",
          "--linker-options": "--as-needed"}
# These end or replace a compile, so each gets a command of its own.
ALONE = {"--help", "--dryrun", "--preprocess", "--generate-dependencies", "--generate-nonsystem-dependencies"}
# Flags that each pattern of host-flags.tsv stands for, where the pattern without its * is not one.
EXAMPLES = {"-O*": "-O0 -O3 -Ofast", "-f*": "-ffast-math -funroll-loops -fno-omit-frame-pointer -ftree-vectorize",
            "-g*": "-g -g3 -ggdb -gdwarf-4", "-m*": "-march=native -mtune=generic -msse4.2 -mavx2 -mfma",
            "-fconstexpr-depth*": "-fconstexpr-depth=600", "-fshort-*": "-fshort-enums", "-fuse-ld=*": "-fuse-ld=bfd",
            "-ftemplate-*": "-ftemplate-depth=900", "-fvisibility*": "-fvisibility=hidden -fvisibility-inlines-hidden",
            "-fgpu-*": "-fgpu-rdc", "-fno-gpu-*": "-fno-gpu-rdc", "-fhip-*": "-fhip-new-launch-api",
            "-fno-hip-*": "-fno-hip-fp32-correctly-rounded-divide-sqrt", "-frandom-seed*": "-frandom-seed=1",
            "-fclang-abi-compat*": "-fclang-abi-compat=17", "-mcode-object-version*": "-mcode-object-version=5"}


def rows(table: Path) -> list[list[str]]:
    lines = [line for line in table.read_text().splitlines() if not line.startswith("#")]
    return [line.split("\t") for line in lines[1:]]


def run(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, text=True, stdout=subprocess.PIPE).stdout


def by_hip_cc(port: Path, words: list[str]) -> list[str]:
    asked = "\n".join(["-forward-unknown-opts", *words])
    lines = run(port / "hipshift/hip-cc", "--print-translation", asked).splitlines()
    result: list[str] = []
    while lines:
        end = 2 + int(lines[1])
        result, lines = result + lines[2:end], lines[end:]
    return result


def by_cmake(port: Path, words: list[str]) -> list[str]:
    """Translates twice, as a build that appends to its flags does."""
    quoted = " ".join(f"[==[{word}]==]" for word in words)
    Path("translate.cmake").write_text(
        f'include("{port}/hipshift/cmake/NvccFlags.cmake")\n_hipshift_translate_words(words {quoted})\n'
        '_hipshift_translate_words(words ${words})\nlist(JOIN words "\\n" words)\nfile(WRITE words "${words}")\n')
    run("cmake", "-P", "translate.cmake")
    return Path("words").read_text().splitlines()


def conform(port: Path) -> None:
    faults = []
    for given, wanted in rows(HERE / "flag-conformance.tsv"):
        for translate in (by_hip_cc, by_cmake):
            words = [word for word in translate(port, shlex.split(given)) if word != "-Xpreprocessor"]
            if (words or ["-"]) != shlex.split(wanted):
                faults.append(f"{translate.__name__}: {given} gave {shlex.join(words)}")
    sys.exit("\n".join(faults) or None)


def compile_rows(port: Path) -> None:
    Path("empty.h").touch()
    Path("k.cu").write_text("__attribute__((device, used)) void k(float *x) { *x *= 2; }\nint main() {}\n")
    start = [port / "hipshift/hip-cc", "-nogpuinc", "k.cu"]
    together = []
    for flag, _, takes, status, role, *_ in rows(TABLES / "nvcc-flags.tsv"):
        words = [flag] if takes == "-" or "=" in flag else [flag, VALUES.get(flag, "1")]
        if status != "unsupported" and (flag in ALONE or (role == "step" and not flag.startswith("--run"))):
            run(*start, *words, *(["-c"] if flag in ALONE else []))
        elif status != "unsupported" and role != "step":
            together += words
    run(*start, *together, "-c")
    host = [word for flag, *_ in rows(TABLES / "host-flags.tsv")
            for word in EXAMPLES.get(flag, flag.rstrip("*")).split() if word != "-fsyntax-only"]
    run(*start, "-c", "-Xcompiler", ",".join(host))


if __name__ == "__main__":
    {"conform": conform, "compile": compile_rows}[sys.argv[1]](Path(sys.argv[2]).resolve())
