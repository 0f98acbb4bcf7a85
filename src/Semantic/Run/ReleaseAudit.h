// Decides, during a parse with the newest ROCm, whether an older one could see the unit otherwise.
//
// It cannot if every declaration and macro of ROCm's that the project's code uses is spelled the
// same in the older headers, and no name of the project's meets one that only they bring in. A
// wrong "may differ" costs one more parse and nothing else, so every doubt counts as that.

#ifndef HIPSHIFT_SEMANTIC_RELEASEAUDIT_H
#define HIPSHIFT_SEMANTIC_RELEASEAUDIT_H

#include "ReleaseGap.h"
#include "Semantic/Collect/CollectContext.h"
#include "clang/Lex/PPCallbacks.h"

namespace hipshift {

class ReleaseAudit {
public:
  /// The older headers are read through Files, so that the cache knows of them.
  ReleaseAudit(CollectContext &Unit, Overlay &Files, llvm::ArrayRef<ReleaseGap> Gaps)
      : Unit(Unit), Files(Files), Gaps(Gaps) {}

  std::unique_ptr<clang::PPCallbacks> watchPreprocessor();
  void checkAst();
  bool mayDiffer() const { return Differs; }

private:
  class Listener;
  class References;

  std::string headerAt(clang::SourceLocation Where) const;
  bool isRocms(llvm::StringRef Header) const {
    return Header.starts_with(Gaps.front().NewerFolder);
  }
  /// The tokens of the older release's header of that name. Empty if it has none.
  llvm::StringRef olderTokens(const ReleaseGap &Gap, llvm::StringRef Header);
  void include(const std::string &Header);
  void checkWords(llvm::StringRef Text);
  void checkOwnName(llvm::StringRef Name);
  /// The project's code relies on this text of a header.
  void use(clang::SourceRange Text);

  CollectContext &Unit;
  Overlay &Files;
  llvm::ArrayRef<ReleaseGap> Gaps;
  llvm::StringMap<std::string> OlderTokens;
  std::set<std::string> Included; ///< By the project's own includes, however indirectly.
  std::set<std::string> Used;     ///< Headers that are not ROCm's.
  bool Differs = false;
};

} // namespace hipshift

#endif
