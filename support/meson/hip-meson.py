#!/usr/bin/env python3
# SPDX-License-Identifier: MIT-0
"""Compiles a Meson project's GPU sources with hip-cc. hipshift/meson.build runs it as

    hip-meson.py STATE COMMAND ARGUMENT...

where STATE is its folder in the build. Meson has no language for HIP, and tells a generator nothing of its target.
So each such target has an empty C++ source, which the command `flags` makes. Once Meson has written the commands for
those sources, `finish` takes each target's include folders and macros from them, for `compile` to use.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
FLAGS_FILE = "hip-flags.json"
# The flags of a C++ compile that Meson would have given to nvcc too.
WITH_VALUE = ("-I", "-isystem", "-idirafter", "-iquote", "-D", "-U")
FOR_HOST_PASS = ("-pthread", "-fopenmp", "-fvisibility", "-fsanitize", "-fno-omit-frame-pointer")


def write(path: Path, text: str, mode: int = 0o644) -> Path:
    """Leaves a file that already has this text alone, so that nothing is built again."""
    data = os.fsencode(text)
    if not path.is_file() or path.read_bytes() != data:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(mode)
    return path


def named_by(state: Path, kind: str, content: object, suffix: str) -> Path:
    text = json.dumps(content)
    return write(state / f"{kind}-{hashlib.sha256(text.encode()).hexdigest()[:12]}{suffix}", f"// {text} //\n")


def ask(*words: str) -> str:
    return os.fsdecode(subprocess.check_output([HERE / "hip-cc", *words])).rstrip("\n")


def joined(words: list[str]) -> list[str]:
    """Makes one word of each flag and its value."""
    result: list[str] = []
    for word in words:
        if result and result[-1] in WITH_VALUE:
            result[-1] += word
        else:
            result.append(word)
    return result


def global_flags_file() -> Path:
    return Path(os.environ["MESON_BUILD_ROOT"], "meson-private", "hip-global-flags.json")


def start(state: Path, words: list[str]) -> str:
    parser = argparse.ArgumentParser()
    for name in ("--rocm", "--architectures", "--host-macros"):
        parser.add_argument(name)
    for name in ("--rdc", "--top"):
        parser.add_argument(name, action="store_true")
    parser.add_argument("hip_sources", nargs="*")
    given = parser.parse_args(words)
    # Ninja may configure again in another environment, so the first one is remembered.
    settings = state / "settings.json"
    chosen = json.loads(settings.read_text())["environment"] if settings.is_file() else {}
    for name, option in (("ROCM_PATH", given.rocm), ("HIP_ARCHITECTURES", given.architectures), ("HIPCXX", "")):
        if value := option or chosen.get(name) or os.environ.get(name):
            os.environ[name] = chosen[name] = value
    found, rocm, architectures = ask("--print-found"), ask("--print-rocm-path"), ask("--print-architectures")
    chosen.update(ROCM_PATH=rocm, HIP_ARCHITECTURES=architectures)
    write(settings, json.dumps({
        "environment": chosen if found else {}, "host_macros": given.host_macros.split(),
        "hip_sources": [str((HERE.parent / path).resolve()) for path in given.hip_sources]}))
    if given.top or not global_flags_file().is_file():
        write(global_flags_file(), "[]")
    if not found:
        (state / "hip-cc").unlink(missing_ok=True)
        return "\n".join(["no", rocm, architectures])

    def launcher(path: Path, *command: str | Path) -> None:
        exports = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in sorted(chosen.items()))
        write(path, f'#!/bin/sh\n{exports}exec {shlex.join(map(str, command))} "$@"\n', 0o755)

    launcher(state / "hip-cc", HERE / "hip-cc", *(["-rdc=true"] if given.rdc else []))
    for linker in ("ld", "ld.bfd", "ld.gold", "ld.lld", "ld.mold"):
        launcher(state / "linkers" / linker, HERE / "hip-ld", linker)
    host, libraries = (joined(shlex.split(ask(question))) for question in ("--print-host-flags", "--print-libraries"))
    # Meson reorders and merges the words of a link, and passes --as-needed itself.
    libraries = [word for word in libraries if "-state" not in word]
    return "\n".join(["yes", rocm, architectures, "\t".join(host), "\t".join(libraries)])


def split_sources(state: Path, names: list[str], for_gpu: bool) -> str:
    """Never gives an empty list, which a generator would refuse."""
    listed = json.loads((state / "settings.json").read_text())["hip_sources"]
    folder = Path(os.environ["MESON_SOURCE_ROOT"], os.environ["MESON_SUBDIR"])
    paths = [os.path.normpath(folder / name) for name in names]
    chosen = [path for path in paths if (path.endswith(".cu") or os.path.realpath(path) in listed) == for_gpu]
    return "\n".join(chosen) or str(named_by(state, "nothing", paths, ".txt" if for_gpu else ".cpp"))


def link_flags(words: list[str]) -> str:
    """Those of nvcc's flags that matter to a host compiler's link."""
    lines = ask("--print-translation", "\n".join(words)).split("\n") if words else []
    translated: list[str] = []
    while len(lines) > 1:
        count = int(lines[1])
        translated += lines[2:2 + count]
        del lines[:2 + count]
    kept = []
    for before, word in zip(["", *translated], translated):
        if before == "-Xlinker":
            kept.append(f"-Wl,{word}")
        elif word.startswith(("-l", "-L", "-Wl,", "-static-", "-rdynamic", *FOR_HOST_PASS)) or os.path.isabs(word):
            kept.append(word)
    return "\n".join(kept or ["-lm"])


def finish(state: Path) -> None:
    root = Path(os.environ["MESON_BUILD_ROOT"])
    host_macros = set(json.loads((state / "settings.json").read_text())["host_macros"])
    options = json.loads((root / "meson-info" / "intro-buildoptions.json").read_text())
    users = joined(next((option["value"] for option in options if option["name"] == "cpp_args"), []))
    for entry in json.loads((root / "compile_commands.json").read_text()):
        source = Path(os.path.normpath(root / entry["file"]))
        if source.parent != state or not source.name.startswith("flags-"):
            continue
        words = joined(shlex.split(entry["command"]))
        first = next(index for index, word in enumerate(words) if word.startswith("-"))
        shared, host = [], []
        for before, word in zip(words[first - 1:], words[first:]):
            if before in ("-o", "-c", "-MQ", "-MF") or word in ("-o", "-c", "-MD", "-MQ", "-MF"):
                continue
            flag = next((flag for flag in WITH_VALUE if word.startswith(flag)), None)
            # hip-cc reads a value as nvcc does, for which a comma starts the next.
            spelled = [flag, word[len(flag):].replace("\\", "\\\\").replace(",", "\\,")] if flag else [word]
            if not word.startswith("-flto"):
                host += spelled
            if flag in ("-D", "-U") and (word[2:].split("=")[0] in host_macros or word in users):
                continue
            if flag or word == "-g" or word in ("-O0", "-O1", "-O2", "-O3"):
                shared += spelled
            elif word.startswith(FOR_HOST_PASS):
                shared += ["-Xcompiler", word]
        own = json.loads(source.read_text()[3:-4])
        write((root / entry["output"]).parent / FLAGS_FILE,
              json.dumps({"compiler": words[:first], "cuda": shared + own, "cpp": host}))


def compile_source(state: Path, folder: str, source: str, output: str, depfile: str) -> int:
    flags_file = Path(folder, FLAGS_FILE)
    if not flags_file.is_file():
        sys.exit(f"hip-meson.py: error: the target that compiles {source} lacks "
                 "run_command(hipshift_flags, check: true).stdout() among its sources, or is a unity build")
    flags = json.loads(flags_file.read_text())
    if Path(source).name.startswith("nothing-"):
        command = [*flags["compiler"], "-x", "c++"]
    else:
        command = [str(state / "hip-cc"), *flags["cuda" if source.endswith(".cu") else "cpp"]]
    status = subprocess.run([*command, "-MD", "-MF", depfile, "-MT", output, "-c", source, "-o", output]).returncode
    if status == 0:
        # A change of the flags, the GPUs or ROCm must compile the source again.
        inputs = " ".join(str(path).replace(" ", "\\ ") for path in (flags_file, state / "settings.json"))
        rule = os.fsdecode(Path(depfile).read_bytes())
        Path(depfile).write_bytes(os.fsencode(rule.replace(": ", f": {inputs} ", 1)))
    return status


def main() -> int:
    state, command, words = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]
    printed = ""
    if command == "compile":
        return compile_source(state, *words)
    if command == "start":
        printed = start(state, words)
    elif command == "flags":
        printed = str(named_by(state, "flags", json.loads(global_flags_file().read_text()) + words, ".cpp"))
    elif command == "global-flags":
        write(global_flags_file(), json.dumps(json.loads(global_flags_file().read_text()) + words))
    elif command == "link-flags":
        printed = link_flags(words)
    elif command == "finish":
        finish(state)
    else:
        printed = split_sources(state, words, command == "gpu-sources")
    sys.stdout.buffer.write(os.fsencode(printed))
    return 0


if __name__ == "__main__":
    sys.exit(main())
