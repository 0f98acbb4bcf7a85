// Tells a kernel that spins for ever from one that is slow: its waves only return to states that
// they had before.

#ifndef HIPSHIFT_SIMULATOR_DEVICE_SPINWATCH_H
#define HIPSHIFT_SIMULATOR_DEVICE_SPINWATCH_H

#include "Simulator/Isa/Wavefront.h"
#include <chrono>
#include <list>
#include <unordered_set>

namespace hipshift::sim {

struct ResidentGroup {
  Workgroup Group;
  std::vector<std::unique_ptr<Wavefront>> Waves;
  u64 Launch = 0; ///< The number of the last one that used it.
};

using ResidentGroups = std::list<ResidentGroup>;

class SpinWatch {
public:
  using Clock = std::chrono::steady_clock;

  void progress();
  /// Call it after each round in which no workgroup ended and none could start. Returns for how
  /// long the waves have done nothing new.
  Clock::duration observe(const ResidentGroups &Residents, u32 VectorRegisters);

private:
  u32 Rounds = 0;
  std::unordered_set<size_t> Seen;
  Clock::time_point LastNews;
};

/// Stops the program if its waves have spun for long enough. HasRivals says whether other streams
/// or host threads could be what they wait for.
void stopIfHanging(const ResidentGroups &Residents, SpinWatch::Clock::duration Spinning,
                   bool HasRivals);

} // namespace hipshift::sim

#endif
