// What a rule or a build editor produces: changes, diagnostics, new files and compiler flags.

#ifndef HIPSHIFT_CORE_FINDINGS_H
#define HIPSHIFT_CORE_FINDINGS_H

#include "hipshift/Core/Diagnostic.h"
#include "hipshift/Core/Edit.h"
#include <map>
#include <set>

namespace hipshift {

/// The folder of a port that holds its support headers and shared build logic.
constexpr llvm::StringLiteral SupportFolder = "hipshift";

struct GeneratedFile {
  std::string Text;
  bool Executable = false;
};

struct Findings {
  std::vector<Change> Changes;
  std::vector<Diagnostic> Diagnostics;
  std::map<std::string, GeneratedFile> NewFiles; ///< By path in the port.
  /// Flags for the HIP compiler, and for host compilers on files that use HIP's headers.
  std::set<std::string> HipFlags;
  std::set<std::string> HostFlags;

  /// The references that these return last until the next call.
  Change &change(Rule Id, ChangeKind Kind, llvm::ArrayRef<Edit> Edits) {
    return Changes.emplace_back(Change{Id, Kind, {Edits.begin(), Edits.end()}, {}});
  }
  Diagnostic &error(Rule Id, Span Where, const llvm::Twine &Message) {
    return Diagnostics.emplace_back(Diagnostic::error(Id, Where, Message));
  }
  Diagnostic &warning(Rule Id, Span Where, const llvm::Twine &Message) {
    return Diagnostics.emplace_back(Diagnostic::warning(Id, Where, Message));
  }
};

} // namespace hipshift

#endif
