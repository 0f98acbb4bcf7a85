# SPDX-License-Identifier: MIT-0
"""Builds a ported project's Python extensions for AMD GPUs.

A ported script calls `start`, and asks the result what it used to ask PyTorch. The answers are those of a machine
with CUDA 13 and an sm_80, so the script takes the path that was ported. Its nvcc is hip-cc, which translates the flags.
"""

from __future__ import annotations

import atexit
import contextlib
import email.message
import functools
import hashlib
import importlib
import importlib.util
import inspect
import os
import runpy
import shlex
import shutil
import subprocess
import tempfile
import threading
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any, Iterator
from unittest import mock

# With a name here the project still builds for CUDA, unless PyTorch is for ROCm or this variable is set.
HIP_SWITCH = ""
USES_TORCH = False
# Sources that need the HIP compiler, although their names do not say so.
HIP_SOURCES: list[str] = []
# The variables in which the project's scripts look for the toolkit.
TOOLKIT_VARIABLES: list[str] = []

SUPPORT = Path(__file__).resolve().parent
CAPABILITY = (8, 0)


def ask_hip_cc(*question: str) -> str:
    return subprocess.check_output(["bash", str(SUPPORT / "hip-cc"), *question], universal_newlines=True).strip()


def torch_builder() -> Any:
    return importlib.import_module("torch.utils.cpp_extension")


def torch_is_for_rocm() -> bool:
    """Reads the answer from a file, since a script may have to set its environment before it imports PyTorch."""
    found = importlib.util.find_spec("torch")
    version = Path(found.origin).with_name("version.py") if found and found.origin else None
    return bool(version and version.exists() and runpy.run_path(str(version)).get("hip"))


@functools.lru_cache(maxsize=None)
def toolkit() -> str:
    """A folder laid out as the CUDA Toolkit is. It keeps its path, so that nothing is rebuilt without need."""
    rocm = ask_hip_cc("--print-rocm-path")
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "hipshift-python")
    home = cache / ("cuda-" + hashlib.sha256(os.fsencode(f"{SUPPORT}:{rocm}")).hexdigest()[:16])
    if home.exists():
        return str(home)
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as work:
        new = Path(work, "cuda")
        for folder in ("bin", "include"):
            (new / folder).mkdir(parents=True)
        script = f'#!/bin/sh\nexec bash {shlex.quote(str(SUPPORT))}/python-nvcc "$@"\n'
        (new / "bin/nvcc").write_bytes(os.fsencode(script))
        (new / "bin/nvcc").chmod(0o755)
        # `load_inline` includes these two.
        for header in ("cuda.h", "cuda_runtime.h"):
            (new / "include" / header).write_text("#include <hip/hip_runtime.h>\n")
        for folder in ("lib", "lib64"):
            (new / folder).symlink_to(Path(rocm, "lib"))
        try:
            new.rename(home)
        except OSError:
            if not home.exists():  # Otherwise another process was first.
                raise
    return str(home)


def host_flags() -> tuple[list[str], list[str]]:
    """The folders that a host compiler must search first, and its other flags."""
    words = shlex.split(ask_hip_cc("--print-host-flags"))
    return [word[2:] for word in words if word.startswith("-I")], [word for word in words if not word.startswith("-I")]


def rocm_libraries(name: str) -> list[str]:
    """What is linked in the place of a library, which may be one of the toolkit's."""
    if name in ("c10_cuda", "torch_cuda"):
        return [name.replace("cuda", "hip")]
    return [word[2:] for word in ask_hip_cc("--print-translation", "-l" + name).splitlines()[2:]]


def link_flags(words: list[str]) -> list[str]:
    return [new for word in words
            for new in (["-l" + name for name in rocm_libraries(word[2:])] if word.startswith("-l") else [word])]


def adapt(extension: Any) -> None:
    """Adds what the ported sources need to an extension that is about to be built."""
    folders, flags = host_flags()
    extension.include_dirs = folders + list(extension.include_dirs)
    given = extension.extra_compile_args
    if isinstance(given, dict):
        extension.extra_compile_args = {tool: list(own) + ([] if "nvcc" in tool else flags)
                                        for tool, own in given.items()}
    else:
        extension.extra_compile_args = list(given or []) + flags
    extension.libraries = [new for name in extension.libraries for new in rocm_libraries(name)]
    runtime = shlex.split(ask_hip_cc("--print-libraries"))
    # An extension with no GPU code must not come to depend on ROCm.
    extension.extra_link_args = link_flags(list(extension.extra_link_args or [])) + [
        "-Wl,--push-state,--as-needed", *runtime, "-Wl,--pop-state"]


def set_variable(name: str, value: str | None) -> None:
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value


@contextlib.contextmanager
def torch_using_hip_cc() -> Iterator[None]:
    """Has PyTorch compile the sources as they are, with hip-cc. Its own hipify would break what is ported already."""
    builder = torch_builder()
    if not builder.IS_HIP_EXTENSION:
        raise RuntimeError(f"this project is ported to AMD GPUs, but {builder.__file__} is not of a ROCm build of "
                           "PyTorch, or found no ROCm. Install one, set ROCM_PATH, and give pip --no-build-isolation")
    nvcc = os.path.join(toolkit(), "bin", "nvcc")
    in_rocm, is_cuda_file = builder._join_rocm_home, builder._is_cuda_file
    promoted = {(SUPPORT.parent / path).resolve() for path in HIP_SOURCES}
    settings = {"PYTORCH_NVCC": shlex.quote(nvcc), "ROCM_PATH": os.environ.get("ROCM_PATH") or builder.ROCM_HOME,
                "HIP_ARCHITECTURES": os.environ.get("HIP_ARCHITECTURES") or os.environ.get("PYTORCH_ROCM_ARCH", "")}
    replacements = [
        (importlib.import_module("torch.utils.hipify.hipify_python"), "hipify", lambda *_, **__: {}),
        (builder, "_join_rocm_home", lambda *path: nvcc if path == ("bin", "hipcc") else in_rocm(*path)),
        (builder, "_is_cuda_file", lambda path: is_cuda_file(path) or Path(path).resolve() in promoted),
        (builder, "_get_rocm_arch_flags", lambda *_: []),
        (builder, "_get_cuda_arch_flags", lambda *_: []),
    ]
    # It would turn a project's -DWITH_CUDA into -DWITH_HIP.
    if hasattr(builder.BuildExtension, "_hipify_compile_flags"):
        replacements.append((builder.BuildExtension, "_hipify_compile_flags", lambda *_: None))
    with contextlib.ExitStack() as undo:
        for owner, name, new in replacements:
            undo.enter_context(mock.patch.object(owner, name, new))
        for name, value in settings.items():
            undo.callback(set_variable, name, os.environ.get(name))
            set_variable(name, value)
        yield


class Properties:
    """Those of a GPU, with the capability that was ported."""

    major, minor = CAPABILITY

    def __init__(self, real: Any) -> None:
        self.real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)


class CudaBuild:
    """Gives PyTorch's own answers."""

    def __init__(self, script: Path) -> None:
        self.script = script

    def __getattr__(self, name: str) -> Any:
        torch = importlib.import_module("torch")
        if name in ("cuda_version", "hip_version"):
            return getattr(torch.version, name.split("_")[0])
        return getattr(torch.cuda if name.startswith(("get_", "is_")) else torch_builder(), name)

    def load_inline(self, *arguments: Any, **named: Any) -> Any:
        return torch_builder().load_inline(*arguments, **self.with_own_folders(named))

    def with_own_folders(self, named: dict[str, Any]) -> dict[str, Any]:
        """Sources in strings include support headers as a file beside the script would."""
        own = [str(self.script.parent), str(SUPPORT.parent)]
        return {**named, "extra_include_paths": list(named.get("extra_include_paths") or []) + own}

    def in_toolkit(self, text: str, root: str) -> str:
        return text

    def urlretrieve(self, *arguments: Any, **named: Any) -> Any:
        return urllib.request.urlretrieve(*arguments, **named)


class HipBuild(CudaBuild):
    cuda_version = "13.0"
    hip_version = None
    ROCM_HOME = None
    IS_HIP_EXTENSION = False

    @property
    def CUDA_HOME(self) -> str:
        return toolkit()

    def in_toolkit(self, text: str, root: str) -> str:
        return text.replace(root, toolkit())

    def is_available(self) -> bool:
        """The extension is built even on a machine with no GPU."""
        return True

    def get_device_capability(self, device: Any = None) -> tuple[int, int]:
        return CAPABILITY

    def get_device_properties(self, *arguments: Any, **named: Any) -> Properties:
        return Properties(importlib.import_module("torch").cuda.get_device_properties(*arguments, **named))

    def get_arch_list(self) -> list[str]:
        return ["sm_%d%d" % CAPABILITY]

    def urlretrieve(self, url: str, *arguments: Any, **named: Any) -> Any:
        """A ready-made wheel holds NVIDIA's code. Scripts build from source when they find none."""
        if url.endswith(".whl"):
            raise urllib.error.HTTPError(url, 404, "there is no wheel of the port", email.message.Message(), None)
        return super().urlretrieve(url, *arguments, **named)

    def CUDAExtension(self, name: str, sources: Any, *arguments: Any, **named: Any) -> Any:
        # setuptools builds it later, so this holds until the process ends.
        lasting = torch_using_hip_cc()
        lasting.__enter__()
        atexit.register(lasting.__exit__, None, None, None)
        sources = list(sources)
        extension = torch_builder().CUDAExtension(name, sources, *arguments, **named)
        # Under ROCm PyTorch shuffles the sources.
        order = {os.path.relpath(path): place for place, path in enumerate(sources)}
        extension.sources.sort(key=lambda path: order.get(os.path.relpath(path), 0))
        return extension

    def load(self, *arguments: Any, **named: Any) -> Any:
        return self.compile_now("load", arguments, named)

    def load_inline(self, *arguments: Any, **named: Any) -> Any:
        return self.compile_now("load_inline", arguments, named)

    def compile_now(self, function: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        real = getattr(torch_builder(), function)
        named = {**dict(zip(inspect.signature(real).parameters, arguments)), **named}
        if function == "load_inline":
            named = self.with_own_folders(named)

        def given(name: str) -> list[str]:
            return list(named.get(name) or [])

        # One thread must not restore PyTorch while another compiles. The lock is shared with other ports.
        with vars(torch_builder()).setdefault("_hipshift_lock", threading.RLock()), torch_using_hip_cc():
            folders, flags = host_flags()
            # PyTorch pastes these flags into a command line for the shell.
            named["extra_cflags"] = ["-DHIPSHIFT_HOST_FLAGS_BEGIN", *given("extra_cflags"), *map(shlex.quote, flags),
                                     "-DHIPSHIFT_HOST_FLAGS_END"]
            named["extra_include_paths"] = [*folders, *given("extra_include_paths"), os.path.join(toolkit(), "include")]
            # The compile must be done again for another GPU, so its command line names the GPU.
            named["extra_cuda_cflags"] = [*given("extra_cuda_cflags"),
                                          "--offload-arch=" + ask_hip_cc("--print-architectures")]
            linked = link_flags(shlex.split(" ".join(given("extra_ldflags"))))
            named["extra_ldflags"] = [*map(shlex.quote, linked), ask_hip_cc("--print-libraries")]
            return real(**named)


def prepare_setuptools(builds_for_hip: bool) -> None:
    """Makes every extension that this process builds a HIP one, and the support folder a part of the sources."""
    if getattr(importlib.import_module("setuptools"), "_hipshift_prepared", False):
        return
    setattr(importlib.import_module("setuptools"), "_hipshift_prepared", True)
    if importlib.util.find_spec("setuptools.discovery"):
        finder = importlib.import_module("setuptools.discovery").FlatLayoutPackageFinder
        finder.DEFAULT_EXCLUDE += (SUPPORT.name, SUPPORT.name + ".*")

    manifest = importlib.import_module("setuptools.command.egg_info").manifest_maker
    add_defaults = manifest.add_defaults

    def add_support(command: Any) -> None:
        add_defaults(command)
        if SUPPORT.parent == Path.cwd().resolve():
            command.filelist.graft(SUPPORT.name)

    manifest.add_defaults = add_support
    build_ext = importlib.import_module("distutils.command.build_ext").build_ext
    build_extension = build_ext.build_extension

    def build_adapted(command: Any, extension: Any) -> Any:
        adapt(extension)
        return build_extension(command, extension)

    if builds_for_hip:
        build_ext.build_extension = build_adapted


def start(script: str, setup: bool = False, finds_nvcc: bool = False) -> CudaBuild:
    """`finds_nvcc` is for a script that looks for the toolkit in its environment."""
    wants_hip = (not HIP_SWITCH or os.environ.get(HIP_SWITCH, "").lower() in ("1", "on", "yes", "true")
                 or (USES_TORCH and torch_is_for_rocm()))
    if setup:
        prepare_setuptools(wants_hip)
    if not wants_hip:
        return CudaBuild(Path(script).resolve())
    if finds_nvcc:
        os.environ.update(dict.fromkeys(TOOLKIT_VARIABLES, toolkit()))
        if shutil.which("nvcc") != os.path.join(toolkit(), "bin", "nvcc"):
            os.environ["PATH"] = os.path.join(toolkit(), "bin") + os.pathsep + os.environ.get("PATH", os.defpath)
    return HipBuild(Path(script).resolve())
