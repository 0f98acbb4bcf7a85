// Finds the place in the user's source that some device or host code came from, by its line tables.

#ifndef HIPSHIFT_SIMULATOR_BASE_SOURCELINES_H
#define HIPSHIFT_SIMULATOR_BASE_SOURCELINES_H

#include "Simulator/Base/Report.h"
#include <array>
#include <memory>
#include <span>

namespace hipshift::sim {

struct SourceFrame {
  SourcePlace Where;
  std::string Function;

  /// Whether it is in a header of the system, of ROCm or of hipshift.
  bool isLibrary() const;
};

/// A function and those that it was inlined into, innermost first. Empty with no line tables.
using SourceFrames = std::vector<SourceFrame>;

/// The innermost place that is the user's own. Its line is 0 if there is none.
SourcePlace userPlace(const SourceFrames &Frames);

/// The line tables of one code object. Any thread may ask.
class DeviceLines {
public:
  explicit DeviceLines(std::span<const u8> Elf);
  ~DeviceLines();

  SourceFrames at(u64 Offset) const;

private:
  struct Tables;
  std::unique_ptr<Tables> Read;
};

/// The host's call stack at one moment. Taking it is cheap, and finding its place is not.
class HostTrace {
public:
  static HostTrace take();
  /// For a signal handler: Address is that of the instruction that was interrupted.
  static HostTrace takeFrom(u64 Address);
  SourcePlace place() const;

private:
  std::array<void *, 24> Returns{};
};

} // namespace hipshift::sim

#endif
