#include "Simulator/Runtime/Stream.h"
#include <algorithm>

using namespace hipshift::sim;

namespace {

constexpr int LeastPriority = 1, GreatestPriority = -1;

ihipStream_t &streamOf(hipStream_t Stream) {
  static thread_local ihipStream_t PerThread;
  if (Stream == hipStreamPerThread)
    return PerThread;
  return !Stream || Stream == hipStreamLegacy ? the<ihipStream_t>()
                                              : handles<ihipStream_t>()[Stream];
}

struct AllWork {
  StreamClock Clock;
  u64 Count = 0;
};

/// The lowest that no stream has, which keeps the clocks short.
u64 freeStreamNumber() {
  std::set<u64> Taken;
  for (const ihipStream_t *Stream : handles<ihipStream_t>().all())
    Taken.insert(Stream->Number);
  u64 Number = 1;
  while (Taken.contains(Number))
    ++Number;
  return Number;
}

/// What the stream's next work comes after. The default stream and the blocking ones wait for each
/// other. The threads' own default streams count as that one.
StreamClock &clockOf(ihipStream_t &Stream) {
  StreamClock &Default = the<ihipStream_t>().Clock;
  if (!Stream.Number) {
    for (const ihipStream_t *Other : handles<ihipStream_t>().all())
      if (Other->Flags != hipStreamNonBlocking)
        Default.join(Other->Clock);
    return Default;
  }
  StreamClock &Own = Stream.Clock;
  if (Stream.Flags != hipStreamNonBlocking)
    Own.join(Default);
  return Own;
}

hipError_t waitForEvent(hipEvent_t Handle, bool Blocks) {
  return api([&] {
    const ihipEvent_t &Event = handles<ihipEvent_t>()[Handle];
    require(!Event.Capture.Graph, hipErrorCapturedEvent);
    the<Waits>().waitFor(Event.Clock, Blocks);
  });
}

/// Waiting for captured work, which has not run, is an error.
hipError_t waitFor(hipStream_t Stream, bool Blocks) {
  return api([&] {
    require(!streamOf(Stream).Capture.Graph, hipErrorStreamCaptureUnsupported);
    the<Waits>().waitFor(clockOf(streamOf(Stream)), Blocks);
  });
}

void join(CapturePoint &Point, const CapturePoint &Other) {
  if (Point.Graph && Point.Graph != Other.Graph)
    unsupported("a wait between two stream captures");
  Point.Graph = Other.Graph;
  for (hipGraphNode_t Node : Other.After)
    if (std::ranges::find(Point.After, Node) == Point.After.end())
      Point.After.push_back(Node);
}

template <class T> void leaveCapture(hipGraph_t Graph) {
  for (T *Object : handles<T>().all())
    if (Object->Capture.Graph == Graph)
      Object->Capture = {};
}

} // namespace

hipError_t hipshift::sim::submit(hipStream_t Stream, const WorkPlan &Plan) {
  return api([&] {
    CapturePoint &Capture = streamOf(Stream).Capture;
    if (Capture.Graph) {
      Capture.After = {Capture.Graph->add(Plan(), Capture.After)};
      return;
    }
    StreamWork Work = Plan();
    u64 Number = streamOf(Stream).Number;
    StreamClock &Clock = clockOf(streamOf(Stream));
    Clock[Number] = the<AllWork>().Clock[Number] = ++the<AllWork>().Count;
    the<Waits>().run(Number, Clock, Work.Run);
  });
}

hipError_t hipshift::sim::blocking(hipStream_t Stream, const std::function<hipError_t()> &Call) {
  auto Lock = lockRuntime();
  the<Waits>().Blocking = true;
  hipError_t Error = Call();
  the<Waits>().Blocking = false;
  if (Error == hipSuccess)
    the<Waits>().waitFor(clockOf(streamOf(Stream)));
  return Error;
}

void hipshift::sim::waitForDevice() { the<Waits>().waitFor(the<AllWork>().Clock); }

extern "C" {

hipError_t hipDeviceSynchronize() { return api(waitForDevice); }

hipError_t hipStreamCreateWithPriority(hipStream_t *Stream, unsigned Flags, int Priority) {
  return api([&] {
    require(Stream && (Flags == hipStreamDefault || Flags == hipStreamNonBlocking));
    *Stream = handles<ihipStream_t>().create(
        Flags, std::clamp(Priority, GreatestPriority, LeastPriority), freeStreamNumber());
  });
}
hipError_t hipStreamCreateWithFlags(hipStream_t *Stream, unsigned Flags) {
  return hipStreamCreateWithPriority(Stream, Flags, 0);
}
hipError_t hipStreamCreate(hipStream_t *Stream) {
  return hipStreamCreateWithFlags(Stream, hipStreamDefault);
}
hipError_t hipStreamDestroy(hipStream_t Stream) {
  return api([&] {
    the<Waits>().waitFor(handles<ihipStream_t>()[Stream].Clock, false);
    handles<ihipStream_t>().destroy(Stream);
  });
}
hipError_t hipStreamSynchronize(hipStream_t Stream) { return waitFor(Stream, true); }
hipError_t hipStreamQuery(hipStream_t Stream) { return waitFor(Stream, false); }

hipError_t hipStreamGetFlags(hipStream_t Stream, unsigned *Flags) {
  return api([&] { give(Flags, streamOf(Stream).Flags); });
}
hipError_t hipStreamGetPriority(hipStream_t Stream, int *Priority) {
  return api([&] { give(Priority, streamOf(Stream).Priority); });
}
hipError_t hipStreamGetDevice(hipStream_t, hipDevice_t *Device) { return answer(Device, 0); }
int hipGetStreamDeviceId(hipStream_t) { return 0; }
hipError_t hipDeviceGetStreamPriorityRange(int *Least, int *Greatest) {
  if (Least)
    *Least = LeastPriority;
  if (Greatest)
    *Greatest = GreatestPriority;
  return succeed();
}

hipError_t hipLaunchHostFunc(hipStream_t Stream, hipHostFn_t Function, void *Data) {
  return submit(Stream, [&] {
    require(Function);
    return StreamWork{hipGraphNodeTypeHost,
                      [=] { the<Waits>().callHost([&] { Function(Data); }); }};
  });
}
hipError_t hipStreamAddCallback(hipStream_t Stream, hipStreamCallback_t Callback, void *Data,
                                unsigned Flags) {
  return submit(Stream, [&] {
    require(Callback && Flags == 0);
    return StreamWork{hipGraphNodeTypeHost,
                      [=] { the<Waits>().callHost([&] { Callback(Stream, hipSuccess, Data); }); }};
  });
}

hipError_t hipEventCreateWithFlags(hipEvent_t *Event, unsigned Flags) {
  return api([&] { give(Event, handles<ihipEvent_t>().create(Flags)); });
}
hipError_t hipEventCreate(hipEvent_t *Event) {
  return hipEventCreateWithFlags(Event, hipEventDefault);
}
hipError_t hipEventDestroy(hipEvent_t Event) {
  return api([&] { handles<ihipEvent_t>().destroy(Event); });
}
hipError_t hipEventRecord(hipEvent_t Handle, hipStream_t Stream) {
  return api([&] {
    ihipEvent_t &Event = handles<ihipEvent_t>()[Handle];
    Event.Capture = streamOf(Stream).Capture;
    Event.Clock = clockOf(streamOf(Stream));
    Event.Recorded =
        Event.Capture.Graph ? std::nullopt : std::optional(std::chrono::steady_clock::now());
  });
}
hipError_t hipEventRecordWithFlags(hipEvent_t Event, hipStream_t Stream, unsigned Flags) {
  if (Flags)
    unsupported("hipEventRecordWithFlags with flags");
  return hipEventRecord(Event, Stream);
}
hipError_t hipEventSynchronize(hipEvent_t Event) { return waitForEvent(Event, true); }
hipError_t hipEventQuery(hipEvent_t Event) { return waitForEvent(Event, false); }
hipError_t hipEventElapsedTime(float *Milliseconds, hipEvent_t Start, hipEvent_t Stop) {
  auto TimeOf = [](hipEvent_t Handle) {
    const ihipEvent_t &Event = handles<ihipEvent_t>()[Handle];
    require(Event.Recorded && !(Event.Flags & hipEventDisableTiming), hipErrorInvalidHandle);
    the<Waits>().waitFor(Event.Clock, false);
    return *Event.Recorded;
  };
  return api([&] {
    give(Milliseconds,
         std::chrono::duration<float, std::milli>(TimeOf(Stop) - TimeOf(Start)).count());
  });
}
hipError_t hipStreamWaitEvent(hipStream_t Stream, hipEvent_t Event, unsigned) {
  return api([&] {
    clockOf(streamOf(Stream)).join(handles<ihipEvent_t>()[Event].Clock);
    CapturePoint &Waiting = streamOf(Stream).Capture;
    if (const CapturePoint &Point = handles<ihipEvent_t>()[Event].Capture; Point.Graph)
      join(Waiting, Point);
  });
}

hipError_t hipStreamBeginCapture(hipStream_t Handle, hipStreamCaptureMode) {
  // Under -fgpu-default-stream=per-thread it would be allowed, and the simulator cannot tell.
  if (!Handle)
    unsupported("capturing the default stream");
  return api([&] {
    ihipStream_t &Stream = streamOf(Handle);
    require(Handle != hipStreamLegacy, hipErrorStreamCaptureUnsupported);
    require(!Stream.Capture.Graph, hipErrorIllegalState);
    Stream.Capture = {handles<ihipGraph>().create()};
    Stream.BeganCapture = true;
  });
}
hipError_t hipStreamEndCapture(hipStream_t Handle, hipGraph_t *Graph) {
  return api([&] {
    ihipStream_t &Stream = streamOf(Handle);
    require(Stream.Capture.Graph, hipErrorIllegalState);
    require(Stream.BeganCapture, hipErrorStreamCaptureUnmatched);
    give(Graph, Stream.Capture.Graph);
    Stream.Capture = {};
    Stream.BeganCapture = false;
    leaveCapture<ihipStream_t>(*Graph);
    leaveCapture<ihipEvent_t>(*Graph);
  });
}
hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *Mode) {
  static thread_local hipStreamCaptureMode Current = hipStreamCaptureModeGlobal;
  return api([&] {
    require(Mode);
    std::swap(*Mode, Current);
  });
}
hipError_t hipStreamGetCaptureInfo(hipStream_t Stream, hipStreamCaptureStatus *Status,
                                   unsigned long long *Id) {
  return api([&] {
    hipGraph_t Graph = streamOf(Stream).Capture.Graph;
    give(Status, Graph ? hipStreamCaptureStatusActive : hipStreamCaptureStatusNone);
    if (Id && Graph)
      *Id = u64(Graph);
  });
}
hipError_t hipStreamIsCapturing(hipStream_t Stream, hipStreamCaptureStatus *Status) {
  return hipStreamGetCaptureInfo(Stream, Status, nullptr);
}

} // extern "C"
