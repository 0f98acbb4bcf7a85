"""The test suite's settings. docs/contributing.md lists the substitutions and features."""

import importlib.util
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

find_toolkit = runpy.run_path(os.path.join(config.source_root, "tools/cuda_toolkit.py"))["find_toolkit"]

config.name = "hipshift"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".test", ".cu"]
config.excludes = ["Inputs"]
config.recursiveExpansionLimit = 4
config.test_source_root = os.path.join(config.source_root, "test")
config.test_exec_root = os.path.join(config.build_root, "test")

rocm = Path(os.environ.get("ROCM_PATH", config.rocm_path))
compiler = os.environ.get("HIPCXX", str(rocm / "llvm/bin/clang++"))
environment = config.environment
inherited = ("HOME", "LD_AUDIT", "HIPSHIFT_SARIF_SCHEMA")
environment.update({name: os.environ[name] for name in inherited if name in os.environ})
environment.update(
    ROCM_PATH=str(rocm), HIP_PATH=str(rocm), HIP_PLATFORM="amd", HIPCXX=compiler, CMAKE_PREFIX_PATH=str(rocm),
    HIP_DEVICE_LIB_PATH=str(rocm / "amdgcn/bitcode"), XDG_CACHE_HOME=os.path.join(config.test_exec_root, "cache"),
    RC_PARAMS="seed=1", PATH=os.pathsep.join([environment["PATH"], config.llvm_tools, str(rocm / "bin")]))

architecture = os.environ.get("HIPSHIFT_TEST_ARCH", "gfx90a")
hipcc = f"{compiler} -x hip --offload-arch={architecture} --rocm-path={rocm} -isystem {rocm}/include"


def default_flags():
    """The flags that a ported build gives every HIP compile."""
    lines = Path(config.source_root, "mappings/build/default-flags.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in lines if line.startswith("-")]
    return " ".join(("-Xarch_device " if side == "device" else "") + flag for flag, side, _ in rows)


config.substitutions += [
    # The parts of the test's own file become a project in %t/in, and are ported to %t/out.
    ("%split-and-port", "rm -rf %t && split-file %s %t/in && cd %t && %reported port in -o out"),
    ("%reported", "%root/test/driver/Inputs/reported %t/log %hipshift"),
    ("%applies", "%python %root/test/rules/Inputs/applies.py %hipshift"),
    ("%no-diagnostics", "not grep -E ' (error|warning): ' %t/log"),
    ("%compile", "cd %t/out && %hipcc %defaults -O1 -idirafter . -Wno-unused-value -Wno-unused-result "
                 "-o app %hiplibs"),
    ("%mock-torch", "%python -B %root/test/python/Inputs/mock_torch.py"),
    ("%defaults", default_flags()),
    ("%hipshift", os.path.join(config.build_root, "bin/hipshift")),
    ("%hipcc", hipcc),
    ("%hiplibs", f"-L{rocm}/lib -Wl,-rpath,{rocm}/lib"),
    ("%hostcxx", f"g++ -D__HIP_PLATFORM_AMD__ -isystem {rocm}/include"),
    ("%hostcc", f"gcc -D__HIP_PLATFORM_AMD__ -isystem {rocm}/include"),
    ("%support", " ".join(f"-I{group}" for group in sorted(Path(config.source_root, "support").iterdir()))),
    ("%arch", architecture),
    ("%rocm", str(rocm)),
    ("%root", config.source_root),
    ("%build", config.build_root),
    ("%python", sys.executable),
    ("%exits", os.path.join(config.test_source_root, "driver/Inputs/exits")),
    ("%unprivileged", os.path.join(config.test_source_root, "driver/Inputs/unprivileged")),
    ("%unit", os.path.join(config.test_exec_root, "unit")),
]


def runtime_has_device():
    """Builds and runs a program that asks the HIP runtime for a GPU."""
    probe = os.path.join(config.test_exec_root, "has-device")
    source = "#include <hip/hip_runtime_api.h>\nint main() { int n = 0; return hipGetDeviceCount(&n) || !n; }"
    build = ["cc", "-xc", "-", "-D__HIP_PLATFORM_AMD__", f"-I{rocm}/include", f"-L{rocm}/lib",
             f"-Wl,-rpath,{rocm}/lib", "-lamdhip64", "-o", probe]
    return all(subprocess.run(command, input=source, text=True, env=environment, capture_output=True).returncode == 0
               for command in (build, [probe]))


release = re.search(r"HIP_VERSION_MAJOR (\d+)", (rocm / "include/hip/hip_version.h").read_text())
config.available_features.add(f"rocm-{release.group(1)}")
if toolkit := find_toolkit():
    config.available_features.add("cuda-toolkit")
    config.substitutions.append(("%cuda", str(toolkit)))
programs = ("autoconf", "automake", "chromium", "gfortran", "libtoolize", "meson", "zsh")
config.available_features.update(program for program in programs if shutil.which(program))
if torch_python := os.environ.get("HIPSHIFT_TEST_TORCH"):
    config.available_features.add("rocm-torch")
    config.substitutions.append(("%torch-python", torch_python))
    environment.update({name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ})
if importlib.util.find_spec("sarif_om"):
    config.available_features.add("sarif-om")
simulator = Path(config.build_root, "lib/hipshift/simulator/redirect.so")
if simulator.exists():
    config.available_features.add("simulator")
if runtime_has_device():
    config.available_features.add("hip-run")
elif simulator.exists():
    # With no log to write to, the simulator ends a program at its first finding, and so fails the test.
    environment["LD_AUDIT"] = str(simulator)
    config.available_features.add("hip-run")
else:
    lit_config.note("there is no GPU and no simulator, so the tests that run ported programs are skipped")
