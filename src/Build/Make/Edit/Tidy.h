// Takes out of Makefiles what the edits of their words leave with no purpose.

#ifndef HIPSHIFT_BUILD_MAKE_TIDY_H
#define HIPSHIFT_BUILD_MAKE_TIDY_H

#include "Family.h"

namespace hipshift::make {

class Tidy {
public:
  /// Afterwards no two of the edits overlap. Under KeepCuda, a statement that only the CUDA build
  /// needs stays as it is, as those in CudaOnly did.
  Tidy(const Family &Group, bool KeepCuda, const std::set<const Statement *> &CudaOnly,
       TextChanges &Changes);

  /// Is this mention of a variable edited away?
  bool isGone(llvm::StringRef Mention, llvm::StringRef Name) const;

private:
  void takeOutermost(std::vector<TextEdit> All);
  std::string edited(llvm::StringRef Text) const;
  void dropEditsInside(llvm::StringRef Text);
  void unrollLoops(const Site &Each);
  void removeEmptyAddition(const Site &Each);
  bool removeUnusedVariables();
  bool isRemoved(llvm::StringRef Part) const;
  void remove(const Statement &Unused);

  const Family &Group;
  bool KeepCuda;
  std::multimap<const char *, TextEdit> Edits;     ///< By their starts.
  std::map<const char *, llvm::StringRef> Removed; ///< The texts of statements, likewise.
};

} // namespace hipshift::make

#endif
