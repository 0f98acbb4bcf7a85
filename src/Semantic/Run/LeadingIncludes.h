// Lists the headers that a unit finishes reading before its first line of code.
//
// If a.cu starts by including a.h, which starts by including b.h, they are b.h and then a.h. To
// include those first changes nothing, as long as each has a guard, and units whose lists start
// alike can share the parse of that much. This only reads the text. Session finds out whether the
// guards hold.

#ifndef HIPSHIFT_SEMANTIC_LEADINGINCLUDES_H
#define HIPSHIFT_SEMANTIC_LEADINGINCLUDES_H

#include "Overlay.h"
#include "Toolchain.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace hipshift {

struct LeadingInclude {
  std::string Operand; ///< For an `#include` line, with its quotes or angle brackets.
  /// For a header of the project's: its path, and the macro that it defines before its includes.
  std::string Path;
  std::string Guard;
  /// The entries from this index up to its own are what it includes itself.
  size_t FirstInside = 0;
  bool IsStandard = false; ///< To include it twice does no harm, even if it has no guard.
};

/// For one draft. It reads each file once.
class LeadingIncludes {
public:
  LeadingIncludes(const Toolchain &Tools, const Draft &Text)
      : Tools(Tools), Text(Text), Files(Text) {}

  /// Leaves out the system's headers that are Precompiled, as including them does nothing.
  std::vector<LeadingInclude> of(const ParseJob &Job, const llvm::StringSet<> &Precompiled);

private:
  struct Opening {
    std::string Guard;
    std::vector<std::string> Operands;
  };
  struct Walk;

  const Opening &openingOf(const std::string &Path);
  const Observation &look(const std::string &Path);
  /// The folder of the project's flags, or the inferred one, in which Clang finds a header.
  std::optional<llvm::StringRef> search(llvm::StringRef Name, const ParseJob &Job);
  bool holds(llvm::StringRef Folder, llvm::StringRef Name);
  void follow(const std::string &Path, Walk &Unit);

  const Toolchain &Tools;
  const Draft &Text;
  Overlay Files;
  llvm::StringMap<Opening> Openings;
  llvm::StringMap<Observation> Looked;
};

} // namespace hipshift

#endif
