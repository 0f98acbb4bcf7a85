// Decides whether two ways of compiling one file can differ, so that each way is checked once.

#ifndef HIPSHIFT_PROJECT_VARIANTS_H
#define HIPSHIFT_PROJECT_VARIANTS_H

#include "hipshift/Project/Project.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

namespace hipshift {

class VariantMerger {
public:
  VariantMerger(const Mappings &Tables, const Project &Code) : Tables(Tables), Code(Code) {}

  /// Ways holds one file under each of its flags, with the includes followed, the built ones first.
  ProjectUnit merge(std::vector<ProjectUnit> Ways);

private:
  bool isSame(const ProjectUnit &Known, const ProjectUnit &New);
  bool includesForeignHeaders(const ProjectUnit &Way) const;
  bool mayRead(const ProjectUnit &Way, llvm::StringRef Macro);
  /// The files that name a macro, or that could paste its name together.
  const llvm::DenseSet<FileId> &readersOf(llvm::StringRef Macro);

  const Mappings &Tables;
  const Project &Code;
  llvm::StringMap<llvm::DenseSet<FileId>> Readers;
};

} // namespace hipshift

#endif
