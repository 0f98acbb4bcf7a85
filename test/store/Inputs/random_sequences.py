"""Usage: random_sequences.py HIPSHIFT SEED COUNT lexical|parsed.

Each sequence runs commands on one copy of a project, and makes the same edits to it and to a copy that stays CUDA. A
last full run must then give what one run on that second copy gives.
"""

import random
import shutil
import subprocess
import sys
from pathlib import Path

TOOL, SEED, COUNT, DEPTH = sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4]
SOURCES = {
    "main.cu": '#include "util.cuh"\n\n__global__ void sum(int *total) {\n  int value = 1;\n'
               "  for (int step = 16; step; step /= 2)\n    value += __shfl_down_sync(~0u, value, step);\n"
               "  if (threadIdx.x % 32 == 0)\n    atomicAdd(total, value);\n}\n\n"
               "int main() {\n  int *total;\n  cudaMalloc(&total, 4);\n  cudaMemset(total, 0, 4);\n"
               "  sum<<<1, 64>>>(total);\n  return cudaFree(total);\n}\n",
    "util.cuh": "#pragma once\n#include <cuda_runtime.h>\n\ninline double least(double a) { return min(a, 0.5); }\n",
    "host.cpp": "#include <cuda_runtime.h>\n\nint wait() { return cudaDeviceSynchronize(); }\n",
    "notes.txt": "Notes\n",
}
BUILDS = [
    {"CMakeLists.txt": "cmake_minimum_required(VERSION 3.21)\nproject(p LANGUAGES CXX CUDA)\n"
                       "find_package(CUDAToolkit)\n"
                       "add_executable(app main.cu host.cpp)\ntarget_link_libraries(app CUDA::cudart)\n"},
    {"Makefile": "SOURCES = main.cu host.cpp\n\napp: $(SOURCES)\n\tnvcc -O2 -arch=sm_80 $(SOURCES) -o app\n"},
    {},
]
NEW_CODE = [
    "__global__ void vote{0}(unsigned *out) {{ *out = __ballot_sync(~0u, 1); }}\n",
    "__device__ int lane{0}() {{ return threadIdx.x % warpSize; }}\n",
    "int reset{0}() {{ return cudaDeviceReset(); }}\n",
    "#include <cublas_v2.h>\nint open{0}(cublasHandle_t *h) {{ return cublasCreate(h); }}\n",
]
# Each is on a line that the port changes too.
REPLACEMENTS = [("(&total, 4)", "(&total, 4 * 2)"), ("value, step)", "value, step + 0)"), ("(a, 0.5)", "(a, 0.25)"),
                ("% 32", "% warpSize"), ("(total, 0, 4);\n", "(total, 0, 4);\n  cudaDeviceSynchronize();\n")]


def snapshot(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*")
            if path.is_file() and ".hipshift" not in path.parts}


class Sequence:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.log = [f"seed {seed}"]
        self.runs = 0
        self.target = self.random.choice([["--in-place"]] * 3 + [["-o", "out"]])
        for folder in ("cuda", "work", "out", "once"):
            shutil.rmtree(folder, ignore_errors=True)
        for name, text in (SOURCES | self.random.choice(BUILDS)).items():
            self.change(name, lambda _: text)

    def run(self, *arguments):
        done = subprocess.run([TOOL, *arguments], capture_output=True, text=True)
        self.log.append(f"{' '.join(arguments)}: {done.returncode}\n{done.stderr}")
        self.runs += 1
        return done.returncode

    def change(self, name, how):
        for path in (Path("cuda", name), Path("work", name)):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(how(path.read_text() if path.exists() else ""))

    def options(self):
        chosen = ["--lexical"] if DEPTH == "lexical" or self.random.random() < 0.5 else []
        return chosen + self.random.choice([[], ["--offload-arch=gfx942"], ["--offload-arch=gfx1100"]])

    def port(self):
        files = [path.name for path in sorted(Path("cuda").iterdir())]
        only = self.random.choice([[], ["--only", *self.random.sample(files, self.random.randint(1, 2))]])
        vendors = self.random.choice([[], [], ["--keep-cuda"], ["--no-keep-cuda"]])
        before = snapshot(Path("work"))
        code = self.run("port", "work", *self.target, *self.options(), *vendors, *only)
        assert code == 0 or (code == 2 and "both vendors" in self.log[-1] and snapshot(Path("work")) == before)

    def convert(self):
        if self.target == ["--in-place"]:
            name = self.random.choice([str(path) for path in sorted(Path("work").rglob("*.cu"))])
            assert self.run("convert", name, "--in-place", *self.options()) == 0

    def port_and_undo(self):
        before = snapshot(Path("work"))
        status = self.run("port", "work", "--in-place", "--no-keep-cuda", *self.options())
        if status == 0 and snapshot(Path("work")) != before:
            assert self.run("undo", "work") == 0 and snapshot(Path("work")) == before

    def add_code(self):
        code = self.random.choice(NEW_CODE).format(len(self.log))
        self.log.append(f"append {code}")
        self.change("main.cu", lambda text: text + code)

    def edit_line(self):
        old, new = self.random.choice(REPLACEMENTS)
        self.log.append(f"replace {old}")
        for name in ("main.cu", "util.cuh"):
            self.change(name, lambda text: text.replace(old, new))

    def add_source(self):
        name = f"sub/new{len(self.log)}.cu"
        self.log.append(f"add {name}")
        self.change(name, lambda _: NEW_CODE[0].format(len(self.log)))
        for build in ("CMakeLists.txt", "Makefile"):
            if Path("cuda", build).exists():
                self.change(build, lambda text: text.replace("main.cu", f"main.cu {name}"))

    def play(self):
        steps = [self.port] * 4 + [self.convert, self.port_and_undo, self.add_code, self.edit_line,
                                   self.edit_line, self.add_source]
        for step in self.random.choices(steps, k=self.random.randint(3, 7)):
            step()
        last = [word for word in self.options() if word != "--lexical" or DEPTH == "lexical"]
        last.append(self.random.choice(["--keep-cuda", "--no-keep-cuda", "--no-keep-cuda"]))
        assert self.run("port", "work", *self.target, *last) == 0
        assert self.run("port", "work", *self.target, *last, "--check") == 0
        assert self.run("port", "cuda", "-o", "once", *last) == 0
        got, wanted = snapshot(Path("work" if self.target == ["--in-place"] else "out")), snapshot(Path("once"))
        differing = sorted(name for name in got.keys() | wanted.keys() if got.get(name) != wanted.get(name))
        assert not differing, f"these differ from the one-shot port: {differing}"


def main():
    runs = 0
    for number in range(COUNT):
        sequence = Sequence(SEED * 1000 + number)
        try:
            sequence.play()
        except AssertionError:
            print(*sequence.log, sep="\n", file=sys.stderr)
            raise
        runs += sequence.runs
    print(f"{COUNT} sequences, {runs} runs")


if __name__ == "__main__":
    main()
