// Streams, events and graphs. Work runs at once, on the calling thread, unless its stream is being
// captured.

#ifndef HIPSHIFT_SIMULATOR_RUNTIME_STREAM_H
#define HIPSHIFT_SIMULATOR_RUNTIME_STREAM_H

#include "Simulator/Runtime/Api.h"
#include "Simulator/Runtime/Waits.h"
#include <chrono>
#include <memory>
#include <optional>
#include <vector>

namespace hipshift::sim {

/// One operation, already checked, with its own copy of its parameters.
struct StreamWork {
  hipGraphNodeType Type;
  std::function<void()> Run;
};

/// Checks its arguments, and returns the work.
using WorkPlan = std::function<StreamWork()>;

/// The whole of a runtime call that puts work into a stream.
hipError_t submit(hipStream_t Stream, const WorkPlan &Plan);

/// Makes a call that submits work to Stream wait for it.
hipError_t blocking(hipStream_t Stream, const std::function<hipError_t()> &Call);
void waitForDevice();

/// Where captured work goes: into a graph, after some of its nodes.
struct CapturePoint {
  hipGraph_t Graph = nullptr;
  std::vector<hipGraphNode_t> After;
};

} // namespace hipshift::sim

struct hipGraphNode {
  hipshift::sim::StreamWork Work;
  std::vector<hipGraphNode_t> After;
};

struct ihipGraph {
  std::vector<std::unique_ptr<hipGraphNode>> Nodes;

  hipGraphNode_t add(hipshift::sim::StreamWork Work, std::vector<hipGraphNode_t> After) {
    return Nodes.emplace_back(new hipGraphNode{std::move(Work), std::move(After)}).get();
  }
};

struct ihipStream_t {
  unsigned Flags = 0;
  int Priority = 0;
  hipshift::sim::u64 Number = 0; ///< 0 for the default streams.
  hipshift::sim::StreamClock Clock;
  hipshift::sim::CapturePoint Capture;
  bool BeganCapture = false;
};

struct ihipEvent_t {
  unsigned Flags = 0;
  std::optional<std::chrono::steady_clock::time_point> Recorded;
  hipshift::sim::StreamClock Clock;
  hipshift::sim::CapturePoint Capture;
};

#endif
