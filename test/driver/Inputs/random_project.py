"""Usage: random_project.py SEED COUNT FOLDER. Writes COUNT files of CUDA to cuda/, and as many without it to plain/."""

import random
import sys
from pathlib import Path

# Each piece is valid by itself, once @ is a fresh number.
PLAIN = [
    "int plain@(int x) { return x << 2 >> 1; }",
    "// cudaMalloc(&p, 4); k<<<1, 1>>>(); caf\xe9",
    "/* #include <cuda_runtime.h>\n   __shfl_sync */",
    'const char *text@ = "cudaFree(\\"__global__\\")";',
    'const char *raw@ = R"x(cudaMemcpy ")" \n#include <cuda.h>\n)x";',
    "struct Own@ { int cudaDevice; int warpSize; };",
    "int barracuda@, cudaish@, my_cudaMalloc@;",
    "#define SPLIT@(a) \\\n  ((a) + 1'000)",
    "#if 0\nit's not code\n#endif",
    "#include <stddef.h>",
    "\t \f",
]
CUDA = [
    "#include <cuda_runtime.h>",
    "#include <cuda.h>\nCUresult load@(CUdeviceptr *p) { return cuMemAlloc(p, 4); }",
    "cudaError_t release@(void *p) { return cudaFree(p); }",
    "#define SYNC@() \\\n  cudaDeviceSynchronize()",
    "__global__ void k@(int *p) { p[threadIdx.x] = 1; }\nvoid start@(int *p) { k@<<<1, 32>>>(p); }",
    "__global__ void __launch_bounds__(64, 2) bounded@() {}",
    "__device__ int lane@(int x) { return __shfl_xor_sync(0xffffffff, x, warpSize / 2); }",
    "__constant__ int table@[4];\nvoid fill@(int *p) { cudaMemcpyToSymbol(table@, p, 16); }",
    "__device__ int arch@() {\n#if __CUDA_ARCH__ >= 700\n  return 1;\n#else\n  return 0;\n#endif\n}",
    "#ifdef __CUDACC__\n#define BOTH@ __host__ __device__\n#endif",
    "#ifdef NEVER\nvoid other@() { cudaDeviceReset(); }\n#endif",
    "int lanes@(const cudaDeviceProp &p) { return p.warpSize; }",
    "void event@(cudaEvent_t *e) { cudaEventCreate(e, cudaEventDisableTiming); }",
    '__device__ unsigned id@() { unsigned r; asm("mov.u32 %0, %%laneid;" : "=r"(r)); return r; }',
]


def write(path: Path, pieces: list[str], dice: random.Random) -> None:
    text = "\n".join(piece.replace("@", f"_{path.stem}_{index}") for index, piece in enumerate(pieces))
    text = (text + dice.choice(["\n", "\n\n", ""])).replace("\n", dice.choice(["\n", "\r\n"]))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(dice.choice([b"", b"\xef\xbb\xbf"]) + text.encode("latin-1"))


def main() -> None:
    dice, folder = random.Random(int(sys.argv[1])), Path(sys.argv[3])
    for number in range(int(sys.argv[2])):
        write(folder / "plain" / f"p{number}{dice.choice(['.cpp', '.h', '.cc', '.txt'])}",
              dice.choices(PLAIN, k=dice.randrange(8)), dice)
        write(folder / "cuda" / f"c{number}.cu", dice.choices(PLAIN + 2 * CUDA, k=dice.randrange(4, 14)), dice)


if __name__ == "__main__":
    main()
