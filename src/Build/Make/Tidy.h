// Takes out of Makefiles what the edits of their words leave with no purpose.

#ifndef HIPSHIFT_BUILD_MAKE_TIDY_H
#define HIPSHIFT_BUILD_MAKE_TIDY_H

#include "Family.h"

namespace hipshift::make {

class Tidy {
public:
  /// Afterwards no two of the edits overlap. Under KeepCuda, a statement that only the CUDA build
  /// needs stays as it is, as those in CudaOnly did.
  Tidy(const Family &Group, bool KeepCuda, std::set<const Statement *> CudaOnly,
       TextChanges &Changes);

  /// Is this mention of a variable edited away?
  bool isGone(llvm::StringRef Mention, llvm::StringRef Name) const;

private:
  std::string edited(llvm::StringRef Text) const;
  void replace(llvm::StringRef Old, std::string New);
  void dropNestedEdits();
  void unrollLoops(const Site &Each);
  void removeEmptyAddition(const Site &Each);
  bool removeUnusedVariable();
  void remove(const Statement &Unused);

  const Family &Group;
  bool KeepCuda;
  TextChanges &Changes;
  std::set<const Statement *> Removed;
};

} // namespace hipshift::make

#endif
