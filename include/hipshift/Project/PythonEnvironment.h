// Finds PyTorch's and Python's headers in the active environment, by looking at its folders.
// No Python is run.

#ifndef HIPSHIFT_PROJECT_PYTHONENVIRONMENT_H
#define HIPSHIFT_PROJECT_PYTHONENVIRONMENT_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace hipshift {

struct Project;

/// A ROCm build of PyTorch defines this for every source of an extension.
constexpr llvm::StringLiteral TorchRocmMacro = "USE_ROCM";

/// Is this, as an include spells it, one of PyTorch's headers?
bool isTorchHeader(llvm::StringRef Name);
bool usesTorch(const Project &Code);

/// The include folders of PyTorch or LibTorch, of whichever build. The first holds `c10`.
const std::vector<std::string> &findTorchHeaders();
/// The C++ with which that PyTorch compiles extensions, as after `-std=`.
std::string torchStandard();
/// The folder of Python.h.
std::optional<std::string> findPythonHeaders();
/// Those of an installed package, such as numpy or pybind11.
std::optional<std::string> findPackageHeaders(llvm::StringRef Package);
/// Is this one of PyTorch's or Python's include folders, wherever they are installed?
bool holdsPythonHeaders(llvm::StringRef Folder);

} // namespace hipshift

#endif
