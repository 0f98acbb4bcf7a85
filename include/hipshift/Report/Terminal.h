// What a person reads while hipshift runs: diagnostics, and a line of progress.

#ifndef HIPSHIFT_REPORT_TERMINAL_H
#define HIPSHIFT_REPORT_TERMINAL_H

#include "hipshift/Core/Diagnostic.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace hipshift {

struct TerminalStyle {
  bool Colour = false;
  /// Show every diagnostic in full, also when it repeats a cause.
  bool Verbose = false;
};

enum class Ink : uint8_t { Bold, Red, Magenta, Green, Cyan };

std::string painted(const llvm::Twine &Text, Ink Colour, TerminalStyle Style);
/// Text without the control characters by which a file could steer the terminal.
std::string printable(llvm::StringRef Text);
/// Such as `1 file` and `2 files`.
std::string counted(size_t Count, llvm::StringRef Noun);
/// A command that a POSIX shell splits into these words.
std::string shellCommand(llvm::ArrayRef<std::string> Words);

/// Finds lines in the files of a set, without reading a file more than once.
class LineIndex {
public:
  explicit LineIndex(const FileSet &Files) : Files(Files), Starts(Files.size()) {}
  LineColumn find(FileId File, uint32_t Offset);
  /// The line that holds a place, without its line end.
  llvm::StringRef lineOf(Span Where);
  /// `path:line:column`.
  std::string describe(Span Where);

private:
  const FileSet &Files;
  std::vector<std::vector<uint32_t>> Starts;
};

/// Diagnostics with one severity, rule and message.
using Cause = std::vector<const Diagnostic *>;
/// In the order of their first places.
std::vector<Cause> groupByCause(llvm::ArrayRef<Diagnostic> Diagnostics);

/// Shows each cause once, with its source line and a count. Its other places get one short line
/// each: all of them if it is an error, and the first few if it is a warning.
void printDiagnostics(llvm::raw_ostream &Out, const FileSet &Files,
                      llvm::ArrayRef<Diagnostic> Diagnostics, TerminalStyle Style);

/// Redraws the line of progress, and clears it when Done reaches Total.
void printProgress(llvm::raw_ostream &Out, llvm::StringRef Stage, size_t Done, size_t Total);

} // namespace hipshift

#endif
