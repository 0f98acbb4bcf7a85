"""Writes a mock of PyTorch into a folder: mock_torch.py FOLDER cpu|rocm|renamed.

It has the headers and the parts of cpp_extension that ports rely on. A `renamed` build is for ROCm, and has HIP's
names for its classes and macros, as older releases do.
"""

import sys
from pathlib import Path

CUDA_HEADERS = {
    "CUDAException.h": "#include <cuda_runtime_api.h>\n#include <cstdlib>\n"
                       "#define C10_CUDA_CHECK(call) ((call) == cudaSuccess ? void() : std::abort())\n",
    "CUDAStream.h": "#include <c10/macros/Macros.h>\n#include <c10/cuda/CUDAException.h>\n"
                    "namespace c10::cuda {\nstruct CUDAStream { operator cudaStream_t() const { return {}; } };\n"
                    "inline CUDAStream getCurrentCUDAStream() { return {}; }\n}\n",
}
MACROS = """namespace c10 { struct DataPtr; namespace cuda {} namespace hip {} }
namespace at::cuda { using namespace c10::cuda; using namespace c10::hip; inline int warp_size() { return 64; } }
#define C10_WARP_SIZE 64
"""
PRETENDERS = """#include <c10/hip/HIPStream.h>
namespace c10::hip {
struct HIPStreamMasqueradingAsCUDA : HIPStream {};
struct HIPGuardMasqueradingAsCUDA; struct HIPMultiStreamGuardMasqueradingAsCUDA;
struct HIPStreamGuardMasqueradingAsCUDA;
struct OptionalHIPGuardMasqueradingAsCUDA; struct OptionalHIPStreamGuardMasqueradingAsCUDA;
inline HIPStreamMasqueradingAsCUDA getCurrentHIPStreamMasqueradingAsCUDA() { return {}; }
HIPStreamMasqueradingAsCUDA getDefaultHIPStreamMasqueradingAsCUDA(), getStreamFromPoolMasqueradingAsCUDA(),
    getStreamFromExternalMasqueradingAsCUDA();
void setCurrentHIPStreamMasqueradingAsCUDA(HIPStreamMasqueradingAsCUDA);
namespace HIPCachingAllocator {}
namespace HIPCachingAllocatorMasqueradingAsCUDA {
void get(), recordStreamMasqueradingAsCUDA(const DataPtr &, HIPStreamMasqueradingAsCUDA);
}
}
"""


def files_of(build: str) -> dict[str, str]:
    files = {
        "__init__.py": "from . import cuda, version\n",
        "version.py": f"cuda = None\nhip = {None if build == 'cpu' else '7.0'!r}\n",
        "cuda.py": "def is_available():\n    return False\n\n\ndef get_device_capability():\n    return 9, 0\n",
        "utils/__init__.py": "",
        "utils/cpp_extension.py": Path(__file__).with_name("cpp_extension.py").read_text(),
        "utils/hipify/__init__.py": "",
        "utils/hipify/hipify_python.py": "def hipify(**_):\n    raise AssertionError('hipify ran over a port')\n",
        "include/c10/macros/Macros.h": MACROS,
        "include/torch/types.h": "#include <c10/macros/Macros.h>\n",
        "include/torch/extension.h": "#include <torch/types.h>\n",
    }
    renames = {"c10/cuda/CUDA": "c10/hip/HIP", "cuda_runtime": "hip/hip_runtime", "cudaS": "hipS"}
    if build == "renamed":
        renames.update({"CUDA": "HIP", "c10::cuda": "c10::hip"})
        for name in ("Stream", "GuardImpl", "CachingAllocator"):
            files[f"include/ATen/hip/impl/HIP{name}MasqueradingAsCUDA.h"] = (
                PRETENDERS if name == "Stream" else "#include <ATen/hip/impl/HIPStreamMasqueradingAsCUDA.h>\n")
    for name, text in CUDA_HEADERS.items():
        files[f"include/c10/cuda/{name}"] = text
        for old, new in renames.items():
            text = text.replace(old, new)
        if build != "cpu":
            files[f"include/c10/hip/{name.replace('CUDA', 'HIP')}"] = text
    return files


if __name__ == "__main__":
    for relative, content in files_of(sys.argv[2]).items():
        path = Path(sys.argv[1], "torch", relative)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("#pragma once\n" * relative.endswith(".h") + content)
