// Reads the simulator's log while it grows, and turns its findings into diagnostics at places in
// the sources. hipshift/Simulator/Channel.h has the format.

#ifndef HIPSHIFT_DRIVER_COMMANDS_RUN_SIMULATORLOG_H
#define HIPSHIFT_DRIVER_COMMANDS_RUN_SIMULATORLOG_H

#include "Driver/Commands/Console.h"
#include "hipshift/Core/Port.h"
#include "llvm/Support/JSON.h"
#include <chrono>
#include <set>

namespace hipshift {

class SimulatorLog {
public:
  /// Sources inside Root are named from there. Findings of the Allowed rules are dropped.
  SimulatorLog(std::string Path, const std::string &Root, std::set<Rule> Allowed,
               const Console &Screen);

  /// Shows what has been added since the last call.
  llvm::Error showNews();
  void clearProgress();
  /// The diagnostics so far, and their files.
  const Port &found() const { return Found; }

private:
  llvm::Error readEntry(llvm::StringRef Line);
  llvm::Error addFinding(int64_t Number, const llvm::json::Array &Remarks);
  void showProgress(const llvm::json::Object &Entry);
  /// Not valid if the remark has no place, or if its file cannot be read.
  Span findPlace(const llvm::json::Object &Remark);

  std::string Path;
  std::set<Rule> Allowed;
  const Console &Screen;
  size_t BytesRead = 0;
  Port Found;
  /// Many programs, and many copies of one line of code, find the same fault.
  std::set<std::string> Seen;
  bool ShowsProgress = false;
  std::chrono::steady_clock::time_point LastProgressLine = std::chrono::steady_clock::now();
};

} // namespace hipshift

#endif
