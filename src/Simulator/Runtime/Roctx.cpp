// rocTX, whose marks only a profiler would notice.
#include "Simulator/Base/Basics.h"

namespace {

thread_local int OpenRanges = 0;

} // namespace

#pragma GCC visibility push(default)
extern "C" {

void roctxMarkA(const char *) {}
int roctxRangePushA(const char *) { return OpenRanges++; }
int roctxRangePop() { return OpenRanges ? --OpenRanges : -1; }
hipshift::sim::u64 roctxRangeStartA(const char *) { return 1; }
void roctxRangeStop(hipshift::sim::u64) {}

} // extern "C"
