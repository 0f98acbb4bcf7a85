// What hipshift tells the user about their code.
//
// An error is manual work, and its message says what to do. A warning is ported but worth a look.
// Places are in the original files.

#ifndef HIPSHIFT_CORE_DIAGNOSTIC_H
#define HIPSHIFT_CORE_DIAGNOSTIC_H

#include "hipshift/Core/File.h"
#include "hipshift/Core/Rule.h"
#include "llvm/ADT/Twine.h"
#include <string>
#include <vector>

namespace hipshift {

enum class Severity : uint8_t {
  Warning,
  Error,
  Failure, ///< hipshift could not read or handle a file. Shown as an error; the exit code is 1.
};

struct Note {
  Span Where;
  std::string Message;
};

struct Diagnostic {
  Severity Level = Severity::Error;
  Rule Id{};
  Span Where;
  /// Names the file when Where is not valid. Empty for the project as a whole.
  std::string Path;
  std::string Message;
  std::vector<Note> Notes;

  static Diagnostic error(Rule Id, Span Where, const llvm::Twine &Message) {
    return {Severity::Error, Id, Where, {}, Message.str(), {}};
  }
  static Diagnostic warning(Rule Id, Span Where, const llvm::Twine &Message) {
    return {Severity::Warning, Id, Where, {}, Message.str(), {}};
  }
  /// A diagnostic about a file as a whole, which need not be in the file set.
  static Diagnostic about(Severity Level, Rule Id, llvm::StringRef Path,
                          const llvm::Twine &Message) {
    return {Level, Id, {}, Path.str(), Message.str(), {}};
  }

  Diagnostic &note(Span At, const llvm::Twine &Text) {
    Notes.push_back({At, Text.str()});
    return *this;
  }
};

/// Sorts by place and takes out repeats.
void sortDiagnostics(std::vector<Diagnostic> &Diagnostics);

} // namespace hipshift

#endif
