// The Python files of a tree, parsed when they are first asked for.

#ifndef HIPSHIFT_BUILD_PYTHON_MODULES_H
#define HIPSHIFT_BUILD_PYTHON_MODULES_H

#include "Syntax/Syntax.h"
#include "hipshift/Core/File.h"
#include <map>

namespace hipshift::python {

constexpr llvm::StringLiteral TorchBuilder = "torch.utils.cpp_extension";
/// The module in a package that carries the port's support files to wherever it is installed.
constexpr llvm::StringLiteral CarrierName = "_hipshift.py";

class Modules {
public:
  explicit Modules(const FileSet &Files) : Files(Files) {}

  const FileSet &files() const { return Files; }
  const Tree &treeOf(const File &Script);
  /// The file that an import of this name, which may start with dots, finds from another.
  const File *find(llvm::StringRef Name, const File &From) const;

private:
  const FileSet &Files;
  std::map<FileId, Tree> Trees;
};

/// A row of mappings/build/python-names.tsv.
struct HelperName {
  llvm::StringRef Name;
  llvm::StringRef Member;
  bool OnlyInSetup = false;
};

const std::vector<HelperName> &helperNames();

bool isPython(const File &Candidate);
/// Is it `setup.py`, or a script of another name that calls `setup()`?
bool isSetupScript(const File &Candidate);
Span placeOf(const File &In, llvm::StringRef Part);

} // namespace hipshift::python

#endif
