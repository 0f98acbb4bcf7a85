"""The mock's builder. It has the habits of PyTorch's under ROCm that a port must undo, and its modules are ctypes'."""

import ctypes
import os
import shlex
import subprocess
from pathlib import Path
from typing import Any

import setuptools
from setuptools.command.build_ext import build_ext

from .. import version
from .hipify import hipify_python

CUDA_HOME = None
ROCM_HOME = os.environ["ROCM_PATH"] if version.hip else None
IS_HIP_EXTENSION = bool(ROCM_HOME)
COMMON_FLAGS = [f"-I{Path(__file__).parents[1]}/include", "-fPIC", "-std=c++17", "-DUSE_ROCM=1"]
DEVICE_FLAGS = ["-D__HIP_NO_HALF_OPERATORS__=1", "-D__HIP_NO_HALF_CONVERSIONS__=1"]


def _join_rocm_home(*path: str) -> str:
    return os.path.join(str(ROCM_HOME), *path)


def _is_cuda_file(path: str) -> bool:
    return path.endswith(".cu")


def _get_rocm_arch_flags(flags: list[str]) -> list[str]:
    raise AssertionError("there is no GPU to ask")


_get_cuda_arch_flags = _get_rocm_arch_flags


def CUDAExtension(name: str, sources: list[str], **named: Any) -> setuptools.Extension:
    hipify_python.hipify(extra_files=sources)
    return setuptools.Extension(name, sources, language="c++", **named)


class BuildExtension(build_ext):
    def _hipify_compile_flags(self, extension: Any) -> None:
        extension.extra_compile_args["nvcc"] = [w.replace("CUDA", "HIP") for w in extension.extra_compile_args["nvcc"]]

    def build_extensions(self) -> None:
        def compile_one(made: str, source: str, _: str, words: list[str], extra: Any, __: Any) -> None:
            command = ["c++", *extra.get("cxx", [])]
            if _is_cuda_file(source):
                command = [_join_rocm_home("bin", "hipcc"), *DEVICE_FLAGS, *extra["nvcc"], *_get_rocm_arch_flags([])]
            subprocess.run([*command, *words, *COMMON_FLAGS, source, "-o", made], check=True)

        for extension in self.extensions:
            self._hipify_compile_flags(extension)
        self.compiler.src_extensions.append(".cu")
        self.compiler._compile = compile_one
        super().build_extensions()


def load(name: str, sources: list[str], extra_cflags: Any = (), extra_cuda_cflags: Any = (), extra_ldflags: Any = (),
         extra_include_paths: Any = ()) -> ctypes.CDLL:
    hipify_python.hipify(extra_files=sources)
    host = [*(shlex.quote(f"-I{folder}") for folder in extra_include_paths), *map(shlex.quote, COMMON_FLAGS),
            *extra_cflags]
    for number, source in enumerate(sources):
        words = ["c++", *host]
        if _is_cuda_file(source):
            words = [os.environ["PYTORCH_NVCC"], "-DWITH_HIP", *host, *DEVICE_FLAGS, *extra_cuda_cflags]
        subprocess.run(" ".join([*words, "-c", shlex.quote(source), f"-o {name}-{number}.o"]), shell=True, check=True)
    subprocess.run(f"c++ -shared {name}-*.o {' '.join(extra_ldflags)} -o {name}.so", shell=True, check=True)
    return ctypes.CDLL(f"./{name}.so")


def load_inline(name: str, cpp_sources: str, cuda_sources: Any = (), extra_cflags: Any = (),
                extra_cuda_cflags: Any = (), extra_ldflags: Any = (), extra_include_paths: Any = ()) -> ctypes.CDLL:
    pieces = [cuda_sources] if isinstance(cuda_sources, str) else cuda_sources
    Path(f"{name}.cu").write_text("\n".join(["#include <torch/types.h>", "#include <cuda_runtime.h>", *pieces]))
    return load(name, [f"{name}.cu"], extra_cflags, extra_cuda_cflags, extra_ldflags, extra_include_paths)
