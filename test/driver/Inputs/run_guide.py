"""Usage: run_guide.py ROOT HIPSHIFT HIPCC [run] [nvcc]. Runs the guide's examples on batches and on files."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT, TOOL, HIPCC, FEATURES = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], sys.argv[4:]
os.environ["PATH"] = f"{TOOL.parent}{os.pathsep}{os.environ['PATH']}"


def examples(heading):
    section = (ROOT / "docs/user-guide.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"^```\w+\n(.*?)^```", section, re.MULTILINE | re.DOTALL)


def shell(script, folder):
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, f"{script}\n{done.stdout}{done.stderr}"
    return done.stdout + done.stderr


def fresh(name):
    shutil.copytree(ROOT / "examples/heat", Path(name, "heat"))
    return Path(name)


def check_program(title, program):
    assert b"amdhsa--gfx" in program.read_bytes()
    if "run" in FEATURES:
        printed = shell(str(program.resolve()), ".")
        assert printed == (Path(__file__).parent / "heat.expected").read_text(), printed
    print(f"{title}: built for AMD")


def build_converted(title, folder, printed):
    """Passes the flags that the conversion named. A single file cannot know that a device function crosses files."""
    flags = set(re.findall("Flags for the HIP compiler: (.*)", printed))
    shell(f"{HIPCC} -O1 -fgpu-rdc {' '.join(sorted(flags))} -I . -I include src/*.cu src/*.cpp -o heat", folder)
    check_program(title, folder / "heat")


def batch():
    in_ci, with_xargs, makefile = examples("Batch")
    shell(in_ci, fresh("ci"))
    assert Path("ci/scan.sarif").exists()
    check_program("CI", Path("ci/heat/hip/build/heat"))
    build_converted("xargs", Path("xargs/gen"), shell(with_xargs, fresh("xargs")))
    (fresh("make") / "heat/Makefile").write_text(makefile)
    build_converted("make", Path("make/heat/gen"), shell("make", "make/heat"))
    shell("make --question && touch include/check.h && ! make --question gen/src/main.cpp", "make/heat")


def file_by_file():
    steps, undoing = examples("File by file")
    folder = fresh("steps") / "heat"
    for command in (line for line in steps.splitlines() if line.startswith("hipshift")):
        assert " warning: " not in shell(command, folder)
        if "--in-place" not in command:
            continue
        is_last = "--no-keep-cuda" in command
        build = "last" if is_last else "amd"
        shell(f"cmake -G Ninja -B ../{build} {'' if is_last else '-DUSE_HIP=ON'} && cmake --build ../{build}", folder)
        check_program("step", Path("steps", build, "heat"))
        if "nvcc" in FEATURES and not is_last:
            shell("cmake -G Ninja -B ../nvidia && cmake --build ../nvidia", folder)
        assert ("hipStream_t" in (folder / "src/plate.cu").read_text()) == ("--keep-cuda" not in command)
        assert ("hipMalloc" in (folder / "src/main.cpp").read_text()) == is_last
    shell(f"hipshift port {ROOT}/examples/heat -o once && diff -r -x .hipshift once heat", "steps")
    shell(undoing, folder)
    assert "hipStream_t" not in (folder / "src/plate.cu").read_text()
    print("undone")


batch()
file_by_file()
