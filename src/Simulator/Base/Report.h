// Tells the user what the simulator found. Any thread may call these.

#ifndef HIPSHIFT_SIMULATOR_BASE_REPORT_H
#define HIPSHIFT_SIMULATOR_BASE_REPORT_H

#include "Simulator/Base/Basics.h"
#include "hipshift/Simulator/Channel.h"
#include <vector>

namespace hipshift::sim {

/// Its line is 0 if it is not known.
struct SourcePlace {
  std::string Path;
  u32 Line = 0, Column = 0;
};

struct Remark {
  std::string Text;
  SourcePlace Where = {};
};

/// The program goes on. The first remark is the message, and the others are notes.
void report(Finding Kind, const std::vector<Remark> &Remarks);
/// Reports, and ends the program.
[[noreturn]] void stop(Finding Kind, const std::vector<Remark> &Remarks);
/// Stops a program that is wrong in a way that has no place in its source.
[[noreturn]] void fault(const std::string &What);

/// Launch counts from 1, and the other numbers are of its blocks.
void reportProgress(const std::string &Kernel, u64 Launch, u64 Done, u64 Total);

} // namespace hipshift::sim

#endif
