"""Runs Clang on text held in memory, as CUDA or as HIP, and remembers results between runs."""

import hashlib
import os
import pickle
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from clang import cindex  # type: ignore[import]

ROOT = Path(__file__).resolve().parents[2]
MAIN_FILE = "unit.cu"
T = TypeVar("T")


class TableError(Exception):
    """A fault in the input, with a message that names the file and the cause."""


@dataclass(frozen=True)
class Sdk:
    """An installed CUDA Toolkit or ROCm, and the flags that parse its headers."""

    include: Path
    version: tuple[int, int]
    flags: tuple[str, ...]

    def has(self, header: str) -> bool:
        return (self.include / header).exists()


def _macro_number(header: Path, name: str) -> int:
    if not header.is_file():
        raise TableError(f"{header}: no such file")
    found = re.search(rf"#define {name} +(\d+)", header.read_text(errors="replace"))
    if not found:
        raise TableError(f"{header}: does not define {name}")
    return int(found[1])


def cuda_toolkit(path: Path) -> Sdk:
    """The toolkit at path. Clang's own CUDA wrapper is left out: it needs a whole toolkit, and adds names."""
    include = path.resolve() / "include"
    number = _macro_number(include / "cuda.h", "CUDA_VERSION")
    flags = ("-xcuda", "--cuda-host-only", "-nocudainc", "-nocudalib", "-std=c++17", "-w", f"-I{include}",
             f"-I{include}/cccl", "-D__CUDACC__", "-D__CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__")
    return Sdk(include, (number // 1000, number % 1000 // 10), flags)


def rocm(path: Path) -> Sdk:
    include = path.resolve() / "include"
    major, minor = (_macro_number(include / "hip/hip_version.h", f"HIP_VERSION_{part}") for part in ("MAJOR", "MINOR"))
    flags = ["-xhip", "--cuda-host-only", "-nogpulib", "--offload-arch=gfx90a", "-std=c++17", f"--rocm-path={path}",
             f"--hip-version={major}.{minor}.0", f"-isystem{include}", "-D__HIP_PLATFORM_AMD__"]
    if major < 7:
        flags.append("-D__AMDGCN_WAVEFRONT_SIZE=64")
    return Sdk(include, (major, minor), tuple(flags))


def parse(source: str, flags: Iterable[str], macros: bool = False, bodies: bool = True) -> Any:
    options = cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD if macros else 0
    options |= 0 if bodies else cindex.TranslationUnit.PARSE_SKIP_FUNCTION_BODIES
    arguments = [*flags, "-ferror-limit=0", "-fno-spell-checking"]
    return cindex.Index.create().parse(MAIN_FILE, arguments, [(MAIN_FILE, source)], options)


def cached(key: object, compute: Callable[[], T]) -> T:
    """What compute gave the last time that it ran under this key, which must cover all that it reads."""
    folder = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "hipshift-tables"
    entry = folder / hashlib.sha256(repr(key).encode()).hexdigest()
    if entry.exists():
        result: T = pickle.loads(entry.read_bytes())
        return result
    result = compute()
    folder.mkdir(parents=True, exist_ok=True)
    partial = entry.with_suffix(f".{os.getpid()}")
    partial.write_bytes(pickle.dumps(result))
    partial.replace(entry)
    return result


def stamp(files: Iterable[Path]) -> list[tuple[str, int]]:
    """A part of a cache key that changes when one of the files does."""
    return [(str(file), file.stat().st_mtime_ns) for file in sorted(files)]
