// SPDX-License-Identifier: MIT-0
// The stopwatch that programs take from helper_timer.h of NVIDIA's samples. Times are milliseconds.
#ifndef HIPSHIFT_SAMPLES_TIMER_H
#define HIPSHIFT_SAMPLES_TIMER_H

#include <chrono>

#ifndef EXIT_WAIVED
#define EXIT_WAIVED 2
#endif

class StopWatchInterface {
public:
  virtual ~StopWatchInterface() {}

  void start() { Started = Clock::now(), Running = true; }
  void stop() { Total += sinceStart(), ++Runs, Running = false; }
  /// A watch that is running goes on, from zero.
  void reset() { Started = Clock::now(), Total = 0, Runs = 0; }
  float getTime() const { return Running ? Total + sinceStart() : Total; }
  float getAverageTime() const { return Runs > 0 ? Total / static_cast<float>(Runs) : 0; }

private:
  typedef std::chrono::steady_clock Clock;

  float sinceStart() const {
    return std::chrono::duration<float, std::milli>(Clock::now() - Started).count();
  }

  Clock::time_point Started = Clock::now();
  float Total = 0;
  int Runs = 0;
  bool Running = false;
};

class StopWatchLinux : public StopWatchInterface {};

inline bool sdkCreateTimer(StopWatchInterface **Watch) { return *Watch = new StopWatchLinux, true; }
inline bool sdkDeleteTimer(StopWatchInterface **Watch) {
  delete *Watch;
  *Watch = nullptr;
  return true;
}
inline bool sdkStartTimer(StopWatchInterface **Watch) {
  return !*Watch || ((*Watch)->start(), true);
}
inline bool sdkStopTimer(StopWatchInterface **Watch) { return !*Watch || ((*Watch)->stop(), true); }
inline bool sdkResetTimer(StopWatchInterface **Watch) {
  return !*Watch || ((*Watch)->reset(), true);
}
inline float sdkGetTimerValue(StopWatchInterface **Watch) {
  return *Watch ? (*Watch)->getTime() : 0;
}
inline float sdkGetAverageTimerValue(StopWatchInterface **Watch) {
  return *Watch ? (*Watch)->getAverageTime() : 0;
}

#endif
