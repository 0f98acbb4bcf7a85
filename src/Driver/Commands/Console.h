// What the commands say to the user while they run.

#ifndef HIPSHIFT_DRIVER_COMMANDS_CONSOLE_H
#define HIPSHIFT_DRIVER_COMMANDS_CONSOLE_H

#include "Driver/Commands/Options/Request.h"
#include "hipshift/Report/Terminal.h"
#include <functional>

namespace hipshift {

/// Standard error. Each call is one write, so that runs side by side do not mix their lines.
class Console {
public:
  explicit Console(const Request &Asked);

  TerminalStyle style() const { return Style; }
  bool isTerminal() const { return IsTerminal; }
  void report(const FileSet &Files, llvm::ArrayRef<Diagnostic> Diagnostics) const;
  /// Prints whole lines, unless the user asked for quiet.
  void tell(const llvm::Twine &Lines) const;
  /// Draws only on a terminal.
  void progress(llvm::StringRef Stage, size_t Done, size_t Total) const;
  /// Draws that too. A log gets a line now and then, once the work has proved long.
  std::function<void(llvm::StringRef Stage, size_t Done, size_t Total)> progressMeter() const;

private:
  TerminalStyle Style;
  bool Quiet;
  bool Silent;
  bool IsTerminal;
};

} // namespace hipshift

#endif
